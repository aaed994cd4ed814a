import type { Worktree } from "./worktree.js";

/**
 * How the files under `pathspec` differ from the commit, by their paths from the top of the repo. A directory that git
 * ignores as a whole is one path.
 */
export async function readGitStatus(worktree: Worktree, pathspec: string) {
  const flags = ["--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignored=matching"];
  const rows = (await worktree.ask("--no-optional-locks", "status", ...flags, "--", pathspec))?.split("\0") ?? [];
  const status = { uncommitted: [] as string[], ignored: [] as string[] };
  for (const row of rows.filter(Boolean)) {
    status[row.startsWith("!!") ? "ignored" : "uncommitted"].push(row.slice("XY ".length).replace(/\/$/, ""));
  }
  return status;
}
