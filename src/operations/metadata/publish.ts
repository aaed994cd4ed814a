import { Worktree } from "../../adapters/git/worktree.js";
import type { Page } from "../../adapters/registries/registry.js";
import { groupBy } from "../../core/collections.js";
import { type MetadataTarget, metadataTargets } from "../../core/config/metadata.js";
import { byId } from "../../core/data/node.js";
import { attemptAsync, describeProblem, type Problem, ReconcileError } from "../../core/errors.js";
import { changesTo, type FieldChange, type ListingSource, listingFor } from "../../core/metadata/listing.js";
import type { Listing } from "../../core/metadata/surfaces.js";
import { type TargetRepo, targetReposOf } from "../../core/metadata/target-repos.js";
import { applies, type RunTrigger } from "../../core/metadata/when.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { redact } from "../../core/redact.js";
import { whyNotMerged } from "../access/checkout-is-merged.js";
import { type LoadedConfig, loadConfig } from "../config/config.js";
import { type Context, trackingSecrets } from "../context.js";
import { MissingToken, openPage } from "./pages.js";
import { homeOf, type JobEvent, triggerOf } from "./trigger.js";

interface PublishOptions {
  /** The repo's directory. */
  path?: string;
  /** Read and compare, and write nothing. */
  dryRun?: boolean;
  /** In CI, what started the job. Default: a push to its branch. */
  event?: JobEvent;
}

export type PublishStatus = "in-sync" | "would-update" | "updated" | "skipped" | "unsupported" | "failed";

export interface SurfaceReport {
  target: string;
  /** The id of the forge or registry. */
  surface: string;
  provider: string;
  at: string;
  status: PublishStatus;
  changes: FieldChange[];
  /** Why it was left alone, or not compared. */
  reason: string | null;
  error: string | null;
  problems: readonly Problem[];
}

export interface PublishReport {
  dryRun: boolean;
  /** Why a run that was asked to write only previewed. */
  reason: string | null;
  surfaces: SurfaceReport[];
}

/** A target repo with its desired listing and its page, before any request is made. */
interface Ready {
  targetRepo: TargetRepo;
  desired: Listing;
  page: Page | MissingToken;
}

/** Pushes `metadata` to each forge and registry that a `publish` target names. One that fails is a row of the report. */
export async function publishMetadata(options: PublishOptions, host: Context): Promise<PublishReport> {
  const { context, secrets } = trackingSecrets(host);
  const { job } = context;
  // Publishing changes no file, so the preset cache stays as it is.
  const loaded = await loadConfig({ path: options.path, dryRun: true }, context);
  const { config, facts, tree } = loaded;
  const worktree = await Worktree.open(loaded.directory, context.env);
  const [trigger, review] = await Promise.all([
    triggerOf(worktree, job, options.event),
    job && !options.dryRun ? whyNotMerged(worktree, job, loaded.git) : undefined,
  ]);
  const dryRun = options.dryRun === true || review !== undefined;

  const source = { config, facts, tree, home: onDemand(() => homeOf(config, worktree, job)), warn: context.warn };
  const planned = await runWithLoads(() => planTargetRepos(loaded, trigger, context));
  const prepared = await Promise.all(
    planned.map(({ targetRepo, reason }) =>
      reason
        ? row(targetRepo, "skipped", { reason })
        : guarded(targetRepo, secrets, () => prepare(targetRepo, source, loaded, context)),
    ),
  );
  const isStopped =
    !dryRun && prepared.some((each) => "page" in each && each.page instanceof MissingToken && each.page.isBlank);
  const surfaces = await Promise.all(
    prepared.map((each) =>
      "page" in each ? guarded(each.targetRepo, secrets, () => serve(each, dryRun, isStopped)) : each,
    ),
  );
  return { dryRun, reason: review ?? null, surfaces };
}

