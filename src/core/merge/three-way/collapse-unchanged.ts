import type { Syntax } from "../document/model.js";
import { splitLines } from "../text/diff.js";
import { mapSides, type Region, type Sides, takeSide } from "../text/lines.js";

/** A smaller file is parsed whole in less time than it takes to start. */
const MIN_FILE = 100_000;
const MIN_LINES = 16;
const MIN_ENTRIES = 2;

/** Anchors and multi-line strings tie distant lines together. */
const TIES = { json: /^\s*\/\*|,\s*\/\*/m, yaml: /[:-] &\S/, toml: /"""|'''/ };
const NAMING = '"?(?:name|id|key|repo|uses|kind|metadata)"?(?::| =)';
/** Keys that tell list items apart, and lines that end a document, are never collapsed. */
const IN_VIEW = new RegExp(String.raw`${NAMING}|---|\.\.\.`, "y");
/** A line that gives any other key one word, number or string. */
const PLAIN_VALUE = new RegExp(
  String.raw`^([ \t]*(?!${NAMING})"?[\w@./-]+"?(?::| =) )(?:"[^"\n]*"|[\w^~][^\s,]*)(?=,?$)`,
  "gm",
);
const PLACEHOLDER = /^.*\uE000(\d+)\n/gm;

interface Collapsed {
  regions: Region[];
  /** Puts the entries back, or gives nothing if the merge has moved one of their places. */
  expand(merged: Region[]): Region[] | undefined;
}

/**
 * Nearly all of a lockfile is entries that neither side touched. This puts a comment in place of each run of them, so
 * that only the rest has to be parsed and compared. It goes by indentation, so the caller must check the result.
 *
 *   entries     a: 1, b: 2, …, y: 25, z: 26      only `z` differs between the sides
 *   collapsed   # placeholder, y: 25, z: 26
 */
export function collapseUnchanged(compared: readonly Region[], syntax: Syntax): Collapsed | undefined {
  // JSON5 strings may span lines, and JSON5 files are short.
  if (syntax === "json5") return undefined;
  const regions = withValuesSettled(compared);
  const shared = regions.filter((region) => typeof region === "string");
  const size = shared.reduce((sum, text) => sum + text.length, 0);
  const texts = regions.flatMap((region) => (typeof region === "string" ? [region] : Object.values(region)));
  if (size < MIN_FILE || texts.some((text) => text.includes("\uE000") || TIES[syntax].test(text))) return undefined;

  const runs: Array<{ text: string; mark: string; next: string }> = [];
  const collapseStretch = (text: string) => {
    const lines = splitLines(text);
    // In TOML a run goes from one `[[table]]` to the last with the same header.
    const lastOf = new Map(
      syntax === "toml" ? lines.flatMap((line, at) => (line.startsWith("[[") ? [[line, at]] : [])) : [],
    );
    const searched = new Map<string, number>();
    let collapsed = "";
    for (let start = 0; start < lines.length; start++) {
      const end =
        syntax === "toml"
          ? endIfLong(start, lastOf.get(lines[start] as string) ?? start, MIN_ENTRIES)
          : siblingsEnd(lines, start, syntax, searched);
      const next = lines[end] as string;
      if (end > start) {
        const mark = `${next.slice(0, indentOf(next))}${syntax === "json" ? "//" : "#"} \uE000${runs.length}\n`;
        runs.push({ text: lines.slice(start, end).join(""), mark, next });
        collapsed += mark;
      }
      collapsed += next;
      start = end;
    }
    return collapsed;
  };

  const isIntact = (text: string) => {
    const marks = [...text.matchAll(PLACEHOLDER)];
    return (
      marks.length === runs.length &&
      runs.every(({ mark, next }, index) => text.startsWith(mark + next.replace(/,?\n/, ""), marks[index]?.index))
    );
  };
  const restore = (text: string) => text.replace(PLACEHOLDER, (_, index: string) => runs[Number(index)]?.text ?? "");
  const shorter = regions.map((region) => (typeof region === "string" ? collapseStretch(region) : region));
  if (runs.length === 0) return undefined;
  return {
    regions: shorter,
    expand: (merged) =>
      isIntact(takeSide(merged, "repo")) && isIntact(takeSide(merged, "template"))
        ? merged.map((region) => (typeof region === "string" ? restore(region) : mapSides(region, restore)))
        : undefined,
  };
}

/**
 * Takes one side's new values for old keys as shared text, so that they collapse too. Nothing can clash with them, unless
 * a side rewrote other lines, which may have given the keys around them another meaning.
 */
function withValuesSettled(compared: readonly Region[]): readonly Region[] {
  const addsOrRemoves = (region: Region = "") => typeof region !== "string" && Object.values(region).includes("");
  const regions: Region[] = [];
  for (const [index, region] of compared.entries()) {
    const text = typeof region === "string" ? region : newValuesIn(region);
    if (text === undefined && !addsOrRemoves(region)) return compared;
    // Where entries start alike, the diff may show the first lines of a removed one as those of its neighbour.
    const isInDoubt = addsOrRemoves(compared[index - 2]) || addsOrRemoves(compared[index + 2]);
    if (text === undefined || isInDoubt) regions.push(region);
    else regions.push(typeof regions.at(-1) === "string" ? regions.pop() + text : text);
  }
  return regions;
}

function newValuesIn({ base, repo, template }: Sides<string>): string | undefined {
  const later = repo === base ? template : template === base || template === repo ? repo : undefined;
  return later?.replace(PLAIN_VALUE, "$1") === base.replace(PLAIN_VALUE, "$1") ? later : undefined;
}

function indentOf(line: string): number {
  let indent = 0;
  while (line[indent] === " " || line[indent] === "\t") indent++;
  return indent;
}

const endIfLong = (start: number, end: number, entries: number) =>
  end - start >= MIN_LINES && entries >= MIN_ENTRIES ? end : start;

/** Where the last sibling of the entry at `start` begins. `searched` has how far each level was searched before. */
function siblingsEnd(lines: readonly string[], start: number, syntax: Syntax, searched: Map<string, number>): number {
  const first = lines[start] as string;
  const indent = indentOf(first);
  const isDash = first[indent] === "-";
  const level = first.slice(0, indent + Number(isDash));
  if ("\n#/]}".includes(first[indent] as string) || start < (searched.get(level) ?? 0)) return start;
  let [end, entries, at] = [start, 0, start];
  for (; at < lines.length; at++) {
    const line = lines[at] as string;
    const depth = indentOf(line);
    const opening = line[depth] as string;
    if (depth > indent || "\n#".includes(opening)) continue;
    if (depth < indent || (isDash && opening !== "-")) break;
    const isSibling =
      syntax === "json" ? lines[at - 1]?.endsWith(",\n") && !"]}/".includes(opening) : isDash || opening !== "-";
    if (isSibling && at > start) [end, entries] = [at, entries + 1];
    IN_VIEW.lastIndex = depth;
    if (IN_VIEW.test(line)) break;
  }
  searched.set(level, at);
  return endIfLong(start, end, entries);
}
