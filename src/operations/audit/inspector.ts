import { posix } from "node:path";
import { generalizationsOf } from "../../core/audit/deviations.js";
import { type AuditedFile, FileAuditor } from "../../core/audit/file-states.js";
import type { AuditedPullRequest } from "../../core/audit/report.js";
import { ignoreFailure } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import { filesOf } from "../../core/fleet/outcome.js";
import { planCommit } from "../../core/fleet/plan.js";
import { publicPath } from "../../core/fleet/privacy.js";
import { memoize, remember } from "../../core/memo.js";
import { gather, runWithLoads } from "../../core/need.js";
import { entryAt, sameEntry } from "../../core/tree.js";
import { ownershipOf } from "../../core/update/files/ownership.js";
import { indexFile, MAIN } from "../../core/update/state/slots.js";
import { type Context, warnOnce } from "../context.js";
import type { SatelliteCheck } from "../fleet/check.js";
import { NeedsFetch, needFetch } from "../fleet/forge-file-tree.js";
import type { PlannedRepo } from "../fleet/plan.js";
import type { Observer } from "../fleet/run.js";

/** What an audit keeps of a satellite. Nothing in it holds on to the repo's trees. */
export interface SatelliteFindings {
  files?: AuditedFile[];
  /** The same files, as a report may name them if the repo is private and the report is not. */
  publicPaths?: string[];
  generalizations?: ReturnType<typeof generalizationsOf>;
  pulls: AuditedPullRequest[];
}

/** Audits each chosen satellite as a dry run passes it. */
export class Inspector implements Observer {
  readonly #findings = new Map<Satellite, SatelliteFindings>();
  readonly #auditor = new FileAuditor();
  readonly #warn: Context["warn"];

  constructor(
    private readonly chosen: ReadonlySet<Satellite>,
    context: Context,
  ) {
    this.#warn = warnOnce(context);
  }

  findingsOf(satellite: Satellite): SatelliteFindings {
    return remember(this.#findings, satellite, () => ({ pulls: [] }));
  }

  async checked(satellite: Satellite, check: SatelliteCheck): Promise<boolean> {
    if (!this.chosen.has(satellite) || check.survey.archived) return true;
    this.findingsOf(satellite).pulls = await this.#readPulls(check);
    const { desired, result } = check;
    if (!desired || result?.status !== "in-sync") return false;
    try {
      this.#keep(desired, await runWithLoads(() => this.#auditFromForge(desired, check)));
      return true;
    } catch (thrown) {
      if (thrown instanceof NeedsFetch) return false;
      throw thrown;
    }
  }

  async planned(satellite: Satellite, { repo, desired, plan }: PlannedRepo): Promise<void> {
    if (!this.chosen.has(satellite)) return;
    const { tree } = repo.base;
    const audit = () =>
      this.#auditor.audit({ desired, repo: tree, update: { plan: planCommit(desired, tree), offered: filesOf(plan) } });
    this.#keep(desired, await runWithLoads(audit));
    if (repo.forge.api) return;
    this.findingsOf(satellite).pulls = [...repo.branches.values()]
      .filter(({ isOpen }) => isOpen)
      .map(({ name }) => ({ url: null, branch: name, checks: "none", opened: null }));
  }

  #keep(desired: DesiredState, files: AuditedFile[]): void {
    const { satellite, composition } = desired;
    const hasEdits = files.some(({ edits }) => edits?.length);
    Object.assign(this.findingsOf(satellite), {
      files,
      publicPaths: files.map(({ path }) => publicPath(path, desired)),
      generalizations: hasEdits ? generalizationsOf(satellite.anchor.location, composition.values) : [],
    });
  }

  /** Audits without a fetch: directory listings give the blob ids, and one more request reads the files that differ. */
  #auditFromForge(desired: DesiredState, { files }: SatelliteCheck): AuditedFile[] {
    const { composition, isExcluded } = desired;
    const { tree } = files;
    const directoryOf = (path: string) => posix.dirname(path).replace(/^\.$/, "");
    const paths = [...composition.files.keys()].filter((path) => !isExcluded(path));
    tree.expect?.({ texts: [], ids: [], listings: [...new Set(paths.map(directoryOf))] });
    const filesIn = memoize((directory: string) => tree.filesIn?.(directory));
    const listed = (path: string) => filesIn(directoryOf(path))?.get(posix.basename(path));

    const differing = paths.filter(
      (path) => !sameEntry(listed(path), composition.files.get(path)?.entry) && !ownershipOf(composition, path).once,
    );
    // Gitea gives a file's text without its executable bit.
    if (differing.some((path) => listed(path) && listed(path)?.mode !== composition.files.get(path)?.entry.mode))
      needFetch();
    if (differing.length > 0) files.require({ texts: [indexFile(MAIN), ...differing], ids: [] });
    gather(differing, (path) => entryAt(tree, path));
    const fileAt = (path: string) => (composition.files.has(path) ? listed(path) : entryAt(tree, path));
    return this.#auditor.audit({ desired, repo: tree, fileAt });
  }

  /** Checks that the token cannot read cause a warning, and are marked `unread` in the report. */
  #readPulls({ forge, survey, branches: [main = ""] }: SatelliteCheck): Promise<AuditedPullRequest[]> {
    const branches = [[main, survey] as const, ...(survey.others ?? [])];
    const open = branches.flatMap(([branch, { open }]) => (open ? { branch, ...open } : []));
    return Promise.all(
      open.map(async ({ branch, number, url }): Promise<AuditedPullRequest> => {
        const { opened = null, checks } = (await forge.progressOf?.(number).catch(ignoreFailure)) ?? {};
        if (checks) return { url, branch, checks, opened };
        const hint = "Let the token read checks and commit statuses, or pipelines on GitLab.";
        this.#warn({ message: "The checks of some pull requests could not be read.", hint });
        return { url, branch, checks: "none", opened, unread: true };
      }),
    );
  }
}