/** Each repo once: under the first target that applies to it, or with the reason why none does. */
function planTargetRepos({ config, facts }: LoadedConfig, trigger: RunTrigger, { job, warn }: Context) {
  const heldBack = (target: MetadataTarget) => {
    if (!applies(target, config.node, trigger)) return `The "when" of "${target.id}" does not hold for this run.`;
    const { branch, defaultBranch, pullRequest } = job ?? {};
    if (pullRequest || !branch || !defaultBranch || branch === defaultBranch) return undefined;
    // Work on another branch may be headed for a review, so only a condition that asks for the branch publishes it.
    const when = target.when.filter(({ branches }) => branches.length > 0);
    const isAsked = when.length > 0 && applies({ ...target, when }, config.node, trigger);
    return isAsked ? undefined : `${branch} is not the default branch, and no "when.branches" names it.`;
  };
  const all = gather(metadataTargets(config, facts), (target) => {
    for (const [key, { at }] of byId(target.node)) {
      if (!["description", "topics", "website"].includes(key)) continue;
      warn({ ...at, message: `"${key}" is not read from a target.`, hint: 'Move it to "metadata".' });
    }
    const reason = heldBack(target);
    return targetReposOf(target, config, facts).map((targetRepo) => ({ targetRepo, reason }));
  });
  const byRepo = groupBy(all.flat(), ({ targetRepo }) => `${targetRepo.surface} ${targetRepo.location}`);
  return [...byRepo.values()].flatMap((group) => group.find(({ reason }) => !reason) ?? group.slice(0, 1));
}

async function prepare(targetRepo: TargetRepo, source: ListingSource, { access }: LoadedConfig, context: Context) {
  const { surface, provider, slots, target } = targetRepo;
  if (!slots) {
    const instead = provider === "ghcr" ? " It shows the image's labels, which `render-config` gives." : "";
    return row(targetRepo, "unsupported", { reason: `The provider "${provider}" has no API for this.${instead}` });
  }
  const desired = await runWithLoads(() => listingFor(source, surface, slots, target.node));
  if (changesTo(undefined, desired).length === 0) {
    return row(targetRepo, "skipped", { reason: `"metadata" sets nothing that ${slots.name} shows.` });
  }
  return { targetRepo, desired, page: await openPage(targetRepo, await access(), context) } satisfies Ready;
}

async function serve(
  { targetRepo, desired, page }: Ready,
  dryRun: boolean,
  isStopped: boolean,
): Promise<SurfaceReport> {
  if (page instanceof MissingToken) {
    if (!dryRun) throw new ReconcileError("denied", page.problem);
    // The preview of a fork's change has no secrets, and can still show what would be sent.
    const reason = `Not compared with what is there now. ${describeProblem(page.problem)}`;
    return row(targetRepo, "would-update", { changes: changesTo(undefined, desired), reason });
  }
  if (isStopped) return row(targetRepo, "skipped", { reason: "An empty token stopped the run." });

  const step = async <T>(doing: string, act: () => Promise<T>): Promise<T> => {
    const result = await attemptAsync(act());
    if (!(result instanceof ReconcileError)) return result;
    const lead = `Could not ${doing} ${targetRepo.location} on ${targetRepo.slots?.name}.`;
    throw result.amend(({ message }) => ({ message: `${lead} ${message}` }));
  };
  await step("sign in for", async () => page.signIn?.());
  const changes = changesTo(await step("read", () => page.read(desired)), desired);
  if (changes.length === 0) return row(targetRepo, "in-sync");
  if (dryRun) return row(targetRepo, "would-update", { changes });
  const fields = changes.map(({ field }) => field).join(", ");
  await step(`update the ${fields} of`, () =>
    page.write(Object.fromEntries(changes.map(({ field, to }) => [field, to]))),
  );
  return row(targetRepo, "updated", { changes });
}

function row(targetRepo: TargetRepo, status: PublishStatus, more?: Partial<SurfaceReport>): SurfaceReport {
  const { target, surface, provider, location: at } = targetRepo;
  const empty = { changes: [], reason: null, error: null, problems: [] };
  return { target: target.id, surface, provider, at, status, ...empty, ...more };
}

/** Turns an expected failure into a row. A server may quote the secret that it refuses. */
async function guarded<T>(targetRepo: TargetRepo, secrets: ReadonlySet<string>, act: () => Promise<T>) {
  const result = await attemptAsync(act());
  if (!(result instanceof ReconcileError)) return result;
  const { problems } = result.amend(({ message }) => ({ message: redact(message, secrets) }));
  return row(targetRepo, "failed", { error: problems.map(describeProblem).join(" "), problems });
}
