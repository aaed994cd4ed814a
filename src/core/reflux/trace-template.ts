import { orNothing } from "../errors.js";
import { HIDDEN_BRACE, hideForeign } from "../layers/render/sandbox.js";

/** A stretch of a template's source. `raw` is text inside `{% raw %}`. */
export interface Fragment {
  kind: "text" | "raw" | "tag";
  source: string;
  /** How many conditions it stands in. */
  depth: number;
}

/** The range of the output that a fragment produced. A fragment in a branch that did not run has no range. */
export interface OutputRun {
  fragment: Fragment;
  start: number;
  end: number;
}

export interface Trace {
  fragments: readonly Fragment[];
  runs: readonly OutputRun[];
}

const TAG = /\{\{[\s\S]*?\}\}|\{%-?\s*(\w*)[\s\S]*?%\}/g;
const CONDITIONS = ["if", "unless", "case"];
/** What such a block gives cannot be traced to one place in it, so the whole of it counts as one tag. */
const OPAQUE = ["for", "tablerow", "capture", "comment"];

/** Alternating text and tags, starting and ending with text. A tag includes the white space that it trims. */
function splitTemplate(source: string): Fragment[] {
  const fragments: Fragment[] = [];
  let [done, depth] = [0, 0];
  let kind: Fragment["kind"] = "text";
  let block: { name: string; start: number; open: number } | undefined;
  const addTag = (from: number, to: number) => {
    const start = source[from + 2] === "-" ? done + source.slice(done, from).trimEnd().length : from;
    const end = source[to - 3] === "-" ? source.length - source.slice(to).trimStart().length : to;
    fragments.push({ kind, source: source.slice(done, start), depth });
    fragments.push({ kind: "tag", source: source.slice(start, end), depth });
    done = end;
  };
  for (const { 0: tag, 1: name = "", index } of hideForeign(source).matchAll(TAG)) {
    if (kind === "raw" && name !== "endraw") continue;
    if (!block && OPAQUE.includes(name)) block = { name, start: index, open: 0 };
    if (block) {
      block.open += name === block.name ? 1 : name === `end${block.name}` ? -1 : 0;
      if (block.open > 0) continue;
    }
    addTag(block?.start ?? index, index + tag.length);
    block = undefined;
    kind = name === "raw" ? "raw" : "text";
    if (CONDITIONS.includes(name.replace(/^end/, ""))) depth += name.startsWith("end") ? -1 : 1;
  }
  return [...fragments, { kind, source: source.slice(done), depth }];
}

/** Private-use characters, which no template holds. */
const MARK = /\uF8F0(\d+)\uF8F1/;

/**
 * Finds which fragment of `source` produced each part of `output`, by rendering it again with a mark before each
 * fragment:
 *
 *   source  image: {{ name }}:1.0
 *   output  image: api:1.0
 *   runs    text 0-7, tag 7-10, text 10-14
 *
 * If the marks change the output, the whole file counts as one tag.
 */
export function traceTemplate(source: string, output: string, render: (source: string) => string): Trace {
  const fragments = splitTemplate(source);
  const marked = orNothing(() =>
    render(fragments.map((fragment, index) => `\uF8F0${index}\uF8F1${fragment.source}`).join("")),
  );
  const [, ...parts] = marked?.split(MARK) ?? [];
  const runs: OutputRun[] = [];
  let text = "";
  for (let index = 0; index < parts.length; index += 2) {
    const start = text.length;
    text += parts[index + 1];
    runs.push({ fragment: fragments[Number(parts[index])] as Fragment, start, end: text.length });
  }
  return runs.length > 0 && text === output ? { fragments, runs } : wholeAs("tag", source, output);
}

/** A file as one fragment. */
export function wholeAs(kind: Fragment["kind"], source: string, output: string): Trace {
  const fragment = { kind, source, depth: 0 };
  return { fragments: [fragment], runs: [{ fragment, start: 0, end: output.length }] };
}

const BRACES = /\{\{.*?\}\}|\{%.*?%\}|\{[{%]/g;

/** Text that renders as itself. */
function escapeLiquid(text: string): string {
  const protect = (braces: string) =>
    braces.includes("endraw") ? braces.replaceAll("{", '{{ "{" }}') : `{% raw %}${braces}{% endraw %}`;
  return hideForeign(text).replace(BRACES, protect).replaceAll(HIDDEN_BRACE, "{");
}

/** The source of these fragments, in which no text can fuse with a tag or be trimmed by one. */
export function joinFragments(fragments: ReadonlyArray<Pick<Fragment, "kind" | "source">>): string {
  const merged: Array<Pick<Fragment, "kind" | "source">> = [];
  for (const { kind, source } of fragments) {
    const last = merged.at(-1);
    if (last?.kind === kind && kind !== "tag") last.source += source;
    else merged.push({ kind, source });
  }
  const write = ({ kind, source }: (typeof merged)[number], index: number) => {
    if (kind !== "text") return source;
    const [before = "", after = ""] = [merged[index - 1]?.source, merged[index + 1]?.source];
    let text = escapeLiquid(source);
    if (/^\s/.test(text) && /-[%}]\}\s*$/.test(before)) text = `{{ "" }}${text}`;
    if (/\s$/.test(text) && /^\s*\{[{%]-/.test(after)) text += '{{ "" }}';
    const fuses = (text.endsWith("$") && after.startsWith("{{")) || (text.endsWith("{") && after.startsWith("{"));
    return fuses ? `${text.slice(0, -1)}{{ "${text.at(-1)}" }}` : text;
  };
  return merged.map(write).join("");
}
