import type { StateEdit } from "../../core/fleet/declines.js";
import { MANAGED_FILE, STATE_DIRECTORY } from "../../core/paths.js";
import { readTrailers } from "../../core/pull-request/marks.js";
import type { FetchedRepo } from "../pull-request/fetch.js";

/** How many of a repo's own commits to its state are searched for a revert. */
const MOST_EDITS = 20;

/** The commits of the base that change the state or the managed config and are not ours, newest first. */
export async function loadStateEdits({ git, base }: FetchedRepo): Promise<StateEdit[]> {
  const edits: StateEdit[] = [];
  for await (const commit of git.commitsChanging(base.id, [`${STATE_DIRECTORY}/`, MANAGED_FILE])) {
    const [parent] = commit.parents;
    if (parent === undefined || readTrailers(commit.message)) continue;
    edits.push({ commit, before: (await git.fetchCommit(parent)).tree });
    if (edits.length === MOST_EDITS) break;
  }
  return edits;
}
