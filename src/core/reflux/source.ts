import { isUtf8 } from "node:buffer";
import { attempt, ReconcileError } from "../errors.js";
import { fileIn } from "../layer-directory.js";
import { type Contribution, sinceLastWhole } from "../layers/compose/compose.js";
import { suffixOf } from "../layers/compose/steps.js";
import { isText } from "../layers/compose/strategies.js";
import type { GraphLayer } from "../layers/graph/graph.js";
import { compileTemplate, hasLiquid } from "../layers/render/render.js";
import type { Values } from "../layers/variables/variables.js";
import { splitLines } from "../merge/text/diff.js";
import { type Entry, entryAt, entryOf, type Writes } from "../tree.js";
import { secretRefusal } from "./edits.js";
import { templatize } from "./known-values.js";
import type { PlaceholderOffer } from "./report.js";
import { retemplate } from "./retemplate.js";
import { traceTemplate, wholeAs } from "./trace-template.js";

export interface LayerEditOptions {
  /** One repo's text may replace a placeholder. */
  literal?: boolean;
  /** Called for each variable's value found in a new line. Returns whether to replace it with a placeholder. */
  accept?(offer: PlaceholderOffer): boolean;
}

/** An edit of one output path, and the layer that is to take it. */
export interface LayerEdit extends LayerEditOptions {
  path: string;
  layer: GraphLayer;
  values: Values;
  /** What the template gives there now. */
  current: Entry | undefined;
  holdsSecret: boolean;
}

export const isUtf8Text = (entry: Entry) => isText(entry) && isUtf8(entry.bytes);
export const sourceEntry = ({ layer, source }: Contribution) => entryAt(layer.dir.tree, source) as Entry;

/** A line without what a deep merge may change about it. */
export const normalizeLine = (line: string) => line.trim().replace(/,$/, "");
const normalizedLines = (entry: Entry | undefined) => splitLines(entry?.bytes.toString() ?? "").map(normalizeLine);

function renderer({ dir }: GraphLayer, path: string, { scope }: Values) {
  return (source: string) => compileTemplate(source, { file: fileIn(dir, path) }, { dir, path })(scope);
}

/** The normalized output lines that may differ between repos. */
export interface Varying {
  /** Lines that hold a variable's value. */
  valued: Set<string>;
  /** Lines inside a condition. */
  conditional: Set<string>;
  /** Lines next to a tag that gave nothing here. Another repo may have more lines above them. */
  borders: Set<string>;
  /** Lines that another repo may get from a loop, or from a branch that did not run here. */
  unseen: Set<string>;
}

export const varies = ({ valued, conditional, borders }: Varying) => valued.size + conditional.size + borders.size > 0;

export function varyingLines(contributions: readonly Contribution[], values: Values): Varying {
  const lines: Varying = { valued: new Set(), conditional: new Set(), borders: new Set(), unseen: new Set() };
  for (const [index, contribution] of contributions.entries()) {
    const { layer, source, rendered, content, entry, chosenBy } = contribution;
    const template = rendered ? sourceEntry(contribution).bytes.toString() : "";
    if (!entry || !hasLiquid(template)) continue;
    if (chosenBy === "sidecar" || !content || contribution.strategy === "patch") {
      const inherited = new Set(normalizedLines(contributions[index - 1]?.entry));
      const written = new Set(splitLines(template).map((line) => normalizeLine(line).replace(/^\+\s*/, "")));
      for (const line of normalizedLines(entry)) if (!inherited.has(line) && !written.has(line)) lines.valued.add(line);
      continue;
    }
    const output = content.bytes.toString();
    const { fragments, runs } = traceTemplate(template, output, renderer(layer, source, values));
    const shown = new Set(runs.map(({ fragment }) => fragment));
    for (const fragment of fragments.filter((each) => each.kind === "tag" || !shown.has(each))) {
      for (const line of splitLines(fragment.source.replace(/\{%.*?%\}/g, ""))) lines.unseen.add(normalizeLine(line));
    }
    for (const { fragment, start, end } of runs) {
      if (fragment.kind !== "tag" && (start === end || fragment.depth === 0)) continue;
      const from = output.slice(0, start).lastIndexOf("\n") + 1;
      const whole = output.slice(from, output.indexOf("\n", Math.max(start, end - 1)) + 1 || undefined);
      if (start === end) lines.borders.add(normalizeLine(whole));
      const normalized = start === end ? [] : splitLines(whole).map(normalizeLine).filter(Boolean);
      for (const normal of normalized) lines[fragment.kind === "tag" ? "valued" : "conditional"].add(normal);
    }
  }
  return lines;
}

