import { shorten } from "../text.js";
import type { FileChange } from "../update/report.js";
import type { PolicyCommit } from "./policy-history.js";

const LONGEST = 72;
const FILES_NAMED = 2;

/**
 * A title is also a commit's subject in the satellite, where `#12` is another issue than in the policy, and "fixes"
 * would close it. A title has no code spans, so a zero-width space ends each mention, reference and `[skip ci]`.
 */
function inert(text: string): string {
  const plain = text
    .replace(/ \([#!]\d+\)$/, "")
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, " ")
    .trim();
  return shorten(plain, LONGEST).replace(/[@#!&%$~[](?=\S)|:(?=\/\/)|\bGH-|\*\*(?=\*)/gi, "$&\u200b");
}

/** The default title, from the policy's commits behind a change, or else from its files. */
export function titleFor(commits: readonly PolicyCommit[], files: readonly FileChange[]): string | undefined {
  const subjects = commits
    .map(({ subject }) => subject)
    .filter((subject) => !/^(Merge (pull request|branch) |\s*$)/.test(subject));
  const paths = files.map(({ path }) => path);
  const [names, rest] =
    subjects.length > 0
      ? [subjects.slice(0, 1), commits.length - 1]
      : [paths.slice(0, FILES_NAMED), paths.length - FILES_NAMED];
  if (names.length === 0) return undefined;
  return `Policy: ${subjects.length > 0 ? "" : "update "}${inert(names.join(", "))}${rest > 0 ? `, and ${rest} more` : ""}`;
}
