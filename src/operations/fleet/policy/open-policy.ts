import { worktreeDirectory } from "../../../adapters/disk/layer-directory.js";
import { readConfigFile } from "../../../core/config/load.js";
import { governanceSourceIn } from "../../../core/config/trusted.js";
import { ReconcileError } from "../../../core/errors.js";
import { repoOf, type Satellite } from "../../../core/fleet/catalog/catalog.js";
import { isPaused } from "../../../core/fleet/catalog/delivery.js";
import type { Policy } from "../../../core/fleet/catalog/policy.js";
import type { FleetReport } from "../../../core/fleet/report.js";
import { runWithLoads } from "../../../core/need.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../../core/paths.js";
import { findBase, openBasePolicy, type PolicyWorkspace } from "../../access/base-policy.js";
import type { Sources } from "../../access/layer-sources.js";
import { reviewOf } from "../../access/review.js";
import { mayHoldChange } from "../../context.js";
import type { ReconcileParams } from "../../options.js";
import { baseOfChange, whyChangeIsAbsent } from "./change-under-review.js";
import { readCheckout } from "./policy-checkout.js";
import { openWorkingPolicy } from "./working-policy.js";

interface PolicyRunOptions extends Pick<ReconcileParams, "dryRun" | "force" | "base" | "frozen"> {
  /** The run writes nothing but the dashboard. */
  onlyPosts?: boolean;
}

/** What a run works from, and whether it may write. */
export interface OpenedPolicy extends Pick<FleetReport, "dryRun" | "reason" | "base"> {
  policy: Policy;
  sources: Sources;
  revision: string | undefined;
  /** In a satellite: its own entry. */
  own?: Satellite;
  /** With `--base`: the policy at that commit, if it is valid. */
  basePolicy?: Policy;
}

/** The catalogs of the policy and of its base include the repos that they discover. */
export async function openPolicy(options: PolicyRunOptions, workspace: PolicyWorkspace): Promise<OpenedPolicy> {
  const opened = await withDiscovered(await openAsListed(options, workspace), workspace);
  warnOfRemovals(opened.basePolicy, opened.policy, workspace);
  return opened;
}

async function withDiscovered(opened: OpenedPolicy, workspace: PolicyWorkspace): Promise<OpenedPolicy> {
  const { policy, basePolicy, own } = opened;
  if (own || !(policy.searches.length || basePolicy?.searches.length)) return opened;
  const { Discovery } = await import("./discover.js");
  const discovery = new Discovery(
    basePolicy ? [policy, basePolicy] : [policy],
    await workspace.trust.access(),
    workspace,
  );
  const expanded = await discovery.expand(policy);
  // A search that fails at the base may be the very thing that the change repairs.
  const orListed = (error: unknown) =>
    error instanceof ReconcileError && ["not-found", "denied"].includes(error.code)
      ? basePolicy
      : Promise.reject(error);
  return {
    ...opened,
    policy: expanded,
    basePolicy: basePolicy && (await discovery.expand(basePolicy).catch(orListed)),
  };
}

async function openAsListed(options: PolicyRunOptions, workspace: PolicyWorkspace): Promise<OpenedPolicy> {
  const { context, worktree } = workspace;
  const { job } = context;
  const { frozen } = options;
  const pulled = await pullOwnPolicy(workspace, frozen);
  if (pulled) {
    // A change under review could point the repo at any policy.
    const dryRun = options.dryRun === true || options.base !== undefined || job?.pullRequest !== undefined;
    return { policy: pulled.policy, sources: pulled.sources, revision: pulled.revision, own: pulled.satellite, dryRun };
  }

  const previewsJob = options.dryRun && options.base === undefined;
  const compared = previewsJob ? await baseOfChange(workspace) : options.base;
  const finding = compared === undefined ? undefined : findBase(workspace, compared);
  const checkout = readCheckout(workspace.directory, worktree);
  // Wait for all three, so that no git is still running when one of them throws below.
  await Promise.allSettled([finding, checkout, workspace.trust.access()]);
  const base = await finding;
  let before = base && (await openBasePolicy(workspace, base.tree, job?.defaultBranch));
  const untrusted = mayHoldChange(job);
  const { policy, sources, whyReadOnly } = await openWorkingPolicy(workspace, await checkout, {
    frozen,
    untrusted,
    base: job?.pullRequest ? () => before?.sources : reviewOf(workspace.directory, context).base,
  });
  await warnOfIgnored(policy, (await checkout).ignored, workspace);
  const opened = { policy, sources, revision: worktree?.head };
  const absent = previewsJob && whyChangeIsAbsent(workspace, (await checkout).uncommitted);
  if (absent) {
    context.warn(absent);
    return { ...opened, dryRun: true, reason: absent.message };
  }
  if (base) {
    if (before && before.policy.ref !== policy.ref) before = await openBasePolicy(workspace, base.tree, policy.ref);
    return { ...opened, dryRun: true, base: base.id, basePolicy: before?.policy };
  }

  const problem = options.dryRun || options.force ? undefined : await whyReadOnly();
  if (!problem) return { ...opened, dryRun: options.dryRun ?? false };
  const { message, hint } = problem;
  if (options.onlyPosts) context.warn({ message: `${message} The dashboard is left as it is.`, hint });
  else context.warn({ message: `${message} This run only previews.`, hint: `${hint} --force writes all the same.` });
  return { ...opened, dryRun: true, reason: problem.message };
}

/** The policy that the repo points at, if it is a satellite. */
async function pullOwnPolicy({ directory, trust, context }: PolicyWorkspace, frozen: boolean | undefined) {
  const { tree } = worktreeDirectory(directory);
  const files = await runWithLoads(() => [MANAGED_FILE, CONFIG_FILE].map((file) => readConfigFile(tree, file)));
  return (
    governanceSourceIn(...files) &&
    (await import("../../directory/satellite.js")).pullPolicy(directory, trust, { frozen }, context)
  );
}

async function warnOfIgnored(policy: Policy, ignored: readonly string[], { context }: PolicyWorkspace) {
  if (ignored.length === 0) return;
  const { ignoredLayerFiles, policyLayers } = await import("../../template/ignored-files.js");
  for (const problem of ignoredLayerFiles(await runWithLoads(() => policyLayers(policy)), ignored))
    context.warn(problem);
}

function warnOfRemovals(before: Policy | undefined, after: Policy, { context }: PolicyWorkspace): void {
  const kept = new Set(after.satellites.map(repoOf));
  for (const satellite of before?.satellites ?? []) {
    if (kept.has(repoOf(satellite)) || (satellite.settings.leave && !isPaused(satellite))) continue;
    context.warn({
      message: `${satellite.anchor.location} is removed from the catalog, but keeps its managed file and its state.`,
      hint: 'Set "leave: true" on its entry first, and remove the entry once that pull request is merged.',
    });
  }
}
