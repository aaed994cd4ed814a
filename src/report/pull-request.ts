import type { PolicyCommit } from "../core/fleet/policy-history.js";
import { mayHoldSecret } from "../core/looks-secret.js";
import { MANAGED_FILE } from "../core/paths.js";
import type { ChangePlan } from "../core/pull-request/proposal.js";
import { shorten } from "../core/text.js";
import type { FileChange } from "../core/update/report.js";
import { resolvedSentences } from "./auto-resolved.js";
import { conflictText } from "./conflicts.js";
import { code, details, didNotFit, diffBlock, fence, fit, link, paragraphs, prose, tableSection } from "./markdown.js";
import { count } from "./text.js";

interface PullRequestOrigin {
  policy: { location: string; url: string };
  stack: string;
  /** The layers that make up a file of the template, lowest first. */
  layersOf(path: string): string[] | undefined;
  /** The files of the template that the repo has not excluded. */
  managed?: readonly string[];
  /** The pull request that ends governance. */
  isLeaving: boolean;
  /** The policy commits that caused the change, newest first, if this repo may see them. */
  commits?: ReadonlyArray<PolicyCommit & { url: string }>;
  /** The policy's own Markdown, from `pull_request.body`. */
  text?: string;
}

const REASONS_SHOWN = 10;
const COMMITS_SHOWN = 10;
const MANAGED_SHOWN = 50;
const OUTPUT_LINES = 30;
const OUTPUT_WIDTH = 200;
/** Bytes reserved for the list of changes, however many conflicts there are. */
const ROOM_FOR_CHANGES = 1000;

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
  "The policy has withdrawn its change from this branch. The commits that people pushed are still here, to merge or to close.\n";

export function closedText(why = "this repo no longer needs this change", keepsBranch = false): string {
  return `Closed because ${why}.${keepsBranch ? " The branch stays, since it has a person's commits." : ""}`;
}

const moreFiles = didNotFit("file", "The diff shows them all.");

function commitList(commits: PullRequestOrigin["commits"] = []): string {
  const lines = commits.slice(0, COMMITS_SHOWN).map(({ id, subject, author, url }) => {
    return `- ${prose(shorten(subject, 120))} (${link(code(id.slice(0, 7)), url)} by ${prose(shorten(author, 60))})`;
  });
  if (commits.length > COMMITS_SHOWN) lines.push(`- and ${count(commits.length - COMMITS_SHOWN, "earlier commit")}`);
  return lines.join("\n");
}

function introduction({ commits }: PullRequestOrigin, plan: ChangePlan, source: string): string {
  const overruled = plan.files.filter(({ replaced }) => replaced).length;
  const kept = plan.files.filter(({ change, replaced, sides }) => change === "merged" && !replaced && !sides).length;
  return paragraphs(
    plan.adoption
      ? `This puts some of this repo's files under a shared policy, ${source}. The policy's later changes to them arrive as pull requests.`
      : `This repo takes some of its files from a shared policy, ${source}. This ${plan.files.length > 0 ? "brings" : "only records"} its latest changes${commits?.length ? ":" : "."}`,
    commitList(commits),
    [
      plan.adoption && plan.files.every(({ path }) => path === MANAGED_FILE) && "It changes none of your files.",
      overruled > 0 && `**It replaces your own edits in ${count(overruled, "file")}**, as shown below.`,
      kept > 0 && overruled === 0 && `Your own edits to ${count(kept, "file")} are kept.`,
      (plan.adoption || plan.review?.length) && "It will not merge by itself.",
      plan.review?.length && prose(plan.review.slice(0, REASONS_SHOWN).join(" ")),
    ]
      .filter(Boolean)
      .join(" "),
  ).trimEnd();
}

/** A first pull request may change none of these files, so its diff does not name them. */
function managedList(paths: readonly string[]): string {
  const lines = paths.slice(0, MANAGED_SHOWN).map((path) => `- ${code(shorten(path, 120))}`);
  if (paths.length > MANAGED_SHOWN) lines.push(`- and ${paths.length - MANAGED_SHOWN} more`);
  return details(`The policy manages ${count(paths.length, "file")} here`, lines.join("\n"));
}

