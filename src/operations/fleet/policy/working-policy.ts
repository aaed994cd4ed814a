import { readListing } from "../../../adapters/git/refs.js";
import { RemoteRepo } from "../../../adapters/git/repo.js";
import type { ObjectStore } from "../../../adapters/git/store.js";
import { attemptAsync, orNothing, type Problem, ReconcileError } from "../../../core/errors.js";
import { entriesAndSamples } from "../../../core/fleet/catalog/catalog.js";
import { graphOf } from "../../../core/fleet/catalog/graph.js";
import { type Policy, readPolicy } from "../../../core/fleet/catalog/policy.js";
import { managedConfig } from "../../../core/fleet/config/managed.js";
import { once } from "../../../core/memo.js";
import { gather, runWithLoads } from "../../../core/need.js";
import { CONFIG_FILE, MANAGED_FILE, PIN_FILE } from "../../../core/paths.js";
import type { PolicyWorkspace } from "../../access/base-policy.js";
import { Sources, type SourcesOptions } from "../../access/layer-sources.js";
import type { PolicyCheckout } from "./policy-checkout.js";

/** The policy in the working tree, and `whyReadOnly`, which gives any reason why a run may not write from it. */
export async function openWorkingPolicy(workspace: PolicyWorkspace, checkout: PolicyCheckout, options: SourcesOptions) {
  const { trust, worktree, context } = workspace;
  const { root, uncommitted } = checkout;
  const { open, strangers, askBranch } = trust;
  const read = async (defaultBranch: string | undefined) => {
    const sources = new Sources(root, trust.git, context, options);
    const reading = { open, strangers, askBranch, defaultBranch, directory: worktree?.prefix, uncommitted };
    return { sources, policy: await runWithLoads(() => readPolicy(root, sources.open, reading)) };
  };
  let opened = await read(context.job?.defaultBranch);
  const upstream = once(() => askUpstream(opened.policy, workspace));

  // Satellites record the default branch, so it must not be guessed.
  const repos = Object.values(opened.policy.config.settings.repos ?? {});
  if (!repos.some(({ branches }) => branches?.default) && !context.job?.defaultBranch) {
    const found = await upstream();
    const branch = found instanceof ReconcileError ? undefined : found.defaultBranch;
    if (branch && branch !== opened.policy.ref) opened = await read(branch);
  }

  return { ...opened, whyReadOnly: () => findWriteBlocker(opened.policy, uncommitted, upstream, workspace) };
}

/** Only the pushed tip of the default branch may be written from, with no edit to a file that the run reads. */
async function findWriteBlocker(
  policy: Policy,
  uncommitted: readonly string[],
  upstream: () => ReturnType<typeof askUpstream>,
  { worktree, directory }: PolicyWorkspace,
): Promise<Problem | undefined> {
  if (!worktree) {
    return {
      message: `${directory} is not a git checkout, or has no commit yet.`,
      hint: "Commit and push the policy. If another user owns it, add it to git's safe.directory.",
    };
  }
  const found = await upstream();
  if (found instanceof ReconcileError) throw found;
  const { ref } = policy;
  if (!found.branches.has(ref)) {
    const hint = 'Push it, or correct "branches.default" of the primary repo.';
    return { message: `The policy repo has no branch ${ref}.`, hint };
  }
  if (found.branches.get(ref) !== worktree.head) {
    const hint = `Only what has been merged and pushed to ${ref} is rolled out.`;
    return { message: `This commit of the policy is not the tip of ${ref}.`, hint };
  }
  if (uncommitted.length === 0) return undefined;
  const read = await runWithLoads(() => pathsRead(policy));
  const isRead = (path: string) => read.some((each) => `${path}/`.startsWith(each) || each.startsWith(`${path}/`));
  const file = uncommitted.find(isRead);
  return file === undefined
    ? undefined
    : { message: `${file} has uncommitted changes.`, hint: "Commit and push them." };
}

/** Lists the policy repo's branches: at the URL in its config, else at `origin`, else locally if it has no remote. */
async function askUpstream(policy: Policy, { worktree, trust, stores }: PolicyWorkspace) {
  const access = await trust.access();
  const list = (store: ObjectStore) =>
    new RemoteRepo(store, { remote: access.remote(policy.url) }).listBranches(policy.ref);
  const found = await attemptAsync(stores.use(list));
  if (!(found instanceof ReconcileError) || !worktree) return found;
  // The checkout's own git config may hold the credentials that fetched it.
  const remote = (await worktree.originUrl()) === undefined ? "." : "origin";
  const listing = await worktree.ask("ls-remote", "--symref", remote, "HEAD", `refs/heads/${policy.ref}`);
  return listing === undefined ? found : readListing(remote === "." ? listing.replace(/^ref:.*/, "") : listing);
}

/** The files and directories of the policy repo that a run reads, each with a final `/`. */
function pathsRead(policy: Policy): string[] {
  const ofSatellites = gather(entriesAndSamples(policy), (satellite) => {
    const graph = orNothing(() => graphOf(policy, satellite));
    const managed = orNothing(() => managedConfig(policy, satellite));
    return [
      ...(graph?.layers.slice(0, -1).map(({ dir }) => dir.label) ?? []),
      ...(managed?.presets.map(({ file }) => file) ?? []),
    ];
  });
  const paths = [
    CONFIG_FILE,
    MANAGED_FILE,
    PIN_FILE,
    ...policy.config.presets.map(({ file }) => file),
    ...ofSatellites.flat(),
  ];
  return [...new Set(paths)].map((path) => (path === "." ? "" : `${path}/`));
}
