import { LOG, parseLog } from "../../../adapters/git/log.js";
import { RemoteRepo } from "../../../adapters/git/repo.js";
import { ReconcileError } from "../../../core/errors.js";
import { type LogEntry, PolicyHistory } from "../../../core/fleet/policy-history.js";
import type { PolicyWorkspace } from "../../access/base-policy.js";
import type { OpenedPolicy } from "./open-policy.js";

/** Reads the history from the checkout, or from the policy repo if the checkout is shallow. A failure is a warning. */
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
