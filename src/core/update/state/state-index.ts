import * as v from "valibot";
import { isRecord } from "../../collections.js";
import { remember } from "../../memo.js";
import { STATE_DIRECTORY } from "../../paths.js";
import { type Entry, entryAt, MODE, type Mode, sha256, type Tree } from "../../tree.js";
import { indexFile } from "./slots.js";
import {
  type ConflictRecord,
  checkConflict,
  checkManageable,
  damaged,
  printLines,
  readStateJson,
} from "./state-files.js";
import { parseUndo, printableUndo, type Undo } from "./undo-record.js";

const flag = v.fallback(v.boolean(), false);
const fileSchema = v.object({
  mode: v.optional(v.picklist([MODE.file, MODE.executable, MODE.symlink]), MODE.file),
  layer: v.string(),
  /** The names of the layers whose content is in it, lowest first. Absent if that is only `layer`. */
  producedBy: v.optional(v.array(v.string())),
  /** It was written once, and belongs to the repo. */
  once: flag,
  /** The file holds a secret, so `id` names a copy without it. */
  secret: flag,
  /** Where the repo has moved it. */
  movedTo: v.optional(v.string()),
  /** The repo has deleted it: a search for a new place found none. */
  gone: flag,
  /** The ids of its blocks. */
  blocks: v.optional(v.array(v.string())),
  /** Only those blocks are managed, and `id` names them alone. */
  onlyBlocks: flag,
  /** Lets `detect` tell the template's values in it from the repo's own. */
  supplied: v.optional(v.record(v.string(), v.nullable(v.string()))),
});

/** What the template last produced at one path. */
export interface BaselineFile extends Partial<Omit<v.InferOutput<typeof fileSchema>, "mode">> {
  id: string;
  mode: Mode;
  layer: string;
}

/** One slot's record of one path. */
export interface StateRow {
  /** Counts the changes to this path, in all slots together. The highest is the newest. */
  rev: number;
  /** Absent where the template has no file, or no longer has one. */
  file?: BaselineFile;
  conflict?: ConflictRecord;
  undo?: Undo;
}

/** The ids of the content that the pack must hold for this row. */
export function idsOfRow({ file, undo }: StateRow): string[] {
  const covered = undo?.covered.flatMap(({ template, repo, unsure }) => [template, repo, unsure]) ?? [];
  return [file?.id, ...covered, undo?.last?.before?.split(" ")[1]].filter((id) => id !== undefined);
}

const RULE_PREFIX = `${STATE_DIRECTORY}/remove:`;

/** A rule of `remove` that has been applied has an empty row, under a name that no managed file can have. */
export const ruleRow = (rule: string) => RULE_PREFIX + rule;
export const ruleOf = (path: string) => (path.startsWith(RULE_PREFIX) ? path.slice(RULE_PREFIX.length) : undefined);

export interface Index {
  /** The commit of the template that a slot other than main was last written from. */
  revision?: string;
  rows: ReadonlyMap<string, StateRow>;
}

export type Content = Pick<BaselineFile, "id" | "mode" | "once">;

/** Identifies a file's content. That of a create-once file is left out, because no repo takes a change to it. */
export const contentKey = (file: Content | undefined) => file && (file.once ? "once" : `${file.mode} ${file.id}`);

/** One hash of a baseline. It is a part of the id of pull requests that are open or declined, so it cannot change. */
export function baselineId(files: ReadonlyMap<string, Content>): string {
  const rows: string[] = [];
  files.forEach((file, path) => void rows.push(`${path}\0${contentKey(file)}\0`));
  return sha256(rows.sort().join(""));
}

/**
 * The newest row of each path, given the indexes with main's first. If main has `a` at rev 3 and `b` at rev 1, and a
 * group has both at rev 2, the result is main's `a` and the group's `b`.
 *
 * A pull request that sat open brings its other rows along at their old `rev`, so they lose. Main loses a tie: it alone
 * writes rows that carry no change to a file.
 */
export function newestRows(indexes: Iterable<Index>): Map<string, StateRow> {
  const newest = new Map<string, StateRow>();
  for (const { rows } of indexes) {
    rows.forEach((row, path) => {
      if (row.rev >= (newest.get(path)?.rev ?? 0)) newest.set(path, row);
    });
  }
  return newest;
}

export function checkId(id: unknown, path: string, file: string): string {
  if (typeof id === "string" && /^[\da-f]{40}$/.test(id)) return id;
  throw damaged(file, `"${path}" has no valid id.`);
}

const invalidRow = (path: string, file: string) => damaged(file, `"${path}" has no valid row.`);

export function parseBaselineFile(id: string, row: unknown, path: string, file: string): BaselineFile {
  const { success, output } = v.safeParse(fileSchema, row);
  if (!success) throw invalidRow(path, file);
  if (output.movedTo !== undefined) checkManageable(output.movedTo, file);
  return { id, ...output };
}

function parseRow(row: unknown, path: string, file: string): StateRow {
  if (!isRecord(row) || !Number.isSafeInteger(row.rev) || (row.rev as number) < 0) throw invalidRow(path, file);
  if (ruleOf(path) !== undefined) return { rev: row.rev as number };
  checkManageable(path, file);
  const undo = row.undo === undefined ? undefined : parseUndo(row.undo);
  if (row.undo !== undefined && !undo) throw invalidRow(path, file);
  const conflict = row.conflict ? { path, rej: row.conflict === true ? undefined : String(row.conflict) } : undefined;
  if (conflict) checkConflict(conflict, file);
  const hasFile = row.id !== undefined || row.layer !== undefined;
  return {
    rev: row.rev as number,
    file: hasFile ? parseBaselineFile(checkId(row.id, path, file), row, path, file) : undefined,
    conflict,
    undo,
  };
}

/** A plan asks for the same index many times. */
const indexes = new WeakMap<Entry, Index>();

export function readIndex(tree: Tree, slot: string): Index {
  const file = indexFile(slot);
  const entry = entryAt(tree, file);
  return entry ? remember(indexes, entry, () => parseIndex(tree, file)) : parseIndex(tree, file);
}

function parseIndex(tree: Tree, file: string): Index {
  const index = readStateJson(tree, file);
  if (!isRecord(index) || !isRecord(index.files)) throw damaged(file, "This is not a map of paths.");
  const { files, revision } = index;
  const rows = new Map<string, StateRow>();
  for (const path of Object.keys(files)) rows.set(path, parseRow(files[path], path, file));
  return { revision: typeof revision === "string" ? revision : undefined, rows };
}

export function printRow({ rev, file, conflict, undo }: StateRow): string {
  return JSON.stringify({
    rev,
    id: file?.id,
    layer: file?.layer,
    producedBy: file?.producedBy,
    mode: file?.mode === MODE.file ? undefined : file?.mode,
    once: file?.once || undefined,
    secret: file?.secret || undefined,
    movedTo: file?.movedTo,
    gone: file?.gone || undefined,
    blocks: file?.blocks,
    onlyBlocks: file?.onlyBlocks || undefined,
    supplied: file?.supplied,
    conflict: conflict && (conflict.rej ?? true),
    undo: printableUndo(undo),
  });
}

export function printIndex({ revision, rows }: Index): string {
  const fields = [
    revision && `"revision": ${JSON.stringify(revision)}`,
    `"files": ${printLines(rows, printRow, "  ")}`,
  ];
  return `{\n  ${fields.filter(Boolean).join(",\n  ")}\n}\n`;
}
