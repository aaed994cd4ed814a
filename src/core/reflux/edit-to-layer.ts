import { posix } from "node:path";
import { orNothing, ReconcileError } from "../errors.js";
import { pathMatcher } from "../glob.js";
import type { Contribution } from "../layers/compose/compose.js";
import { sinceLastWhole } from "../layers/compose/compose.js";
import { readSidecar } from "../layers/compose/sidecar.js";
import { OPERATION_SUFFIX, suffixOf } from "../layers/compose/steps.js";
import { applyOperation, defaultStrategy, isText, type Operation } from "../layers/compose/strategies.js";
import { MANIFEST_FILES } from "../layers/graph/manifest.js";
import { hasLiquid } from "../layers/render/render.js";
import { once } from "../memo.js";
import { formatOf } from "../merge/document/format.js";
import { splitLines } from "../merge/text/diff.js";
import { type Entry, entryAt, entryOf, MODE, sameEntry, textOf, type Writes, withMode } from "../tree.js";
import {
  changedKeys,
  changesBeyond,
  copiesList,
  keysOf,
  mergeSidecar,
  patchSidecar,
  sidecarOf,
  withKeysOf,
} from "./delta.js";
import { portableDiff } from "./portable-diff.js";
import { rebaseEdit, rebaseLines } from "./rebase-edit.js";
import type { PromotionMode } from "./report.js";
import {
  isUtf8Text,
  type LayerEdit,
  normalizeLine,
  refuseHardCoding,
  renderer,
  sourceEntry,
  type Varying,
  varies,
  varyingLines,
  writeSource,
} from "./source.js";

/*
 * Turns an edit of an output file into a change to one layer. Say `base` gives ci.yml, `node` merges a key onto it, and
 * a repo changes the timeout:
 *
 *   base/ci.yml     node/ci.yml     output          the repo's edit
 *   timeout: 10     node: 22        timeout: 10     timeout: 30
 *                                   node: 22        node: 22
 *
 * Into `base`: the edit is carried down past what `node` adds, and base/ci.yml is rewritten to `timeout: 30`.
 * Into `node`: its own file gains `timeout: 30`, which overrides the layer below.
 * Into a layer that has no ci.yml: a new file or sidecar holds only the difference. A deletion becomes a tombstone.
 * A candidate counts only if applying it to the layers below gives the edited file.
 */

/** How a change lands in a layer. The writes are by path in the layer. */
export interface LayerChange {
  mode: PromotionMode;
  writes: Writes;
}

const landing = (mode: PromotionMode, writes: Writes | undefined) => writes && { mode, writes };

/** The output path as the layer spells it. */
const nameIn = ({ layer, path }: LayerEdit) => (layer.mount === undefined ? path : path.slice(layer.mount.length + 1));

/**
 * What to write in the layer so that the template gives `goal`. `steps` are the contributions up to and including the
 * layer's own. `undefined` if the edit is to something that a higher layer gives.
 */
export function editToLayer(
  edit: LayerEdit,
  steps: readonly Contribution[],
  goal: Entry | undefined,
): LayerChange | undefined {
  const below = steps.filter(({ layer }) => layer.dir !== edit.layer.dir);
  const own = steps.slice(below.length);
  if (!goal) return tombstone(edit, own, below.at(-1)?.entry);
  const top = steps.at(-1);
  if (!top?.entry || !edit.current) return create(edit, own, goal);
  const desired = rebaseEdit(edit.path, edit.current, goal, top.entry);
  if (!desired) return undefined;
  for (let index = steps.length - 1; index >= below.length; index--) {
    const before = steps[index]?.entry;
    if (!before) break;
    // The layer's later files act on the edit too, so it must not be where they are.
    const earlier = rebaseEdit(edit.path, top.entry, desired, before);
    const fits = earlier && sameEntry(rebaseEdit(edit.path, before, top.entry, earlier), desired);
    const writes = fits && rewrite(edit, steps.slice(0, index + 1), earlier);
    if (writes) return { mode: "rewrite", writes };
  }
  return landing("patch", patch(edit, steps, top.entry, desired));
}

