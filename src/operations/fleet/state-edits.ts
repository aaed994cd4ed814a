import { RemoteRepo } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import type { StateEdit } from "../../core/fleet/declines.js";
import { MANAGED_FILE, STATE_DIRECTORY } from "../../core/paths.js";
import { CHANGE_TRAILER } from "../../core/pull-request/marks.js";
import type { FetchedRepo } from "../pull-request/fetch.js";

/** How many of a repo's own commits to its state are searched for a revert. */
const MOST_EDITS = 20;

/** The commits of the base that change the state or the managed config and are not ours, newest first. */
export async function loadStateEdits({ forge, base }: FetchedRepo, store: ObjectStore): Promise<StateEdit[]> {
  // Git keeps one fetch depth for a repository, so this deep fetch gets a new one.
  const git = new RemoteRepo(store, forge);
  const notOurs = [`--grep=^${CHANGE_TRAILER}: `, "--invert-grep", `--max-count=${MOST_EDITS}`];
  const edits: StateEdit[] = [];
  for (const { id } of await git.log(base.id, notOurs, [STATE_DIRECTORY, MANAGED_FILE])) {
    const commit = await git.fetchCommit(id);
    const [parent] = commit.parents;
    if (parent !== undefined) edits.push({ commit, before: (await git.fetchCommit(parent)).tree });
  }
  return edits;
}
