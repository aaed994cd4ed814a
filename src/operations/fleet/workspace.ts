import { repoDirectory } from "../../adapters/disk/paths.js";
import { StorePool } from "../../adapters/git/store.js";
import { Worktree } from "../../adapters/git/worktree.js";
import type { UnnamedRepos } from "../../core/fleet/unnamed.js";
import type { PolicyWorkspace } from "../access/base-policy.js";
import { trustFor } from "../access/trust.js";
import type { Context } from "../context.js";
import type { SelectOptions } from "../options.js";
import { concealed } from "./concealed.js";

/** Opens the policy repo at `path` for one command, and leaves no git running and no store behind. */
export async function inWorkspace<T>(
  path: string | undefined,
  context: Context,
  unnamed: UnnamedRepos | undefined,
  command: (workspace: PolicyWorkspace) => Promise<T>,
): Promise<T> {
  const directory = repoDirectory(context.cwd, path);
  const worktree = await Worktree.open(directory, context.env);
  const stores = new StorePool(context.env);
  try {
    const trust = trustFor(directory, context, undefined, worktree);
    return await command({ directory, worktree, stores, context, unnamed, trust });
  } finally {
    await Promise.all([stores.close(), worktree?.close()]);
  }
}

/** As `inWorkspace`, for a command whose warnings and errors must not name a public policy's private repos. */
export function inConcealedWorkspace<T>(
  options: SelectOptions & { path?: string },
  context: Context,
  command: (workspace: PolicyWorkspace) => Promise<T>,
): Promise<T> {
  return concealed(options, context, (quiet, unnamed) => inWorkspace(options.path, quiet, unnamed, command));
}
