import { resolve } from "node:path";
import type { GraphLayer } from "../../core/layers/graph/graph.js";
import { formatOf } from "../../core/merge/document/format.js";
import { runWithLoads } from "../../core/need.js";
import { type Promotion, rebaseline } from "../../core/reflux/plan.js";
import type { BranchReport, Landed, PromoteReport } from "../../core/reflux/report.js";
import { layerAddress, writesBelow } from "../../core/reflux/targets.js";
import type { Context } from "../context.js";
import type { BranchOptions } from "../options.js";
import { radiusOf } from "./blast-radius.js";
import { type BranchRequest, type PreparedBranch, prepareBranch, publishBranch } from "./branch.js";
import { chooseRoutes, type RoutingOptions } from "./choose.js";
import { extract } from "./extract.js";
import { openLayerRepo, planBranches } from "./git-targets.js";
import { describeLanded, planReviewed } from "./plan.js";
import { repin } from "./repin.js";
import { openSession, type RefluxParams, type Session } from "./session.js";
import { Transaction } from "./transaction.js";

export interface PromoteParams extends RefluxParams, RoutingOptions, BranchOptions {
  /** Where to look for other users of a local layer. Default: around the layer and the destination. */
  searchRoot?: string;
}

/** Moves a directory's edits up into its template's layers. Nothing is written until all of it is proven. */
export async function promote(options: PromoteParams, context: Context): Promise<PromoteReport> {
  // New files are included only with --to, and are pushed only if they are named.
  const session = await openSession(options, options.to !== undefined && !options.push && !options.pr, context);
  return promoteSession(session, options, context);
}

export async function promoteSession(
  session: Session,
  options: PromoteParams,
  context: Context,
): Promise<PromoteReport> {
  const { dryRun = false, verify = true } = options;
  const { routes, toExtract } = await chooseRoutes(session, options, context);
  const as =
    toExtract.length > 0 ? await context.ask?.({ message: "Which directory takes the new layer?" }) : undefined;
  const extraction = as === undefined ? undefined : { ...options, files: toExtract, as, mixin: true };
  // A refusal of the second half must come before the first is written.
  if (extraction) await extract({ ...extraction, dryRun: true, prompt: false }, { ...context, warn() {} });

  const { promotion, templatized } = await planReviewed(session, routes, options, context);
  const landed = await describeLanded(promotion);
  warnOfLineDiffs(landed, context);
  const radius = await radiusOf(session, promotion, options.searchRoot && resolve(context.cwd, options.searchRoot));
  const { requests, landing } = await planBranches(session, { promotion, landed, radius }, options, context);
  const unwritten = requests.map(({ origin, branch }) => ({ repo: origin.url, branch, pushed: false }));
  const outcome = dryRun
    ? { branches: unwritten, rebaselined: [] }
    : await apply(session, promotion, requests, { ...options, ...landing }, context);
  const extracted = extraction && (await extract(extraction, context));
  return { dryRun, verified: verify, landed, templatized, blastRadius: radius, ...outcome, extracted };
}

function warnOfLineDiffs(landed: readonly Landed[], { warn }: Context): void {
  for (const { path, name, patch } of landed) {
    if (!formatOf(path) || !/^\+op: patch$/m.test(patch)) continue;
    const message = `Keys alone cannot say this edit, so ${name} gets a line diff, which fails if the lines near it change.`;
    warn({ file: path, message, hint: "--absorb puts each key into the layer that gave it instead." });
  }
}

/** Layers come before the state: a run that dies between the two leaves an edit that the template has as well. */
async function apply(
  session: Session,
  promotion: Promotion,
  requests: readonly BranchRequest[],
  options: PromoteParams,
  context: Context,
) {
  const repos = await Promise.all(requests.map(({ origin }) => openLayerRepo(session, origin.url, options, context)));
  const outcome = { branches: [] as BranchReport[], rebaselined: [] as string[] };
  const work = async (transaction: Transaction) => {
    const prepared = [];
    for (const [index, { clone, forge }] of repos.entries()) {
      prepared.push({ forge, branch: await prepareBranch(session, clone, requests[index] as BranchRequest, context) });
    }
    for (const dir of new Set(promotion.landed.map(({ layer }) => layer.dir))) {
      if (dir.directory === undefined) continue;
      await transaction.write(dir.directory, writesBelow(layerAddress(dir), promotion.writes), dir.tree);
    }
    for (const { forge, branch } of prepared) {
      outcome.branches.push(await publishBranch(branch, forge, options, transaction, context));
    }
    const pushed = options.push || options.pr ? prepared.map(({ branch }) => branch) : [];
    const pinned = await repin(session, pushed, transaction);
    const used = promotion.routes.filter(({ stops }) => stops.every(({ layer }) => isInUse(session, layer, pinned)));
    if (used.length === 0) return;
    const { routes, writes } = await runWithLoads(() => rebaseline(session, promotion, used));
    if (routes.length > 0) await transaction.write(session.directory, writes, session.repo);
    outcome.rebaselined = routes.map(({ edit }) => edit.path);
  };
  try {
    await Transaction.run(work, context);
    return outcome;
  } finally {
    await Promise.all(repos.map(({ clone }) => clone.close()));
  }
}

/**
 * Whether the next update will read the change from this layer. If not, moving the baseline would make it undo the
 * edit.
 */
function isInUse({ governance }: Session, { dir }: GraphLayer, pinned: readonly PreparedBranch[]): boolean {
  const { origin, directory } = dir;
  if (governance) return false;
  return directory !== undefined || pinned.some((each) => origin?.kind === "git" && each.origin.url === origin.url);
}
