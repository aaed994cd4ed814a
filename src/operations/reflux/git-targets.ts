import { ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { isCommitId, isRefName } from "../../core/pins/ref.js";
import type { Promotion } from "../../core/reflux/plan.js";
import type { BlastRadius, Landed } from "../../core/reflux/report.js";
import { layerAddress, targetName, writesBelow } from "../../core/reflux/targets.js";
import { promotionBody, promotionTitle, radiusSentence } from "../../report/promotion.js";
import type { Context } from "../context.js";
import type { BranchOptions } from "../options.js";
import { ambientAccess } from "../template/open-template.js";
import { type BranchRequest, checkBranch, type GitOrigin, refuseBranch, sourceName } from "./branch.js";
import type { RefluxParams, Session } from "./session.js";

const LANDINGS: Record<string, BranchOptions> = {
  "Commit on the branch, on this machine only": {},
  "Commit and push the branch": { push: true },
  "Commit, push and open a pull request": { pr: true },
};

/** The branch to create in each git repo, and whether to push it. Prompts for what the flags leave open. */
export async function planBranches(
  session: Session,
  { promotion, landed, radius }: { promotion: Promotion; landed: readonly Landed[]; radius: BlastRadius },
  options: BranchOptions & RefluxParams,
  context: Context,
): Promise<{ requests: BranchRequest[]; landing: BranchOptions }> {
  const repos = new Map<string, { origin: GitOrigin; layer: string; landed: Landed[] }>();
  for (const [index, { layer, writes }] of promotion.landed.entries()) {
    const { origin } = layer.dir;
    if (origin?.kind !== "git" || writes.size === 0) continue;
    const repo = remember(repos, origin.url, () => ({ origin, layer: targetName(layer), landed: [] }));
    repo.landed.push(landed[index] as Landed);
    if (repo.origin.revision === origin.revision) continue;
    const message = `The change is to two commits of ${origin.url}, and one branch cannot start from both.`;
    throw new ReconcileError("refused", { message, hint: "Promote each layer's files by themselves." });
  }
  const [first] = repos.values();
  if (!first) {
    if (promotion.writes.size > 0 && (options.branch || options.push || options.pr)) {
      context.warn({ message: "Only local layers take this change, so nothing is committed or pushed." });
    }
    return { requests: [], landing: {} };
  }

  const from = sourceName(session);
  const ask = options.prompt === false || options.dryRun ? undefined : context.ask;
  const suggested = `promote-${from.replace(/[^\w-]+/g, "-")}`;
  // A job has nobody to ask, and its clone is gone when it ends.
  const unasked = options.dryRun || (context.job && options.pr) ? suggested : undefined;
  const branch = options.branch ?? (await ask?.({ message: "Which branch takes it?", default: suggested })) ?? unasked;
  if (branch === undefined) {
    const message = `${first.layer} is a git layer, so the change needs a branch there.`;
    throw new ReconcileError("usage", { message, hint: "Add --branch <name>, and --push or --pr to publish it." });
  }
  if (!isRefName(branch) || /^(HEAD$|refs\/)/.test(branch) || isCommitId(branch))
    throw refuseBranch(branch, "it is not a branch name");
  for (const { dir } of session.graph.layers) {
    if (dir.origin?.kind === "git" && repos.has(dir.origin.url)) checkBranch(branch, dir.origin);
  }

  let landing: BranchOptions = options;
  if (ask && !options.push && !options.pr) {
    context.warn({ message: radiusSentence(radius) });
    landing = LANDINGS[await ask({ message: "How far should it go?", choices: Object.keys(LANDINGS) })] ?? {};
  }
  const requests = [...repos.values()].map(({ origin, landed: own }) => ({
    origin,
    branch,
    writes: writesBelow(layerAddress({ origin: { ...origin, path: "" } }), promotion.writes),
    title: promotionTitle(from, own),
    describe: (limit: number) => promotionBody(from, own, radius, limit),
  }));
  return { requests, landing };
}

/** The repo behind a git layer, with the tokens that reading it used. */
export async function openLayerRepo(session: Session, url: string, { cacheDir }: RefluxParams, context: Context) {
  const access = session.governance
    ? (await import("../access/trust.js")).trustFor(session.directory, context, cacheDir).access
    : ambientAccess(context, cacheDir);
  const forge = await (await access()).repoAt(url);
  const { LayerClone } = await import("../../adapters/git/clone.js");
  return { forge, clone: new LayerClone(forge, { ...context, cacheDir }) };
}
