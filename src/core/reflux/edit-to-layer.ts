import { posix } from "node:path";
import { ReconcileError } from "../errors.js";
import { pathMatcher } from "../glob.js";
import type { Contribution } from "../layers/compose/compose.js";
import { OPERATION_SUFFIX, suffixOf } from "../layers/compose/steps.js";
import { defaultStrategy, isText, type Operation } from "../layers/compose/strategies.js";
import { MANIFEST_FILES } from "../layers/graph/manifest.js";
import { formatOf } from "../merge/document/format.js";
import { splitLines } from "../merge/text/diff.js";
import { type Entry, entryAt, entryOf, MODE, sameEntry, textOf, type Writes, withMode } from "../tree.js";
import { changesBeyond, withChangedKeys } from "./keys.js";
import { portableDiff } from "./portable-diff.js";
import { rebaseEdit, rebaseLines } from "./rebase-edit.js";
import type { PromotionMode } from "./report.js";
import { copiesList, gives, rewriteSidecar, sidecarGives, sidecarOf, sidecarsFor, writeSidecar } from "./sidecars.js";
import {
  checkOverride,
  isUtf8Text,
  type LayerEdit,
  normalizeLine,
  refuseVaryingLine,
  sourceEntry,
  type Varying,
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

/** The change to one layer. `writes` are keyed by path in the layer. */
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
    // The layer's later files for this path apply on top, so the edit must not overlap what they change.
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
  // An existing file of this name is ignored by the layer or produces another path, so it must not be overwritten.
  if (entryAt(edit.layer.dir.tree, name)) return undefined;
  const isRendered = manifest.render === "all-text" && !isVerbatim;
  // A vendored tree may have no manifest, and then knows nothing of templates.
  const accept = isVerbatim ? undefined : edit.accept;
  return landing("create", writeSource({ ...edit, accept }, { name, isRendered }, goal));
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

/** Candidate contents for a file that is merged onto an inherited one, the smallest change first. */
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
  if (!copiesList(path, lower, desired, varying)) yield withChangedKeys(path, content, before, desired);
}

/** Adds a file to the layer that holds only the difference from `before`. */
function patch(edit: LayerEdit, steps: readonly Contribution[], before: Entry, desired: Entry): Writes | undefined {
  const { path, layer } = edit;
  const name = nameIn(edit);
  const isFree = (each: string) => !entryAt(layer.dir.tree, each);
  const hasOwn = steps.at(-1)?.layer.dir === layer.dir;
  const losesMode = before.mode === MODE.executable && desired.mode === MODE.file;
  if (![before, desired].every(isUtf8Text) || losesMode) {
    // Binary content or a lost executable bit needs a whole file, and a whole file replaces only what cannot be merged.
    if (hasOwn || ([before, desired].every(isText) && defaultStrategy(path) !== "replace")) return undefined;
    refuseVaryingLine(edit, [...varyingLines(steps, edit.values).valued][0]);
    return create(edit, [], desired)?.writes;
  }

  // A sidecar cannot set a file's mode, but an empty `.append` file can.
  const mode: Writes = new Map(before.mode === desired.mode ? [] : [[`${name}.append`, entryOf("", desired.mode)]]);
  if (![...mode.keys()].every(isFree)) return undefined;
  if (sameEntry(withMode(before, desired.mode), desired)) return mode;
  const varying = checkOverride(edit, steps, before, desired);
  const sidecars = sidecarsFor(edit, before, desired, varying);
  const works = (made: Entry | undefined) => (made && sidecarGives(edit, made, before, desired) ? made : undefined);
  const sidecar = works(sidecars.merge()) ?? works(sidecars.patch()) ?? works(sidecars.whole());

  // A merge patch cannot carry comments. A partial file can, and survives lower layers' changes better than a line
  // diff.
  const takesKeys = !hasOwn && mode.size === 0 && !copiesList(path, before, desired, varying);
  if (takesKeys && !sidecars.merge()) {
    const empty = entryOf(formatOf(path) === "json" ? "{}\n" : "");
    const content = withChangedKeys(path, empty, before, desired);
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
  const copied = quoted.find((line) => varying.valued.has(line));
  refuseVaryingLine(edit, copied);
  // A second sidecar for one path needs a second name.
  const free = [`${name}.treelay`, `${name}.treelay${suffixOf(layer)}`].find(isFree);
  const writes = sidecar && free !== undefined ? writeSidecar(edit, free, sidecar) : undefined;
  return writes && new Map([...mode, ...writes]);
}
