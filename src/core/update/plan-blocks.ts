import { addBlock, type Block, findBlocks, removeBlock, replaceBody, withBodies } from "../blocks/blocks.js";
import { orNothing, ReconcileError } from "../errors.js";
import { coversPointer } from "../key-pointer.js";
import { isText } from "../layers/compose/strategies.js";
import { hasKeys } from "../merge/formats/names.js";
import { keyValues } from "../merge/layering/take-keys.js";
import { mergeFile } from "../merge/merge-file.js";
import { drawMarkers, hasMarkers } from "../merge/text/markers.js";
import { gather } from "../need.js";
import { type Entry, entryOf, isRegularFile, latin1Of, sameEntry, textOf } from "../tree.js";
import { enforcesBlock } from "./files/block-parts.js";
import { baseContent, repoEntry, sameContent } from "./files/checkout.js";
import { isMandatory } from "./files/ownership.js";
import { secretsOf } from "./files/secrets.js";
import { type TrackedFile, templateChanged, type UpdateSides } from "./files/tracked-files.js";
import { describeReplaced, type FileResult, type MergeSettings } from "./plan-file.js";
import { preferencesFor, winnerAt } from "./preferences.js";
import { rejected, rejNote } from "./rej.js";
import { NO_UNDO } from "./state/undo-record.js";
import { type FilePlan, planWithUndo } from "./undo.js";

type Input = UpdateSides & MergeSettings;

const bytesOf = (text: string) => Buffer.from(text, "latin1");

const parses = (file: string, entry: Entry) => orNothing(() => keyValues({ file, text: textOf(entry) })) !== undefined;

/**
 * Plans a file block by block, if the template changes nothing outside its blocks. Otherwise it returns `undefined`,
 * and the file merges as a whole, markers included. May throw a `Need`.
 *
 * Say the template changes its block `node` in a `.gitignore`. The lines between that block's markers in the repo are
 * merged with the old and the new body, wherever the repo has moved them. No other line is touched.
 */
export function planBlocks(input: Input, tracked: TrackedFile): FilePlan | undefined {
  const { path, at, base, template, ownership } = tracked;
  const isOnly = template ? template.blocks?.only === true : base?.onlyBlocks === true;
  if (!isOnly && !template?.blocks && !base?.blocks) return undefined;
  const known = input.state?.undo.get(path) ?? NO_UNDO;
  // The baseline cannot tell whether a secret has changed.
  if (!templateChanged(tracked) && !isMandatory(ownership) && !base?.secret)
    return isOnly ? { result: undefined, undo: known, contents: [] } : undefined;

  const ours = repoEntry(input, at, base?.mode);
  gather([ours, template?.entry], (entry) => entry?.bytes);
  const stored =
    base && baseContent(input.repo, base, ours, base.secret ? secretsOf(input.composition, path) : undefined);
  if (!isOnly && !leavesRest(input, tracked, ours, stored)) {
    // The template now supplies the whole file, so the repo's file is adopted as on a first run.
    const isAdoption = base?.onlyBlocks && ours && ours.id !== base.id;
    return isAdoption ? planWithUndo(input, { ...tracked, base: undefined }) : undefined;
  }

  // An empty file that the repo had must outlast the blocks.
  const undo = !isOnly
    ? known
    : { ...NO_UNDO, covered: (base ? known.covered.length > 0 : ours?.bytes.length === 0) ? [{}] : [] };
  const result = planFileOfBlocks(input, tracked, ours, stored);
  const isSpent =
    !template && result?.change === "merged" && result.entry?.bytes.length === 0 && undo.covered.length === 0;
  return {
    result: isSpent ? { change: "deleted", entry: undefined } : result,
    undo: template ? undo : NO_UNDO,
    contents: [],
  };
}

/** Whether a template that supplies the whole file has no change outside the blocks. */
function leavesRest(
  { adopt }: Input,
  tracked: TrackedFile,
  ours: Entry | undefined,
  stored: Entry | undefined,
): boolean {
  const { path, base, template, ownership } = tracked;
  if (!isRegularFile(ours) || !template || isMandatory(ownership)) return false;
  if (!base || base.onlyBlocks) return adopt === "keep" || ownership.once;
  const rest = (entry: Entry) => withBodies(path, latin1Of(entry), () => undefined);
  return (
    !!stored && !sameContent(ours, stored) && base.mode === template.entry.mode && rest(stored) === rest(template.entry)
  );
}

