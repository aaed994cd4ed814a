import { remember } from "../memo.js";
import { formatOf } from "../merge/document/format.js";
import { type Entry, MODE, type Mode } from "../tree.js";
import type { Copies, FileCopy, SourceRepo } from "./copies.js";
import { fileKindOf } from "./kinds.js";
import { placeholder } from "./liquid.js";
import { nameFor, PLAIN_VALUE, settingIn } from "./settings.js";
import { withSharedKeys } from "./shared-keys.js";
import { counterparts, withSharedLines, withSharedRules } from "./shared-lines.js";
import { documentFrequencies, frequencies, mostCommon, mostTypical, normalizeText } from "./similarity.js";
import { type Counterpart, type Variables, variableValues } from "./variables.js";

/** A file of the template. */
export interface DraftFile {
  path: string;
  /** With placeholders. */
  text: string;
  mode: Mode;
  /** The repos that get it. */
  holders: readonly SourceRepo[];
}

const joinLines = (lines: readonly string[]) => lines.map((line) => `${line}\n`).join("");

/** Features that capture content and order: each line, and each pair of neighbouring lines. */
function linesAndOrder(lines: readonly string[]): Set<string> {
  const content = lines.map(normalizeText).filter(Boolean);
  return new Set([...content, ...content.map((line, index) => `${content[index - 1]}\n${line}`)]);
}

function sharedPart(path: string, versions: readonly FileCopy[]): readonly string[] | undefined {
  // By whole lines, since later changes merge by lines: of texts that say the same, the most common wrapping wins.
  const { lines } = mostTypical(versions.map(({ lines }) => ({ lines, features: linesAndOrder(lines) })));
  const copies = versions.map((version) => version.lines);
  const [kind, format] = [fileKindOf(path), formatOf(path)];
  if (kind === "rules") return withSharedRules(lines, copies, path);
  if (!format) return withSharedLines(lines, copies, path);
  const text = withSharedKeys(path, format, joinLines(lines), copies.map(joinLines), kind === "manifest");
  // A file such as a Helm template is YAML in name only.
  if (text === undefined) return kind === "manifest" ? undefined : withSharedLines(lines, copies, path);
  return text.split("\n").slice(0, -1);
}

/** The share of a text's lines that most copies must agree on. With less, it would be one repo's file. */
const AGREED = 0.6;

/**
 * Drafts a template file from its copies. The lines or keys that most copies share stay, a value that differs becomes a
 * variable, and a version takes its most common spelling:
 *
 *   api              web              cli              template
 *   name: api        name: web        name: cli        name: {{ facts.slug }}
 *   port: 8080       port: 3000       port: 9000       port: {{ port }}
 *   uses: build@v4   uses: build@v4   uses: build@v3   uses: build@v4
 *   debug: true
 *
 * `undefined` if the copies share too little. The `distant` copies give values but no lines.
 */
export function draftFile(path: string, { versions, distant }: Copies, variables: Variables): DraftFile | undefined {
  const shared = sharedPart(path, versions);
  if (!shared) return undefined;
  const holders = [...versions, ...distant];
  const alignments = new Map<string, number[]>();
  const aligned = holders.map((version) => ({
    version,
    at: remember(alignments, joinLines(version.lines), () => counterparts(shared, version.lines, path)),
  }));
  const analysed = shared.map((line, index) => {
    const others = aligned.flatMap(({ version: { repo, lines, literal }, at }): Counterpart[] => {
      const lineIndex = at[index] ?? -1;
      return lineIndex < 0 ? [] : [{ repo, line: lines[lineIndex] ?? "", literal: literal[lineIndex] ?? "" }];
    });
    const setting = others.every((other) => other.line === line) ? undefined : settingIn(line, path);
    const name = setting ? nameFor(setting, shared, index, path) : "";
    const values = setting && variableValues(path, name, setting, others, holders.length);
    return { line, others, setting, name, values };
  });
  if (!isSharedEnough(path, analysed, versions)) return undefined;

  const lines = analysed.map(({ line, others, setting, name, values }) => {
    if (!setting || !values) return commonSpelling(line, others, path);
    return setting.before + placeholder(variables.use(name, path, values)) + setting.after;
  });
  const isMost = (test: (entry: Entry) => boolean) =>
    versions.filter(({ entry }) => test(entry)).length > versions.length / 2;
  return {
    path,
    text: joinLines(lines).replaceAll("\n", isMost(({ bytes }) => bytes.includes("\r\n")) ? "\r\n" : "\n"),
    mode: isMost(({ mode }) => mode === MODE.executable) ? MODE.executable : MODE.file,
    holders: holders.map(({ repo }) => repo),
  };
}

function isSharedEnough(
  path: string,
  lines: ReadonlyArray<{ line: string; others: Counterpart[] }>,
  versions: readonly FileCopy[],
) {
  const text = joinLines(lines.map(({ line }) => line));
  if (versions.every((version) => joinLines(version.lines) === text)) return true;
  const content = lines.filter(({ line }) => /^\s*[^\s#]/.test(line));
  const counts = documentFrequencies(versions.map((version) => version.lines.map(normalizeText)));
  const agreed = content.filter(
    ({ line, others }) => Math.max(others.length, counts.get(normalizeText(line)) ?? 0) > versions.length / 2,
  );
  // Long prose is wrapped in many ways, and was already compared by sentence when its copies were grouped.
  const mayDiffer = fileKindOf(path) === "prose" && content.length > 5;
  return content.length > 0 && (mayDiffer || agreed.length >= content.length * AGREED);
}

const BY_NUMBER = new Intl.Collator("en", { numeric: true });

/** The line with the value or version that most repos have, and of equally common ones the highest. */
function commonSpelling(line: string, others: readonly Counterpart[], path: string): string {
  if (line.trim() === "" || others.every((other) => other.line === line)) return line;
  const [, indent = "", comma = ""] = /^(\s*).*?(,?)$/s.exec(line) ?? [];
  const spellings = [...frequencies(others.map((other) => other.line))];
  const { value: usual, count } = mostCommon(others.map((other) => normalizeText(other.line)));
  const [rival = line] = spellings.find(([each]) => normalizeText(each) === usual) ?? [];
  const isPlain = (each: string) => PLAIN_VALUE.test(settingIn(each, path)?.value ?? "");
  const preferred = count > others.length / 2 && isPlain(line) && isPlain(rival) ? usual : normalizeText(line);
  const numbers = (text: string) => text.replace(/[\da-f]{40,}|[^\d.]/g, "");
  const [[chosen] = [line]] = spellings
    .filter(([each]) => normalizeText(each) === preferred)
    .sort(([a, ofA], [b, ofB]) => ofB - ofA || BY_NUMBER.compare(numbers(b), numbers(a)));
  return chosen === line ? line : indent + chosen.trim().replace(/,$/, "") + comma;
}