function failureText({ reason, output }: { reason: string; output: string }): string {
  const lines = output
    .trim()
    .split(/\r?\n|\r/)
    .slice(-OUTPUT_LINES);
  const shown = lines.map((line) =>
    mayHoldSecret(line) ? "(This line may hold a secret.)" : shorten(line, OUTPUT_WIDTH),
  );
  return paragraphs(
    "### The refresh failed",
    `${prose(reason)} Each run tries again, and this request is a draft until that works.`,
    output.trim() !== "" && fence(shown.join("\n")),
  ).trimEnd();
}

function conflictsHead(files: readonly FileChange[], open: number): string {
  const hasBoxes = files.some(({ sides }) => sides && !sides.byHand && !sides.answer);
  if (open === 0) {
    return "### Conflicts, all answered\n\nThe answers are in the diff, which is ready to review and merge.";
  }
  return paragraphs(
    `### ${count(open, "conflict")} to resolve`,
    hasBoxes &&
      "This repo and the policy disagree. **Tick one box for each file,** or edit the file on this branch to mix the two. Everything else in it has merged.",
    "Do not merge yet. The policy's next run updates this branch, and marks the request ready once no conflict is left.",
  ).trimEnd();
}

function howToDecline({ stack }: PullRequestOrigin, example = "path/to/file"): string {
  return details(
    "Don't want this?",
    paragraphs(
      "Close this request to decline it. Its files are not offered again until the policy changes them.",
      "To opt a file out for good, unless the policy enforces it, list it in this repo's `.stagefreight.yml`:",
      fence(`governance:\n  exclude: [${JSON.stringify(example)}]`, "yaml"),
      `To change it for everyone, propose that to the policy, where this repo is in the ${code(stack)} stack.`,
    ).trimEnd(),
  );
}

/** The text of a satellite's pull request: why it came, its conflicts, each file with its layers, then overruled edits. */
export function pullRequestBody(origin: PullRequestOrigin, plan: ChangePlan, limit: number): string {
  const { policy, isLeaving, layersOf, managed = [], text } = origin;
  const source = link(code(policy.location), policy.url.replace(/\.git$/, ""));
  if (isLeaving) {
    return paragraphs(
      `This ends governance by ${source}. Every file stays, and the effective config moves into \`.stagefreight.yml\`.`,
      text,
    );
  }
  const { files } = plan;
  const conflicts = files.filter(({ path, sides }) => sides || plan.conflicts.includes(path));
  const overruled = files.flatMap(({ path, replaced }) => {
    if (!replaced) return [];
    const shown = mayHoldSecret(replaced) ? "It may hold a secret, so only the diff shows it." : diffBlock(replaced);
    return [`${code(path)}\n\n${details("What was replaced", shown)}`];
  });
  const row = (file: FileChange) => {
    const { path, change, layer, note, sides } = file;
    // A conflict's note is shown in the section on conflicts.
    const notes = [...(note && change !== "conflict" ? [prose(note)] : []), ...resolvedSentences(file, code)];
    const answer = sides?.answer && (sides.answer === "repo" ? "kept this repo's side" : "took the policy's side");
    return [
      code(path),
      [answer ?? CHANGES[change], ...notes.map((each) => `<sub>${each}</sub>`)].join("<br>"),
      (layersOf(path) ?? [layer]).filter(Boolean).map(code).join("<br>"),
    ];
  };

  const saysMore = files.some((file) => !file.sides || resolvedSentences(file).length > 0);
  const top = introduction(origin, plan, source);
  const bottom = paragraphs(
    plan.adoption && managed.length > 0 && managedList(managed),
    text?.trim(),
    howToDecline(origin, files.find(({ path }) => /^[\w./-]+$/.test(path) && layersOf(path))?.path),
    "<sub>Commits that you push to this branch are kept. `.treelay/` records what this repo has received, and needs no review.</sub>",
  ).trimEnd();
  const room = limit - Buffer.byteLength(top + bottom) - ROOM_FOR_CHANGES;
  return fit(
    limit,
    top,
    { blocks: (plan.failures ?? []).map(failureText), omitted: didNotFit("failure", "") },
    conflicts.length > 0 && conflictText(conflicts, conflictsHead(conflicts, plan.conflicts.length), room),
    files.length === 0 && "No managed file needs to change. Only the record of what the repo has received moves on.",
    saysMore && tableSection(["File", "Change", "From"], files.map(row), moreFiles, "### Changes"),
    { head: "### Local edits that the policy overrules", blocks: overruled, omitted: moreFiles },
    bottom,
  );
}