function tombstone(edit: LayerEdit, own: readonly Contribution[], inherited: Entry | undefined): LayerChange {
  const writes: Writes = new Map(own.filter(({ entry }) => entry).map(({ source }) => [source, undefined]));
  if (inherited) writes.set(`${nameIn(edit)}.treelay`, sidecarOf({ op: "delete" }));
  return { mode: "tombstone", writes };
}

function create(edit: LayerEdit, own: readonly Contribution[], goal: Entry): LayerChange | undefined {
  const { manifest, mount } = edit.layer;
  const name = nameIn(edit);
  const isVerbatim = mount !== undefined || goal.mode === MODE.symlink || pathMatcher(manifest.verbatim)(name);
  const hasSuffix = OPERATION_SUFFIX.test(posix.extname(name)) || name.endsWith(suffixOf(edit.layer));
  const isReserved = MANIFEST_FILES.includes(name) || (hasSuffix && !isVerbatim);
  const revived = own.some(({ source }) => source === `${name}.treelay`);
  // A layer's own tombstone acts after its plain file, so the file has to come back in the sidecar's place.
  if ((isReserved || revived) && isUtf8Text(goal)) {
    const sidecar = sidecarOf({ op: "replace", content: goal.bytes.toString() });
    return landing("create", writeSidecar(edit, `${name}.treelay`, sidecar));
  }
  // Such a file is one that the layer ignores, or that gives another path.
  if (entryAt(edit.layer.dir.tree, name)) return undefined;
  const isRendered = manifest.render === "all-text" && !isVerbatim;
  // A vendored tree may have no manifest, and then knows nothing of templates.
  const accept = isVerbatim ? undefined : edit.accept;
  return landing("create", writeSource({ ...edit, accept }, { name, isRendered }, goal));
}

function writeSidecar(edit: LayerEdit, name: string, sidecar: Entry): Writes | undefined {
  // Such a layer renders a sidecar's payload unless the sidecar says otherwise.
  const isExempt = edit.layer.manifest.render === "all-text" && hasLiquid(textOf(sidecar));
  const content = isExempt ? entryOf(`render: false\n${textOf(sidecar)}`) : sidecar;
  return writeSource(edit, { name, isRendered: name.endsWith(suffixOf(edit.layer)) }, content);
}

function gives({ path }: LayerEdit, operation: () => Operation | undefined, lower: Entry | undefined, desired: Entry) {
  const result = orNothing(() => {
    const step = operation();
    return step && applyOperation(step, path, lower && { entry: lower, file: path });
  });
  return result?.id === desired.id;
}

function sidecarGives(edit: LayerEdit, sidecar: Entry, lower: Entry | undefined, desired: Entry): boolean {
  const read = () => readSidecar(textOf(sidecar), edit.path, edit.layer.dir, false).operationFor(edit.values.scope);
  return gives(edit, read, lower, desired);
}

