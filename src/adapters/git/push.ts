import { describeProblem, type Problem, ReconcileError } from "../../core/errors.js";
import { reasonOf } from "./failure.js";
import type { GitOptions } from "./process.js";
import { type Remote, remoteError, runRemote } from "./remote.js";
import { SIGNING_KEY_VARIABLE } from "./sign.js";

/** A remote, with its forge's explanation of a refused push. */
export interface PushTarget {
  readonly remote: Remote;
  explainPush?(gitOutput: string): Problem | undefined;
}

/** Push rules that one of our settings can satisfy: the forges' wording, and the hint. */
const RULE_HINTS: ReadonlyArray<[RegExp, string]> = [
  [
    /verified signatures|must be signed|unverified commit/i,
    `Use a GitHub App with no "commit.author", or set ${SIGNING_KEY_VARIABLE} to a key that the forge knows.`,
  ],
  [
    /(committer|author)('s)? (e-?mail|name)|is not a member of team/i,
    `Set "commit.author" to the name and a verified address of the token's user.`,
  ],
];

/** Moves `ref` to `commit`, or deletes it, but only if it is still at `expected` (or absent). */
export async function pushWithLease(
  target: PushTarget,
  options: GitOptions,
  { ref, commit = "", expected = "" }: { ref: string; commit: string | undefined; expected: string | undefined },
): Promise<void> {
  // A thin pack would want the old blobs as delta bases, and a partial fetch does not have them.
  const args = [
    "push",
    "--porcelain",
    "--no-thin",
    `--force-with-lease=${ref}:${expected}`,
    "--",
    "origin",
    `${commit}:${ref}`,
  ];
  const result = await runRemote(target.remote, args, options);
  if (result.ok) return;
  const reason = reasonOf(result);
  if (/added to a merge queue/i.test(reason)) {
    const message = "Its pull request is in a merge queue, which locks the branch.";
    throw new ReconcileError("locked", { message, hint: "A later run goes on." });
  }
  const explained = target.explainPush?.(`${result.stdout}\n${result.stderr}`);
  const hint = RULE_HINTS.find(([words]) => words.test(reason))?.[1] ?? (explained && describeProblem(explained));
  throw remoteError("push to", target.remote, result, hint);
}