/** Refuses an edit that puts one repo's text where `what` stood, unless that was asked for and is no secret. */
function refuseHardCoding({ path, literal }: LayerEdit, what: string, isSecret: boolean): void {
  if (isSecret) throw secretRefusal(path);
  if (literal) return;
  throw new ReconcileError("refused", {
    file: path,
    message: `The edit would replace ${what} with this repo's text, for every repo.`,
    hint: "Change the variable's value, leave that hunk out with promote --patch, or pass --literal if you mean it.",
  });
}

/** As `refuseHardCoding`, for a line of output that Liquid produced, if there is one. */
export function refuseVaryingLine(edit: LayerEdit, line: string | undefined): void {
  if (line !== undefined) refuseHardCoding(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
}

/** Refuses to override a line that `steps` made from a variable. Gives all the lines that differ between repos. */
export function checkOverride(edit: LayerEdit, steps: readonly Contribution[], before: Entry, after: Entry): Varying {
  const varying = varyingLines(sinceLastWhole(steps), edit.values);
  const { valued, conditional } = varying;
  const kept = new Set(normalizedLines(after));
  const overridden = normalizedLines(before).filter((line) => !kept.has(line));
  refuseVaryingLine(
    edit,
    overridden.find((line) => valued.has(line) || conditional.has(line)),
  );
  return varying;
}

/** A file of the layer, and what it gives once rendered. A new one has neither `entry` nor `content`. */
interface LayerFile {
  name: string;
  isRendered: boolean;
  entry?: Entry;
  content?: Entry;
}

/** The sidecar of `step`, rendered if its name has the template suffix. */
export function sidecarFile({ layer, values }: LayerEdit, step: Contribution): Required<LayerFile> {
  const [name, entry] = [step.source, sourceEntry(step)];
  const isRendered = name.endsWith(suffixOf(layer));
  const content = isRendered ? entryOf(renderer(layer, name, values)(entry.bytes.toString())) : entry;
  return { name, isRendered, entry, content };
}

/** The writes that make `file` render to `content`, with its Liquid kept. `undefined` if that is impossible. */
export function writeSource(edit: LayerEdit, file: LayerFile, content: Entry): Writes | undefined {
  const { layer, values, path } = edit;
  const { name, isRendered } = file;
  if (!isUtf8Text(content) || (file.entry && !isUtf8Text(file.entry))) {
    const isSuffixed = isRendered && name.endsWith(suffixOf(layer));
    const plain = isSuffixed ? name.slice(0, -suffixOf(layer).length) : name;
    if (isRendered && hasLiquid(file.entry?.bytes.toString() ?? ""))
      refuseHardCoding(edit, "a template", edit.holdsSecret);
    return new Map([[name, undefined]] as [string, Entry | undefined][]).set(plain, content);
  }
  const [source = "", before = "", after = ""] = [file.entry, file.content, content].map((each) =>
    each?.bytes.toString(),
  );
  const render = renderer(layer, name, values);
  const traced = isRendered ? traceTemplate(source, before, render) : wholeAs("text", source, before);

  // A sidecar quotes inherited lines, which are not the repo's to change.
  const inherited = new Set(normalizedLines(edit.current));
  let gainsPlaceholder = false;
  const accept = (offer: Omit<PlaceholderOffer, "path">) => {
    if ([offer.line, offer.line.slice(1)].some((line) => inherited.has(normalizeLine(line)))) return false;
    const isAccepted = edit.accept?.({ ...offer, path }) ?? false;
    gainsPlaceholder ||= isAccepted;
    return isAccepted;
  };
  const edited = retemplate(traced, { before, after }, (segments) => templatize(segments, values, accept));
  if (!isRendered && !gainsPlaceholder) return new Map([[name, content]]);

  for (const tag of edited.lost) {
    const isPlain = /^\{\{-?\s*([\w.]+)\s*-?\}\}$/.exec(tag)?.[1]?.split(".")[0];
    const isSafe = isPlain !== undefined && values.scope[isPlain] !== undefined && !values.secrets.has(isPlain);
    refuseHardCoding(edit, `${tag.split("\n")[0]} in ${fileIn(layer.dir, name)}`, edit.holdsSecret && !isSafe);
  }
  if (attempt(() => render(edited.source)) !== after) return undefined;
  const writes: Writes = new Map([[name, undefined]]);
  return writes.set(isRendered ? name : name + suffixOf(layer), entryOf(edited.source, content.mode));
}
