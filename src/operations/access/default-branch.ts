import type { Environment } from "../../adapters/git/process.js";
import { readListing } from "../../adapters/git/refs.js";
import { Worktree } from "../../adapters/git/worktree.js";

/** The branch that `origin`'s HEAD names, else `main` or `master`. For a job whose event does not name one. */
export async function defaultBranchOf(directory: string, env: Environment): Promise<string | undefined> {
  const worktree = await Worktree.open(directory, env);
  if (!worktree) return undefined;
  const hasOrigin = (await worktree.originUrl()) !== undefined;
  const listing = await worktree.ask("ls-remote", ...(hasOrigin ? ["--symref", "origin"] : ["--heads", "."]));
  const { defaultBranch, branches } = readListing(listing ?? "");
  return defaultBranch ?? ["main", "master"].find((name) => branches.has(name));
}

/** The default branch of a local checkout. The clone's `origin/HEAD` comes first, since that needs no network. */
export async function ownBranch(directory: string, env: Environment): Promise<string | undefined> {
  const worktree = await Worktree.open(directory, env);
  return (await worktree?.originBranch()) ?? defaultBranchOf(directory, env);
}
