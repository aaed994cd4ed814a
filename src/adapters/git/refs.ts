import type { GitOptions } from "./process.js";
import { askRemote, type Remote } from "./remote.js";

export interface Branches {
  defaultBranch: string | undefined;
  /** Commits by branch name. */
  branches: Map<string, string>;
}

/** Reads what `git ls-remote --symref` prints. */
export function readListing(listing: string): Branches {
  const defaultBranch = /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1];
  const rows = [...listing.matchAll(/^(\w+)\t(?:HEAD|refs\/heads\/(.+))$/gm)];
  return { defaultBranch, branches: new Map(rows.map(([, id = "", name = defaultBranch ?? ""]) => [name, id])) };
}

/** The default branch, and the branches named. */
export async function listBranches(
  remote: Remote,
  options: GitOptions,
  names: readonly string[] = [],
): Promise<Branches> {
  const refs = ["HEAD", ...names.map((name) => `refs/heads/${name}`)];
  return readListing(await askRemote("reach", remote, ["ls-remote", "--symref", "--", "origin", ...refs], options));
}