/** Refuses to override a line that `steps` made from a variable. Gives all the lines that differ between repos. */
function checkOverride(edit: LayerEdit, steps: readonly Contribution[], before: Entry, after: Entry): Varying {
  const varying = varyingLines(sinceLastWhole(steps), edit.values);
  const { valued, conditional } = varying;
  const kept = new Set(splitLines(textOf(after)).map(normalizeLine));
  const line = splitLines(textOf(before))
    .map(normalizeLine)
    .find((normal) => (valued.has(normal) || conditional.has(normal)) && !kept.has(normal));
  if (line !== undefined) refuseHardCoding(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
  return varying;
}

/** Edits the source of the last of `steps`, so that they give `desired`. */
function rewrite(edit: LayerEdit, steps: readonly Contribution[], desired: Entry): Writes | undefined {
  const step = steps.at(-1) as Contribution;
  const { strategy, source: name, rendered: isRendered, content } = step;
  const [before, lower] = [step.entry as Entry, steps.at(-2)?.entry];
  if (step.chosenBy === "sidecar")
    return desired.mode === before.mode ? rewriteSidecar(edit, steps, desired) : undefined;
  const file = { name, isRendered, entry: sourceEntry(step), content };
  const isForeign = edit.layer.mount !== undefined || pathMatcher(edit.layer.manifest.verbatim)(name);
  const write = (entry: Entry) => writeSource(isForeign ? { ...edit, accept: undefined } : edit, file, entry);
  if (!lower || strategy === "replace" || !isText(desired)) return write(desired);
  if (!content) return undefined;

  const varying = checkOverride(edit, steps.slice(0, -1), before, desired);
  for (const candidate of contentsFor(edit, { strategy, content, before, lower, desired, varying })) {
    const operation = () => ({ ...step.operation, content: candidate }) as Operation;
    if (candidate && gives(edit, operation, lower, desired)) {
      return write(withMode(candidate, desired.mode === before.mode ? content.mode : desired.mode));
    }
  }
  return undefined;
}

interface PartialStep extends Record<"content" | "before" | "lower" | "desired", Entry> {
  strategy: Contribution["strategy"];
  varying: Varying;
}

/** What a file that adds to an inherited one might hold, so as to give `desired`. The least change comes first. */
function* contentsFor(edit: LayerEdit, { strategy, content, before, lower, desired, varying }: PartialStep) {
  const { path } = edit;
  if (strategy === "patch") {
    const diff = portableDiff(edit, textOf(lower), textOf(desired), varying);
    if (diff !== undefined) yield entryOf(diff);
    return;
  }
  yield rebaseLines(before, desired, content);
  if (strategy !== "deep-merge") return;
  // To a merge, a key that the file does not state is one that it removed, so a new value for it is a sure conflict.
  if (!changesBeyond(path, content, before, desired)) yield rebaseEdit(path, before, desired, content);
  if (!copiesList(path, lower, desired, varying))
    yield withKeysOf(path, content, desired, changedKeys(path, before, desired) ?? []);
}

/** Sidecars that turn `lower` into `desired`, in the order of preference. Each is made only when asked for. */
function sidecarsFor(edit: LayerEdit, lower: Entry, desired: Entry, varying: Varying) {
  const { path } = edit;
  return {
    merge: once(() => (copiesList(path, lower, desired, varying) ? undefined : mergeSidecar(path, lower, desired))),
    patch: once(() => patchSidecar(edit, lower, desired, varying)),
    whole: () => (varies(varying) ? undefined : sidecarOf({ op: "replace", content: desired.bytes.toString() })),
  };
}

/** Gives the sidecar a new payload, and keeps its comments and its `when`. */
function rewriteSidecar(edit: LayerEdit, steps: readonly Contribution[], desired: Entry): Writes | undefined {
  const step = steps.at(-1) as Contribution;
  const [entry, before, lower] = [sourceEntry(step), step.entry as Entry, steps.at(-2)?.entry];
  const { source: name } = step;
  const isRendered = name.endsWith(suffixOf(edit.layer));
  const old = isRendered ? entryOf(renderer(edit.layer, name, edit.values)(entry.bytes.toString())) : entry;
  // Under `render: true` the Liquid is inside the payload's values, where an edit cannot be traced.
  const rendersPayload = (sidecar: Entry) => step.rendered && !isRendered && hasLiquid(textOf(sidecar));
  if (rendersPayload(old) || !isUtf8Text(desired)) return undefined;
  const varying = checkOverride(edit, steps.slice(0, -1), before, desired);
  const added = step.strategy !== "patch" && step.content && rebaseLines(before, desired, step.content);
  const inherited = lower ?? entryOf("");
  const candidates = [
    ...(added ? [sidecarOf({ op: step.strategy, content: added.bytes.toString() })] : []),
    ...Object.values(sidecarsFor(edit, inherited, desired, varying)).flatMap((make) => make() ?? []),
  ];
  // Its author chose its form. It takes another only if it has the name that a second sidecar would need.
  const mayConvert = isRendered;
  const formOf = (sidecar: Entry) => {
    const keys = keysOf(".yml", sidecar);
    return keys?.has("/jsonPatch") ? "jsonPatch" : keys?.get("/op");
  };
  // A key that it sets to the inherited value is no part of the difference, and must stay all the same.
  const stated = (formOf(old) === '"merge"' && mergeSidecar(edit.path, inherited, before)) || old;
  for (const candidate of candidates.filter((each) => mayConvert || formOf(each) === formOf(old))) {
    const from = formOf(candidate) === formOf(old) ? stated : old;
    const payload = changedKeys(".yml", from, candidate)?.filter((key) => key !== "/when" && key !== "/render");
    const edited = payload && withKeysOf(".yml", old, candidate, payload);
    if (!edited || !sidecarGives(edit, edited, lower, desired)) continue;
    if (rendersPayload(edited)) return undefined;
    return writeSource(edit, { name, isRendered, entry, content: old }, edited);
  }
  return undefined;
}

/** Adds a file to the layer that holds only the difference from `before`. */
function patch(edit: LayerEdit, steps: readonly Contribution[], before: Entry, desired: Entry): Writes | undefined {
  const { path, layer } = edit;
  const name = nameIn(edit);
  const isFree = (each: string) => !entryAt(layer.dir.tree, each);
  const hasOwn = steps.at(-1)?.layer.dir === layer.dir;
  const losesMode = before.mode === MODE.executable && desired.mode === MODE.file;
  if (![before, desired].every(isUtf8Text) || losesMode) {
    // Only a whole file can say this, and a whole file replaces only what cannot be merged.
    if (hasOwn || ([before, desired].every(isText) && defaultStrategy(path) !== "replace")) return undefined;
    const [line] = varyingLines(steps, edit.values).valued;
    if (line !== undefined) refuseHardCoding(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
    return create(edit, [], desired)?.writes;
  }

  // A sidecar has no mode of its own to give, and an empty addition has.
  const mode: Writes = new Map(before.mode === desired.mode ? [] : [[`${name}.append`, entryOf("", desired.mode)]]);
  if (![...mode.keys()].every(isFree)) return undefined;
  if (sameEntry(withMode(before, desired.mode), desired)) return mode;
  const varying = checkOverride(edit, steps, before, desired);
  const sidecars = sidecarsFor(edit, before, desired, varying);
  const works = (made: Entry | undefined) => (made && sidecarGives(edit, made, before, desired) ? made : undefined);
  const sidecar = works(sidecars.merge()) ?? works(sidecars.patch()) ?? works(sidecars.whole());

  // A merge patch cannot carry a comment. A file of its own can, and outlasts a line diff.
  const takesKeys = !hasOwn && mode.size === 0 && !copiesList(path, before, desired, varying);
  if (takesKeys && !sidecars.merge()) {
    const empty = entryOf(formatOf(path) === "json" ? "{}\n" : "");
    const content = withKeysOf(path, empty, desired, changedKeys(path, before, desired) ?? []);
    const operation = () => content && ({ ...layer.manifest, strategy: "deep-merge", content, at: {} } as Operation);
    if (content && gives(edit, operation, before, desired)) return create(edit, [], content)?.writes;
  }
  if (!sidecar && !sidecars.patch()) {
    const wayOut = edit.holdsSecret ? "" : " With --literal it quotes this repo's lines, and fails where they differ.";
    throw new ReconcileError("refused", {
      file: path,
      message: "A patch could put this edit in the wrong place in another repo: the lines around it vary or repeat.",
      hint: `A patch needs a line beside each change that every repo has, and has only once.${wayOut}`,
    });
  }
  // A line diff also quotes a line that has only moved or gained a comma.
  const quoted = splitLines(sidecar ? textOf(sidecar) : "").map((line) => normalizeLine(line.replace(/^\s*-/, "")));
  const line = quoted.find((normal) => varying.valued.has(normal));
  if (line !== undefined) refuseHardCoding(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
  // A second sidecar for one path needs a second name.
  const free = [`${name}.treelay`, `${name}.treelay${suffixOf(layer)}`].find(isFree);
  const writes = sidecar && free !== undefined ? writeSidecar(edit, free, sidecar) : undefined;
  return writes && new Map([...mode, ...writes]);
}
