import { diskTree } from "../../adapters/disk/tree.js";
import type { Worktree } from "../../adapters/git/worktree.js";
import { cloneUrl, repoKey } from "../../core/config/anchor.js";
import { isUnder } from "../../core/config/credentials.js";
import type { Config } from "../../core/config/load.js";
import type { AskBranch } from "../../core/config/preset-ref.js";
import type { OpenSource } from "../../core/config/preset-store.js";
import { trustedConfig } from "../../core/config/trusted.js";
import { ReconcileError } from "../../core/errors.js";
import type { Visibility } from "../../core/fleet/catalog/discover.js";
import type { Strangers } from "../../core/fleet/catalog/policy.js";
import { isLocalUrl, parsePlainAddress, refuseLocal } from "../../core/git-address.js";
import { once, remember } from "../../core/memo.js";
import { onDemand, runWithLoads } from "../../core/need.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../core/paths.js";
import { EMPTY_TREE, entryAt, subtree, type Tree, textOf } from "../../core/tree.js";
import { type Context, type Job, mayHoldChange } from "../context.js";
import type { Access } from "./access.js";
import { GitSources } from "./git-sources.js";
import { askVisibility } from "./visibility.js";

/** The tokens of a run in one directory, and the ways to open other repos with them. Everything loads lazily. */
export interface Trust {
  access(): Promise<Access>;
  git: GitSources;
  /** Opens a preset's or a policy's repo. In a preview, it refuses a local repo that only the change names. */
  open: OpenSource;
  /** Throws if `open` would refuse this URL. May throw a `Need`. */
  checkReach(url: string): void;
  /** For sources named by someone who has no right to these tokens, such as a satellite. */
  strangers: Strangers;
  /** The default branch of the repo in the directory. */
  askBranch: AskBranch;
}

