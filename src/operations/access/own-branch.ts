import type { Environment } from "../../adapters/git/process.js";
import { Worktree } from "../../adapters/git/worktree.js";
import { defaultBranchOf } from "./default-branch.js";

/** The default branch of a person's checkout. What the clone remembers comes first, since that needs no network. */
export async function ownBranch(directory: string, env: Environment): Promise<string | undefined> {
  const worktree = await Worktree.open(directory, env);
  return (await worktree?.originBranch()) ?? defaultBranchOf(directory, env);
}
