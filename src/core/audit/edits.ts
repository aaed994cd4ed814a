import { isSecretFile, mayHoldSecret, WITHHELD_HUNK, withoutSecrets } from "../looks-secret.js";
import { once } from "../memo.js";
import { isOpaque } from "../merge/text/compare.js";
import { diffLines, splitLines } from "../merge/text/diff.js";
import { printExcerpts, unifiedDiff } from "../merge/text/unified.js";
import { withKeysOf } from "../reflux/keys.js";
import { type Entry, MODE } from "../tree.js";
import type { ManagedVersion } from "./managed-version.js";

/** One edit that one repo made to a file. */
export interface AuditedEdit {
  key?: string;
  /** Equal for equal edits, once the repos' own names are taken out. */
  identity: string;
  /** Lazy, because it parses the file again and only one edit of each deviation is shown. */
  diff(): string;
  /** It is not shown, as it may hold a secret. */
  isSecret: boolean;
}

const CONTEXT = 2;
const MOST_CHARACTERS = 12_000;

const text = (entry: Entry | undefined) => entry?.bytes.toString() ?? "";
const isText = (entry: Entry | undefined) => !entry || (entry.mode !== MODE.submodule && !isOpaque(entry.bytes));

/** Without the hunks that may hold a secret, and cut to what a person would read. */
function presentable(diff: string): string {
  const shown = withoutSecrets(diff);
  if (shown.length <= MOST_CHARACTERS) return shown;
  return `${shown.slice(0, MOST_CHARACTERS).replace(/\n?[^\n]*$/, "")}\n@@ the rest is left out @@\n`;
}

function modeChange(before: Entry | undefined, after: Entry | undefined): string {
  return before && after && before.mode !== after.mode ? `@@ mode @@\n-${before.mode}\n+${after.mode}\n` : "";
}

/** From the template's file to the repo's. Either may be absent. */
export function fileDiff(path: string, before: Entry | undefined, after: Entry | undefined): string {
  const mode = modeChange(before, after);
  if (before?.id === after?.id) return mode;
  if (!isText(before) || !isText(after)) return `${mode}@@ binary or very large @@\n`;
  const texts = [text(before), text(after)] as const;
  return mode + (isSecretFile(path, ...texts) ? WITHHELD_HUNK : presentable(unifiedDiff(...texts)));
}

/** `key` names the list that the lines belong to, whose indentation and commas then mean nothing. */
function hunkEdits(path: string, before: Entry, after: Entry, key?: string): AuditedEdit[] {
  const [old, fresh] = [splitLines(text(before)), splitLines(text(after))];
  const tidy = (line: string) => (key === undefined ? line.trimEnd() : line.trim().replace(/,$/, ""));
  const isHidden = isSecretFile(path, text(before), text(after));
  const hunks = diffLines(old, fresh);
  return hunks.flatMap((hunk, index) => {
    const [gone, added] = [old.slice(hunk.from, hunk.to).map(tidy), fresh.slice(hunk.start, hunk.end).map(tidy)];
    // An item at the end of a JSON list puts a comma on the line before it.
    while (key !== undefined && gone.length > 0 && gone[0] === added[0]) for (const side of [gone, added]) side.shift();
    if (gone.length + added.length === 0) return [];
    const identity = [key, ...gone.map((line) => `-${line}`), ...added.map((line) => `+${line}`)].join("\n");
    const from = Math.max(hunk.from - CONTEXT, hunks[index - 1]?.to ?? 0);
    const to = Math.min(hunk.to + CONTEXT, hunks[index + 1]?.from ?? old.length);
    const diff = () =>
      isHidden ? WITHHELD_HUNK : presentable(printExcerpts(old, fresh, [{ from, to, changes: [hunk] }]));
    return { key, identity, diff, isSecret: isHidden || mayHoldSecret(identity) };
  });
}

/** By key where the file has keys, and by hunk in other files and within a list. `version` is absent if it was deleted. */
export function editsOf(path: string, base: Entry, version: ManagedVersion | undefined): AuditedEdit[] {
  const whole = (identity: string, diff: () => string): AuditedEdit => ({ identity, diff, isSecret: false });
  if (!version) return [whole("deleted", () => "@@ the file is deleted @@\n")];
  const { entry, changes } = version;
  const mode = modeChange(base, entry);
  const ofMode = mode ? [whole(mode, () => mode)] : [];
  if (entry.id === base.id) return ofMode;
  if (!isText(base) || !isText(entry)) return [whole(entry.id, () => fileDiff(path, base, entry))];
  if (!changes?.length) return [...ofMode, ...hunkEdits(path, base, entry)];

  const isHidden = isSecretFile(path, text(base), text(entry));
  const byKey = changes.flatMap(({ pointer: key, before, after }): AuditedEdit[] => {
    const alone = once(() => withKeysOf(path, base, entry, [key], entry.mode));
    const list = before?.startsWith("[") && after?.startsWith("[") ? alone() : undefined;
    const inList = list ? hunkEdits(path, base, list, key) : [];
    if (inList.length > 0) return inList;
    const identity = `${key}: ${after ?? ""}`;
    const isSecret = isHidden || mayHoldSecret(identity);
    const bare = `@@ ${JSON.stringify(key)} @@\n${before ? `-${before}\n` : ""}${after ? `+${after}\n` : ""}`;
    const diff = () => (isSecret ? WITHHELD_HUNK : (alone() && fileDiff(path, base, alone())) || presentable(bare));
    return [{ key, identity, diff, isSecret }];
  });
  return [...ofMode, ...byKey];
}
