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
import { carry, carryLines } from "./carry.js";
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
import type { PromotionMode } from "./report.js";
import {
  checkBaking,
  gistOf,
  isUtf8Text,
  type LayerEdit,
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
export interface Landing {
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
): Landing | undefined {
  const below = steps.filter(({ layer }) => layer.dir !== edit.layer.dir);
  const own = steps.slice(below.length);
  if (!goal) return tombstone(edit, own, below.at(-1)?.entry);
  const top = steps.at(-1);
  if (!top?.entry || !edit.current) return create(edit, own, goal);
  const wanted = carry(edit.path, edit.current, goal, top.entry);
  if (!wanted) return undefined;
  for (let index = steps.length - 1; index >= below.length; index--) {
    const before = steps[index]?.entry;
    if (!before) break;
    // The layer's later files act on the edit too, so it must not be where they are.
    const earlier = carry(edit.path, top.entry, wanted, before);
    const fits = earlier && sameEntry(carry(edit.path, before, top.entry, earlier), wanted);
    const writes = fits && rewrite(edit, steps.slice(0, index + 1), earlier);
    if (writes) return { mode: "rewrite", writes };
  }
  return landing("patch", patch(edit, steps, top.entry, wanted));
}

function tombstone(edit: LayerEdit, own: readonly Contribution[], inherited: Entry | undefined): Landing {
  const writes: Writes = new Map(own.filter(({ entry }) => entry).map(({ source }) => [source, undefined]));
  if (inherited) writes.set(`${nameIn(edit)}.treelay`, sidecarOf({ op: "delete" }));
  return { mode: "tombstone", writes };
}

function create(edit: LayerEdit, own: readonly Contribution[], goal: Entry): Landing | undefined {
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

function gives({ path }: LayerEdit, operation: () => Operation | undefined, lower: Entry | undefined, wanted: Entry) {
  const result = orNothing(() => {
    const step = operation();
    return step && applyOperation(step, path, lower && { entry: lower, file: path });
  });
  return result?.id === wanted.id;
}

function sidecarGives(edit: LayerEdit, sidecar: Entry, lower: Entry | undefined, wanted: Entry): boolean {
  const read = () => readSidecar(textOf(sidecar), edit.path, edit.layer.dir, false).operationFor(edit.values.scope);
  return gives(edit, read, lower, wanted);
}

/** Refuses to override a line that `steps` made from a variable. Gives all the lines that differ between repos. */
function checkOverride(edit: LayerEdit, steps: readonly Contribution[], before: Entry, after: Entry): Varying {
  const varying = varyingLines(sinceLastWhole(steps), edit.values);
  const { valued, conditional } = varying;
  const kept = new Set(splitLines(textOf(after)).map(gistOf));
  const line = splitLines(textOf(before))
    .map(gistOf)
    .find((gist) => (valued.has(gist) || conditional.has(gist)) && !kept.has(gist));
  if (line !== undefined) checkBaking(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
  return varying;
}

/** Edits the source of the last of `steps`, so that they give `wanted`. */
function rewrite(edit: LayerEdit, steps: readonly Contribution[], wanted: Entry): Writes | undefined {
  const step = steps.at(-1) as Contribution;
  const { strategy, source: name, rendered: isRendered, content } = step;
  const [before, lower] = [step.entry as Entry, steps.at(-2)?.entry];
  if (step.chosenBy === "sidecar") return wanted.mode === before.mode ? rewriteSidecar(edit, steps, wanted) : undefined;
  const file = { name, isRendered, entry: sourceEntry(step), content };
  const isForeign = edit.layer.mount !== undefined || pathMatcher(edit.layer.manifest.verbatim)(name);
  const write = (entry: Entry) => writeSource(isForeign ? { ...edit, accept: undefined } : edit, file, entry);
  if (!lower || strategy === "replace" || !isText(wanted)) return write(wanted);
  if (!content) return undefined;

  const varying = checkOverride(edit, steps.slice(0, -1), before, wanted);
  for (const candidate of contentsFor(edit, { strategy, content, before, lower, wanted, varying })) {
    const operation = () => ({ ...step.operation, content: candidate }) as Operation;
    if (candidate && gives(edit, operation, lower, wanted)) {
      return write(withMode(candidate, wanted.mode === before.mode ? content.mode : wanted.mode));
    }
  }
  return undefined;
}

interface PartialStep extends Record<"content" | "before" | "lower" | "wanted", Entry> {
  strategy: Contribution["strategy"];
  varying: Varying;
}

/** What a file that adds to an inherited one might hold, so as to give `wanted`. The least change comes first. */
function* contentsFor(edit: LayerEdit, { strategy, content, before, lower, wanted, varying }: PartialStep) {
  const { path } = edit;
  if (strategy === "patch") {
    const diff = portableDiff(edit, textOf(lower), textOf(wanted), varying);
    if (diff !== undefined) yield entryOf(diff);
    return;
  }
  yield carryLines(before, wanted, content);
  if (strategy !== "deep-merge") return;
  // To a merge, a key that the file does not state is one that it removed, so a new value for it is a sure conflict.
  if (!changesBeyond(path, content, before, wanted)) yield carry(path, before, wanted, content);
  if (!copiesList(path, lower, wanted, varying))
    yield withKeysOf(path, content, wanted, changedKeys(path, before, wanted) ?? []);
}

/** Sidecars that turn `lower` into `wanted`, in the order of preference. Each is made only when asked for. */
function sidecarsFor(edit: LayerEdit, lower: Entry, wanted: Entry, varying: Varying) {
  const { path } = edit;
  return {
    merge: once(() => (copiesList(path, lower, wanted, varying) ? undefined : mergeSidecar(path, lower, wanted))),
    patch: once(() => patchSidecar(edit, lower, wanted, varying)),
    whole: () => (varies(varying) ? undefined : sidecarOf({ op: "replace", content: wanted.bytes.toString() })),
  };
}

/** Gives the sidecar a new payload, and keeps its comments and its `when`. */
function rewriteSidecar(edit: LayerEdit, steps: readonly Contribution[], wanted: Entry): Writes | undefined {
  const step = steps.at(-1) as Contribution;
  const [entry, before, lower] = [sourceEntry(step), step.entry as Entry, steps.at(-2)?.entry];
  const { source: name } = step;
  const isRendered = name.endsWith(suffixOf(edit.layer));
  const old = isRendered ? entryOf(renderer(edit.layer, name, edit.values)(entry.bytes.toString())) : entry;
  // Under `render: true` the Liquid is inside the payload's values, where an edit cannot be traced.
  const rendersPayload = (sidecar: Entry) => step.rendered && !isRendered && hasLiquid(textOf(sidecar));
  if (rendersPayload(old) || !isUtf8Text(wanted)) return undefined;
  const varying = checkOverride(edit, steps.slice(0, -1), before, wanted);
  const added = step.strategy !== "patch" && step.content && carryLines(before, wanted, step.content);
  const inherited = lower ?? entryOf("");
  const candidates = [
    ...(added ? [sidecarOf({ op: step.strategy, content: added.bytes.toString() })] : []),
    ...Object.values(sidecarsFor(edit, inherited, wanted, varying)).flatMap((make) => make() ?? []),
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
    if (!edited || !sidecarGives(edit, edited, lower, wanted)) continue;
    if (rendersPayload(edited)) return undefined;
    return writeSource(edit, { name, isRendered, entry, content: old }, edited);
  }
  return undefined;
}

/** Adds a file to the layer that holds only the difference from `before`. */
function patch(edit: LayerEdit, steps: readonly Contribution[], before: Entry, wanted: Entry): Writes | undefined {
  const { path, layer } = edit;
  const name = nameIn(edit);
  const isFree = (each: string) => !entryAt(layer.dir.tree, each);
  const hasOwn = steps.at(-1)?.layer.dir === layer.dir;
  const losesMode = before.mode === MODE.executable && wanted.mode === MODE.file;
  if (![before, wanted].every(isUtf8Text) || losesMode) {
    // Only a whole file can say this, and a whole file replaces only what cannot be merged.
    if (hasOwn || ([before, wanted].every(isText) && defaultStrategy(path) !== "replace")) return undefined;
    const [line] = varyingLines(steps, edit.values).valued;
    if (line !== undefined) checkBaking(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
    return create(edit, [], wanted)?.writes;
  }

  // A sidecar has no mode of its own to give, and an empty addition has.
  const mode: Writes = new Map(before.mode === wanted.mode ? [] : [[`${name}.append`, entryOf("", wanted.mode)]]);
  if (![...mode.keys()].every(isFree)) return undefined;
  if (sameEntry(withMode(before, wanted.mode), wanted)) return mode;
  const varying = checkOverride(edit, steps, before, wanted);
  const sidecars = sidecarsFor(edit, before, wanted, varying);
  const works = (made: Entry | undefined) => (made && sidecarGives(edit, made, before, wanted) ? made : undefined);
  const sidecar = works(sidecars.merge()) ?? works(sidecars.patch()) ?? works(sidecars.whole());

  // A merge patch cannot carry a comment. A file of its own can, and outlasts a line diff.
  const takesKeys = !hasOwn && mode.size === 0 && !copiesList(path, before, wanted, varying);
  if (takesKeys && !sidecars.merge()) {
    const empty = entryOf(formatOf(path) === "json" ? "{}\n" : "");
    const content = withKeysOf(path, empty, wanted, changedKeys(path, before, wanted) ?? []);
    const operation = () => content && ({ ...layer.manifest, strategy: "deep-merge", content, at: {} } as Operation);
    if (content && gives(edit, operation, before, wanted)) return create(edit, [], content)?.writes;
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
  const quoted = splitLines(sidecar ? textOf(sidecar) : "").map((line) => gistOf(line.replace(/^\s*-/, "")));
  const line = quoted.find((gist) => varying.valued.has(gist));
  if (line !== undefined) checkBaking(edit, `the Liquid behind "${line}"`, edit.holdsSecret);
  // A second sidecar for one path needs a second name.
  const free = [`${name}.treelay`, `${name}.treelay${suffixOf(layer)}`].find(isFree);
  const writes = sidecar && free !== undefined ? writeSidecar(edit, free, sidecar) : undefined;
  return writes && new Map([...mode, ...writes]);
}