function planFileOfBlocks(input: Input, tracked: TrackedFile, ours: Entry | undefined, stored: Entry | undefined) {
  const { path, base, template, ownership } = tracked;
  const theirs = template?.entry;
  if (!ours) {
    if (!theirs) return undefined;
    if (base && !isMandatory(ownership))
      return { change: "skipped", entry: undefined, note: "The repo has deleted the file." } satisfies FileResult;
    return { change: "added", entry: template.blocks?.seed ?? theirs } satisfies FileResult;
  }
  if (!isText(ours))
    return theirs && rejected(ours, theirs, "A symlink or a file that is not text cannot hold a block.");
  if (base && !stored && !isMandatory(ownership))
    return rejected(ours, theirs, "Its baseline is missing or damaged, so its blocks cannot be merged safely.");

  const positions = template?.blocks?.positions ?? new Map();
  const [before, after] = [stored, theirs].map((entry) => findBlocks(entry ? latin1Of(entry) : ""));
  const excluded = input.excludedKeys?.(path) ?? [];
  const draft: Draft = { text: latin1Of(ours), notes: [], unsettled: [], hasMarkers: false, overruled: false };
  for (const id of new Set([...positions.keys(), ...(before?.keys() ?? [])])) {
    const names = (isKept: boolean) =>
      excluded.some((key) => key.startsWith("!") === isKept && coversPointer(key, `/${id}`));
    // A repo that excludes the file still gets its enforced blocks.
    const isOwn = ownership.once && template?.blocks !== undefined && !enforcesBlock(ownership, id);
    if (isOwn || (names(false) && !names(true))) continue;
    const sides = { base: before?.get(id)?.body, template: positions.has(id) ? after?.get(id)?.body : undefined };
    planBlock(input, tracked, draft, id, sides);
  }

  const entry = entryOf(bytesOf(draft.text), ours.mode);
  if (theirs && !draft.hasMarkers && hasKeys(path) && !parses(path, entry) && parses(path, ours))
    return rejected(ours, theirs, "With the template's block it would not parse, as when both have one key.");
  const note = [...draft.unsettled, ...draft.notes].join(" ") || undefined;
  if (draft.unsettled.length > 0) {
    // A conflict has markers or a `.rej` file, not both.
    const rej = theirs ?? rejNote(`${note}\nKeep the block or delete it.`);
    return { change: "conflict", entry: draft.hasMarkers ? ours : entry, rej, note } satisfies FileResult;
  }
  const replaced = draft.overruled ? describeReplaced(ours, entry) : undefined;
  const change = draft.hasMarkers ? "conflict" : sameEntry(entry, ours) ? "skipped" : "merged";
  return change === "skipped" && !note ? undefined : ({ change, entry, note, replaced } satisfies FileResult);
}

/** The repo's file, as its blocks are applied one by one. */
interface Draft {
  text: string;
  notes: string[];
  /** Conflicts that markers cannot show. */
  unsettled: string[];
  hasMarkers: boolean;
  /** An edit of the repo's was replaced. */
  overruled: boolean;
}

type Bodies = Record<"base" | "template", string | undefined>;

function planBlock(input: Input, tracked: TrackedFile, draft: Draft, id: string, { base, template }: Bodies): void {
  const { path, at, ownership } = tracked;
  const isEnforced = template !== undefined && enforcesBlock(ownership, id);
  if (base === template && !isEnforced) return;
  const found = findBlocks(draft.text);
  const block = found.get(id);
  const winner = winnerAt(preferencesFor(input.composition, path), `/${id}`);
  if (!block && found.has(id)) {
    const message = `The markers of the block "${id}" are damaged or doubled.`;
    const hint = `Leave one "stagefreight:begin ${id}", and one "stagefreight:end ${id}" below it.`;
    if (isEnforced) throw new ReconcileError("state", { file: at, message, hint });
    if (winner !== "repo") draft.unsettled.push(`${message} ${hint}`);
  } else if (!block) {
    if (template === undefined) return;
    if (base !== undefined && !isEnforced) draft.notes.push(`The repo has removed the block "${id}".`);
    else draft.text = addBlock(path, draft.text, id, template, tracked.template?.blocks?.positions ?? new Map());
  } else if (block.body === template) return;
  else if (
    block.body === base ||
    isEnforced ||
    (template === undefined ? winner === "template" : base === undefined && input.adopt === "take")
  ) {
    draft.overruled ||= block.body !== base;
    if (block.body !== base) draft.notes.push(`Local edits to the block "${id}" were replaced.`);
    draft.text =
      template === undefined ? removeBlock(path, draft.text, block) : replaceBody(draft.text, block, template);
  } else if (template === undefined) {
    if (!winner) draft.unsettled.push(`The template removed the block "${id}", but it has local edits.`);
  } else if (base !== undefined || input.adopt !== "keep")
    mergeBlock(input, tracked, draft, block, { id, base, template });
}

function mergeBlock(
  input: Input,
  tracked: TrackedFile,
  draft: Draft,
  block: Block,
  sides: { id: string; base?: string; template: string },
) {
  const { id, base, template } = sides;
  const { path } = tracked;
  const merged = mergeFile({
    path,
    base: base === undefined ? undefined : bytesOf(base),
    repo: bytesOf(block.body),
    template: bytesOf(template),
    adoption: base === undefined,
    prefer: winnerAt(preferencesFor(input.composition, path), `/${id}`),
  });
  const note =
    base === undefined ? `The repo already has a different block "${id}".` : `Both sides changed the block "${id}".`;
  if (
    merged.kind === "binary" ||
    (merged.kind === "conflict" && (input.onConflict === "rej" || hasMarkers(bytesOf(block.body))))
  ) {
    draft.unsettled.push(note);
    return;
  }
  const layer = tracked.template?.layer ?? ".";
  const bytes = merged.kind === "clean" ? merged.bytes : drawMarkers(merged, layer === "." ? "template" : layer);
  draft.text = replaceBody(draft.text, block, bytes.toString("latin1"));
  if (merged.kind === "clean") return;
  draft.hasMarkers = true;
  draft.notes.push(note);
}