/** A `file:` address in a config's text, up to the `//` before a preset's path. */
const LOCAL_ADDRESS = /file:\/\/(\/[^\s"',/\]}]+)+/g;

/** `opened` is the directory's worktree, if the caller has it open already. */
export function trustFor(directory: string, context: Context, cacheDir?: string, opened?: Worktree): Trust {
  const askBranch = onDemand(
    async () => context.job?.defaultBranch ?? (await import("./default-branch.js")).ownBranch(directory, context.env),
  );
  const load = once(() => readTrusted(directory, context, cacheDir, opened, askBranch));
  const loaded = onDemand(load);
  const access = async () => (await load()).access;
  const git = new GitSources(context, access, cacheDir);
  const spellings = new Map<string, string>();
  const checkReach = (url: string) => {
    if (!mayHoldChange(context.job) || !isLocalUrl(url)) return;
    const { config, addresses } = loaded();
    const isOnForge = Object.values(config.settings.forges ?? {}).some((forge) => isUnder(url, forge.url));
    if (!isOnForge && !addresses.has(repoKey(url))) refuseLocal(url, "A change under review");
  };
  const anonymous = onDemand(async () => (await import("./anonymous.js")).anonymousSources(context));
  const open: OpenSource = (written, ref) => {
    parsePlainAddress(written, {});
    checkReach(written);
    const { early } = loaded();
    // With or without its `.git`, a repo is fetched once.
    const url = remember(spellings, written.replace(/\.git$/, ""), () => written);
    return (early.get(repoKey(url)) ?? git).open(url, ref);
  };
  const visibilities = new Map<string, () => Visibility | undefined>();
  const strangers: Strangers = {
    open: (url, ref) => anonymous()(url, ref),
    visibilityOf: (url, satellite) =>
      remember(visibilities, url, () => onDemand(async () => askVisibility({ url, satellite }, await access())))(),
  };
  return { access, git, open, checkReach, askBranch, strangers };
}

/**
 * Reads the config that may pair credentials with hosts. Part of it may be in a private policy repo, so it is read
 * twice: first offline, then with the tokens that the offline part grants.
 */
async function readTrusted(
  directory: string,
  context: Context,
  cacheDir: string | undefined,
  opened: Worktree | undefined,
  askBranch: AskBranch,
) {
  return withTrustedTree(directory, context, opened, async (tree) => {
    const { Access } = await import("./access.js");
    const requested = new Set<string>();
    const offline: OpenSource = (url) => {
      requested.add(repoKey(url));
      throw new ReconcileError("unreachable", { message: `${url} has not been fetched.` });
    };
    let config: Config = await runWithLoads(() => trustedConfig(tree, offline, askBranch));
    const first = new GitSources(context, new Access(context, config), cacheDir);
    if (requested.size > 0)
      config = await runWithLoads(() => trustedConfig(tree, (url, ref) => first.open(url, ref), askBranch));
    const files = await runWithLoads(() =>
      [CONFIG_FILE, MANAGED_FILE].flatMap((file) => entryAt(tree, file) ?? []).map(textOf),
    );
    const addresses = new Set(files.join("\n").match(LOCAL_ADDRESS)?.map(repoKey));
    const early = new Map([...requested].map((key) => [key, first]));
    return { config, access: new Access(context, config), addresses, early };
  });
}

/**
 * Calls `read` with the tree whose config is trusted. Outside CI that is the directory, which the user chose to run. In
 * CI it is the default branch, since nothing else has been reviewed.
 */
async function withTrustedTree<T>(
  directory: string,
  context: Context,
  opened: Worktree | undefined,
  read: (tree: Tree) => Promise<T>,
): Promise<T> {
  const { job, env } = context;
  if (!job) return read(diskTree(directory));
  const worktree = opened ?? (await (await import("../../adapters/git/worktree.js")).Worktree.open(directory, env));
  try {
    const tip = job.defaultBranch ? await worktree?.commit(`refs/remotes/origin/${job.defaultBranch}`) : undefined;
    const isFork = await isForksClone(worktree, job);
    const isOnDefault = !job.pullRequest && job.branch === job.defaultBranch;
    if (isOnDefault && !isFork && !(worktree && (await holdsChange(worktree, tip?.id, job)))) {
      return await read(diskTree(directory));
    }
    const root = tip && !isFork ? tip.tree : await defaultBranchTree(worktree, job, context);
    return await read(root ? await runWithLoads(() => subtree(root, worktree?.prefix)) : EMPTY_TREE);
  } finally {
    if (!opened) await worktree?.close();
  }
}

/** The clone URL of the repo that the job runs in. */
export const jobRepoUrl = ({ serverUrl, repository }: Job) => repository && cloneUrl({ url: serverUrl }, repository);

/**
 * The URL from which to fetch what a shallow checkout lacks: a local `origin`, or else the job's repo, which the job's
 * token can read.
 */
export async function ownUrl(worktree: Worktree | undefined, job: Job | undefined): Promise<string | undefined> {
  const origin = job?.pullRequest?.isFork ? undefined : await worktree?.originUrl();
  return origin && isLocalUrl(origin) ? origin : (job && jobRepoUrl(job)) || origin;
}

async function isJobsClone(worktree: Worktree | undefined, job: Job): Promise<boolean> {
  return repoKey((await worktree?.originUrl()) ?? "") === repoKey(jobRepoUrl(job) ?? job.serverUrl);
}

const isElsewhere = (worktree: Worktree | undefined, { commit }: Job) =>
  worktree !== undefined && commit !== undefined && worktree.head !== commit;

/** Whether the checkout is a clone of a fork. Its default branch is then as untrusted as the change. */
async function isForksClone(worktree: Worktree | undefined, job: Job): Promise<boolean> {
  const mayBe = job.pullRequest?.isFork || (job.mayHoldFork && isElsewhere(worktree, job));
  return mayBe === true && !(await isJobsClone(worktree, job));
}

/** Whether a job on the default branch has checked out unmerged commits, as one triggered by a comment may. */
async function holdsChange(worktree: Worktree, tip: string | undefined, job: Job): Promise<boolean> {
  // A shallow checkout of a change has no other branch.
  if (tip === undefined) return isElsewhere(worktree, job) && isJobsClone(worktree, job);
  return tip !== worktree.head && (await worktree.ask("merge-base", "--is-ancestor", "HEAD", tip)) === undefined;
}

async function defaultBranchTree(
  worktree: Worktree | undefined,
  job: Job,
  context: Context,
): Promise<Tree | undefined> {
  const { baseCommit, baseBranch } = job.pullRequest ?? {};
  const base = baseCommit && baseBranch === job.defaultBranch ? await worktree?.commit(baseCommit) : undefined;
  const url = await ownUrl(worktree, job);
  if (base || !url) return base?.tree;
  const { Access } = await import("./access.js");
  const git = new GitSources(context, new Access(context));
  try {
    return await runWithLoads(() => git.open(url, job.defaultBranch && `refs/heads/${job.defaultBranch}`).tree);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    context.warn({
      message: `No "credentials" of the config count, because the default branch could not be read. ${error.problems[0]?.message}`,
      hint: "Let the job read its own repo, or check it out with all branches.",
    });
    return undefined;
  }
}
