import { isUtf8 } from "node:buffer";
import { mayHoldSecret } from "../looks-secret.js";
import { memoize } from "../memo.js";
import { baseNameOf } from "../merge/document/format.js";
import { isBinary } from "../merge/text/compare.js";
import { type Entry, entryOf, isRegularFile, textOf } from "../tree.js";
import { type FileKind, fileKindOf, type LeftOutReason, saysGenerated } from "./kinds.js";
import { hasPlaceholder } from "./liquid.js";
import { type NameForm, withNamePlaceholders } from "./names.js";
import { settingIn } from "./settings.js";
import { clusters, diceCoefficient, type Features, mostTypical, normalizeText } from "./similarity.js";

/** A repo to learn from. */
export interface SourceRepo {
  location: string;
  /** As the catalog lists it: with its forge, if that is not the policy's. */
  at: string;
  /** Its files, and those directories that were not listed, with a final `/`. */
  paths: readonly string[];
  /** The content of those that are compared. */
  files: ReadonlyMap<string, Entry>;
}

/** One repo's copy of a file. */
export interface FileCopy {
  repo: SourceRepo;
  entry: Entry;
  /** As written, without line ends. */
  literal: readonly string[];
  /** The same lines, with placeholders for the repo's name. */
  lines: readonly string[];
  features: Features;
}

/** A group of similar copies of a file. The `distant` ones differ more, but can still take its updates. */
export interface Copies {
  versions: readonly FileCopy[];
  distant: readonly FileCopy[];
}

/** Copies with the same content share one buffer, so each text is scanned once. */
const linesIn = memoize((bytes: Buffer): string[] | LeftOutReason => {
  if (isBinary(bytes) || !isUtf8(bytes)) return "not plain text";
  const text = textOf(entryOf(bytes));
  if (hasPlaceholder(text) || text.startsWith("version https://git-lfs.")) return "not plain text";
  if (saysGenerated(text)) return "generated";
  if (mayHoldSecret(text)) return "may hold a secret";
  return text === "" ? [] : text.replace(/\r?\n$/, "").split(/\r?\n/);
});

/** In a file this short, one differing value would outweigh the rest, so setting names count as features too. */
const FEW_LINES = 5;

function featuresOf(path: string, kind: FileKind, lines: readonly string[]): Features {
  // Copies of one text are often wrapped differently.
  const parts = kind === "prose" ? lines.join("\n").split(/[.,:;!?]\s|\n\n|\n(?=\s*[-*#])/) : lines;
  const labels = lines.length > FEW_LINES ? [] : lines.flatMap((line) => settingIn(line, path)?.label ?? []);
  return new Set([...parts.map(normalizeText).filter((part) => /[\p{L}\d*]/u.test(part)), ...labels]);
}

/** How alike two copies must be to count as one file. Files that merge by key or by rule need less in common. */
const THRESHOLDS: Record<FileKind, number> = { manifest: 0.15, data: 0.4, rules: 0.25, prose: 0.55, text: 0.5 };
/** A README is about one repo, though much of it may be boilerplate. */
const README_THRESHOLD = 0.85;

/** The copies of a file in groups that are alike, the largest first, and the repos whose copy cannot be used. */
export function compareCopies(path: string, repos: readonly SourceRepo[], forms: readonly NameForm[]) {
  const kind = fileKindOf(path);
  const refused: Array<{ repo: SourceRepo; reason: LeftOutReason }> = [];
  const usable = repos.flatMap((repo) => {
    const entry = repo.files.get(path);
    const lines = entry && (isRegularFile(entry) ? linesIn(entry.bytes) : "not plain text");
    if (typeof lines === "string") refused.push({ repo, reason: lines });
    return entry && Array.isArray(lines) ? [{ repo, entry, location: repo.location, lines }] : [];
  });
  const general = withNamePlaceholders(usable, forms);
  const versions = usable.map(({ repo, entry, lines: literal }, index): FileCopy => {
    const lines = general[index] ?? [];
    return { repo, entry, literal, lines, features: featuresOf(path, kind, lines) };
  });
  const threshold = baseNameOf(path).startsWith("readme") ? README_THRESHOLD : THRESHOLDS[kind];
  return { versions, groups: clusters(versions, threshold), refused };
}

/** A copy this similar to the most common variant is still that file: it has fallen behind or grown. */
const NEAR = 0.2;
/** The share of a file's copies that must be like others. With fewer, it is a file that each repo writes for itself. */
const ALIKE = 0.6;

/** The variants of a file that at least `enough` repos have: the most common, then any that are unlike it. */
export function variantsOf(
  path: string,
  versions: readonly FileCopy[],
  groups: readonly FileCopy[][],
  enough: number,
): Copies[] {
  const worthy = groups.filter(({ length }) => length >= enough);
  const [main] = worthy;
  if (!main || (main.length <= versions.length / 2 && worthy.flat().length < versions.length * ALIKE)) return [];
  const { features } = mostTypical(main);
  const rest = versions.filter((version) => !main.includes(version));
  const near = fileKindOf(path) === "prose" ? THRESHOLDS.prose : NEAR;
  const distant = rest.filter((version) => diceCoefficient(features, version.features) >= near);
  const others = worthy.slice(1).filter((group) => !group.some((version) => distant.includes(version)));
  return [{ versions: main, distant }, ...others.map((each) => ({ versions: each, distant: [] }))];
}
