import type { Worktree } from "../../adapters/git/worktree.js";
import { repoKey } from "../../core/config/anchor.js";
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
import { entryAt, type Tree, textOf } from "../../core/tree.js";
import { type Context, mayHoldChange } from "../context.js";
import type { Access } from "./access.js";
import { GitSources } from "./git-sources.js";
import { withTrustedTree } from "./job-checkout.js";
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
  const load = once(() =>
    withTrustedTree(directory, context, opened, (tree) => readTrusted(tree, askBranch, context, cacheDir)),
  );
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
async function readTrusted(tree: Tree, askBranch: AskBranch, context: Context, cacheDir: string | undefined) {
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
}
