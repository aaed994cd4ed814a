import { formatOf } from "../merge/document/format.js";
import { type Entry, MODE, type Mode } from "../tree.js";
import { kindOf } from "./kinds.js";
import { placeholder } from "./liquid.js";
import { isFreeText, isToolchain, isVersion, nameFor, type Setting, settingIn } from "./settings.js";
import { withSharedKeys } from "./shared-keys.js";
import { counterparts, withSharedLines, withSharedRules } from "./shared-lines.js";
import { blurred, mostCommon, mostTypical } from "./similarity.js";
import type { Variables } from "./variables.js";
import type { SourceRepo, Version } from "./versions.js";

/** A file of the template. */
export interface DraftFile {
  path: string;
  /** With placeholders. */
  text: string;
  mode: Mode;
  /** The repos that get it. */
  holders: readonly SourceRepo[];
}

/** One repo's line for a line of the template. */
interface Counterpart {
  repo: SourceRepo;
  line: string;
  literal: string;
}

const textOf = (lines: readonly string[]) => lines.map((line) => `${line}\n`).join("");

function sharedPart(path: string, versions: readonly Version[]): readonly string[] | undefined {
  const { lines } = mostTypical(versions);
  const copies = versions.map((version) => version.lines);
  const [kind, format] = [kindOf(path), formatOf(path)];
  if (kind === "rules") return withSharedRules(lines, copies, path);
  if (!format) return withSharedLines(lines, copies, path);
  const text = withSharedKeys(path, format, textOf(lines), copies.map(textOf), kind === "manifest");
  // A file such as a Helm template is YAML in name only.
  if (text === undefined) return kind === "manifest" ? undefined : withSharedLines(lines, copies, path);
  return text.split("\n").slice(0, -1);
}

/** What the copies of one file have in common, with variables where they differ in a value. */
export function draftFile(path: string, versions: readonly Version[], variables: Variables): DraftFile | undefined {
  const shared = sharedPart(path, versions);
  if (
    !shared ||
    (!shared.some((line) => /^\s*[^\s#]/.test(line)) && shared.length < mostTypical(versions).lines.length)
  ) {
    return undefined;
  }
  const aligned = versions.map((version) => ({ version, at: counterparts(shared, version.lines, path) }));
  const lines = shared.map((line, index) => {
    const others = aligned.flatMap(({ version: { repo, lines, literal }, at }): Counterpart[] => {
      const place = at[index] ?? -1;
      return place < 0 ? [] : [{ repo, line: lines[place] ?? "", literal: literal[place] ?? "" }];
    });
    const setting = others.every((other) => other.line === line) ? undefined : settingIn(line, path);
    if (!setting) return commonSpelling(line, others);
    const name = nameFor(setting, shared, index, path);
    const values = variableValues(path, name, setting, others);
    if (!values) return commonSpelling(line, others);
    return (
      setting.before + placeholder(variables.use(name, path, values, values.size < versions.length)) + setting.after
    );
  });
  const isMost = (test: (entry: Entry) => boolean) =>
    versions.filter(({ entry }) => test(entry)).length > versions.length / 2;
  return {
    path,
    text: textOf(lines).replaceAll("\n", isMost(({ bytes }) => bytes.includes("\r\n")) ? "\r\n" : "\n"),
    mode: isMost(({ mode }) => mode === MODE.executable) ? MODE.executable : MODE.file,
    holders: versions.map(({ repo }) => repo),
  };
}

/** The line with the version that most repos have, and of equally common ones the highest. */
function commonSpelling(line: string, others: readonly Counterpart[]): string {
  const [, indent = "", comma = ""] = /^(\s*).*?(,?)$/s.exec(line) ?? [];
  const spellings = others
    .filter((other) => other.line !== line && blurred(other.line) === blurred(line))
    .map((other) => indent + other.line.trim().replace(/,$/, "") + comma);
  if (spellings.length === 0 || line.trim() === "") return line;
  const numbers = (text: string) => text.replace(/[\da-f]{40,}|[^\d.]/g, "");
  const all = [...others.filter((other) => other.line === line).map(() => line), ...spellings];
  return mostCommon(all.sort((a, b) => numbers(b).localeCompare(numbers(a), "en", { numeric: true }))).value ?? line;
}

/** With fewer repos apart than this, their value is an edit of their own. */
const SHARE_APART = 0.15;

/** Each repo's value, if this setting is worth a variable. */
function variableValues(path: string, name: string, own: Setting, others: readonly Counterpart[]) {
  const isComment = kindOf(path) !== "prose" && /^\s*(#|\/\/|\*\s+\w)/.test(own.before);
  if (isComment || isFreeText(own)) return undefined;
  if (!isToolchain(name) && (kindOf(path) === "manifest" || isVersion(own.value))) return undefined;
  const quoteOf = ({ before }: Setting) => /["']$/.exec(before)?.[0];
  const found = others.flatMap(({ repo, line, literal }) => {
    const [general, setting] = [settingIn(line, path), settingIn(literal, path)];
    if (!general || setting?.label !== own.label) return [];
    // Between other quotes, only a plain word means the same. Braces could be read as Liquid.
    const fits = quoteOf(setting) === quoteOf(own) || /^[\w./-]+$/.test(setting.value);
    const isWhole = /^([^[|>&*#{}][^{}]*|\[[^{}]*\])(?<!\\)$/.test(setting.value);
    return fits && isWhole ? [{ repo, general: general.value, value: setting.value }] : [];
  });
  const apart = found.length - mostCommon(found.map(({ general }) => general.replace(/["'\s]/g, ""))).count;
  if (found.length < others.length * 0.75 || apart < found.length * SHARE_APART || apart === 0) return undefined;
  return new Map(found.map(({ repo, value }) => [repo, value]));
}
