import { LOG, parseLog } from "../../../adapters/git/log.js";
import { RemoteRepo } from "../../../adapters/git/repo.js";
import type { ObjectStore } from "../../../adapters/git/store.js";
import { ReconcileError } from "../../../core/errors.js";
import type { StateEdit } from "../../../core/fleet/declines.js";
import { type LogEntry, PolicyHistory } from "../../../core/fleet/policy-history.js";
import { MANAGED_FILE, STATE_DIRECTORY } from "../../../core/paths.js";
import { CHANGE_TRAILER } from "../../../core/pull-request/marks.js";
import type { PolicyWorkspace } from "../../access/base-policy.js";
import type { FetchedRepo } from "../../pull-request/fetch.js";
import type { OpenedPolicy } from "./open-policy.js";

/** How many of a repo's own commits to its state are searched for a revert. */
const STATE_EDITS = 20;

/** From the checkout if that has all of it, else from the policy repo. A failure is a warning. */
export async function loadPolicyHistory(opened: OpenedPolicy, workspace: PolicyWorkspace) {
  const { policy, revision, own } = opened;
  const { trust, stores, context } = workspace;
  if (revision === undefined) return undefined;
  const worktree = own ? undefined : workspace.worktree;
  const isComplete = (await worktree?.ask("rev-parse", "--is-shallow-repository")) === "false";
  const local = isComplete ? await worktree?.ask(...LOG, revision, "--") : undefined;
  let log: LogEntry[];
  try {
    const remote = (await trust.access()).remote(policy.url);
    log =
      local === undefined
        ? await stores.use((store) => new RemoteRepo(store, { remote }).log(revision))
        : parseLog(local);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    const message = `The policy's history could not be read, so new changes to a repo go in one pull request, which names no commits. ${error.problems[0]?.message}`;
    context.warn({ message, hint: "Check the policy out with its history, or let the token read the policy repo." });
    return undefined;
  }

  const prefix = policy.directory === undefined ? "" : `${policy.directory}/`;
  const inPolicy = (files: LogEntry["files"]) =>
    files.flatMap((file) => (file.path.startsWith(prefix) ? { ...file, path: file.path.slice(prefix.length) } : []));
  const uncommitted = (policy.uncommitted ?? []).map((path) => ({ path, before: "", isDeleted: false }));
  return new PolicyHistory([
    { id: "", subject: "Uncommitted changes", author: "", files: uncommitted },
    ...log.map((entry) => ({ ...entry, files: inPolicy(entry.files) })),
  ]);
}

export async function loadStateEdits({ forge, base }: FetchedRepo, store: ObjectStore): Promise<StateEdit[]> {
  // A repository of its own, since git keeps one depth for each.
  const git = new RemoteRepo(store, forge);
  const notOurs = [`--grep=^${CHANGE_TRAILER}: `, "--invert-grep", `--max-count=${STATE_EDITS}`];
  const edits: StateEdit[] = [];
  for (const { id } of await git.log(base.id, notOurs, [STATE_DIRECTORY, MANAGED_FILE])) {
    const commit = await git.fetchCommit(id);
    const [parent] = commit.parents;
    if (parent !== undefined) edits.push({ commit, before: (await git.fetchCommit(parent)).tree });
  }
  return edits;
}
