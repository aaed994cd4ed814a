import type { ChangePlan } from "../core/pull-request/proposal.js";
import type { FileChange } from "../core/update/report.js";
import { code, details, didNotFit, diffBlock, fit, link, prose, type Section, tableSection } from "./markdown.js";
import { resolvedSentences } from "./resolved.js";
import { count } from "./text.js";

export interface PullRequestOrigin {
  policy: { location: string; url: string };
  stack: string;
  /** The layers that make up a file of the template, lowest first. */
  layersOf(path: string): string[] | undefined;
  /** The pull request that ends governance. */
  isLeaving: boolean;
}

const REASONS_SHOWN = 10;

const CHANGES: Record<FileChange["change"], string> = {
  added: "added",
  updated: "updated",
  merged: "merged with your edits",
  deleted: "deleted",
  skipped: "skipped",
  conflict: "**conflict**",
  waiting: "waits for a conflict",
};

export const WITHDRAWN_TEXT =
  "The policy has withdrawn its change, and it was taken off this branch. The commits that people pushed are still here, to merge or to close.\n";

export function closedText(why = "this repo no longer needs this change", keepsBranch = false): string {
  return `Closed because ${why}.${keepsBranch ? " The branch stays, since it has a person's commits." : ""}`;
}

const moreFiles = didNotFit("file", "The diff shows them all.");

function list(head: string, blocks: string[]): Section {
  return { head: `${head}\n`, blocks: blocks.map((block) => `- ${block}`), separator: "\n", omitted: moreFiles };
}

function howToResolve({ path, rej, note }: FileChange): string {
  const step =
    rej === undefined
      ? "Choose between the conflict markers."
      : `Take what you want from ${code(rej)}, then delete it.`;
  return `${code(path)}: ${note ? `${prose(note)} ` : ""}${step}`;
}

/** The text of a satellite's pull request: conflicts first, then each file with its layers, then overruled edits. */
export function pullRequestBody(
  { policy, stack, isLeaving, layersOf }: PullRequestOrigin,
  plan: ChangePlan,
  limit: number,
): string {
  const source = link(code(policy.location), policy.url.replace(/\.git$/, ""));
  if (isLeaving) {
    return `This ends governance by ${source}. Every file stays, and the effective config moves into \`.stagefreight.yml\`.\n`;
  }
  const { files } = plan;
  const conflicts = files.filter(({ path }) => plan.conflicts.includes(path));
  const kept = files.filter(({ change }) => change === "merged").length;
  const overruled = files.flatMap(({ path, replaced }) =>
    replaced ? [`${code(path)}\n\n${details("What was replaced", diffBlock(replaced))}`] : [],
  );
  const row = (file: FileChange) => {
    const { path, change, layer, note } = file;
    // A conflict's note stands above, with what to do about it.
    const notes = [...(note && change !== "conflict" ? [prose(note)] : []), ...resolvedSentences(file, code)];
    return [
      code(path),
      [CHANGES[change], ...notes.map((each) => `<sub>${each}</sub>`)].join("<br>"),
      (layersOf(path) ?? [layer]).filter(Boolean).map(code).join("<br>"),
    ];
  };

  return fit(
    limit,
    [
      `This brings the repo in step with the ${code(stack)} stack of ${source}.`,
      plan.adoption && "It is the first such change here, so it will not merge by itself.",
      plan.review?.length && `It will not merge by itself. ${prose(plan.review.slice(0, REASONS_SHOWN).join(" "))}`,
      kept > 0 && `Your own edits to ${count(kept, "file")} are kept.`,
    ]
      .filter(Boolean)
      .join(" "),
    list(
      `### ${count(conflicts.length, "conflict")} to resolve\n\nBoth this repo and the policy changed the same thing. Fix it on this branch, then mark the request ready.`,
      conflicts.map(howToResolve),
    ),
    files.length === 0 && "No managed file needs to change. Only the record of what the repo has received moves on.",
    tableSection(["File", "Change", "From"], files.map(row), moreFiles, "### Changes"),
    { head: "### Local edits that the policy overrules", blocks: overruled, omitted: moreFiles },
    "---",
    "<sub>Commits that you push to this branch are kept. Close this request to decline it: each file is not offered again until the policy changes it. `.treelay/` is the base of the next merge, and needs no review.</sub>",
  );
}
