import { addBlock, type BlockPosition, blockBody, findBlocks, replaceBody } from "../../blocks/blocks.js";
import { commentSyntaxOf } from "../../blocks/comments.js";
import { type Position, ReconcileError } from "../../errors.js";
import { type Entry, latin1Entry, latin1Of } from "../../tree.js";
import type { Contribution, OutputFile } from "./compose.js";

/** A block as a sidecar gives it. */
export interface SidecarBlock {
  id: string;
  content: Entry;
  position: BlockPosition;
  at: Position;
}

/** The blocks of an output file. */
export interface FileBlocks {
  /** By id, lowest layer first. */
  positions: ReadonlyMap<string, BlockPosition>;
  /** Only the blocks are managed: the rest of the file is the repo's, and the output's `entry` holds just them. */
  only: boolean;
  /** For a create-once file, the whole content that a repo without the file starts with. */
  seed?: Entry;
}

/** The inherited file with these blocks. A block that it already has gets the new content. */
export function applyBlocks(blocks: readonly SidecarBlock[], path: string, lower: Entry | undefined): Entry {
  let text = latin1Of(lower);
  for (const { id, content, position, at } of blocks) {
    const refuse = (message: string, hint: string) => new ReconcileError("layer", { ...at, message, hint });
    if (!commentSyntaxOf(path)) {
      const hint = 'For keys use "op: merge". For text, manage the whole file.';
      throw refuse(`A block is marked with comments, and no comment syntax is known for "${path}".`, hint);
    }
    const body = blockBody(path, latin1Of(content));
    if (findBlocks(body).size > 0)
      throw refuse(`The content of the block "${id}" holds a marker.`, "Take it out. Markers are added for you.");
    const present = findBlocks(text);
    const block = present.get(id);
    if (!block && present.has(id))
      throw refuse(`The inherited "${path}" has damaged markers for "${id}".`, "Leave one begin and one end.");
    const positions = new Map([...[...present.keys()].map((each) => [each, "top"] as const), [id, position] as const]);
    text = block ? replaceBody(text, block, body) : addBlock(path, text, id, body, positions);
  }
  return latin1Entry(text, lower?.mode);
}

/** Adds to `file` what an update must know about its blocks. `steps` are the contributions still in effect. */
export function withBlocks(
  path: string,
  file: OutputFile,
  steps: readonly Contribution[],
  isOnce: boolean,
): OutputFile {
  const all = steps.flatMap(({ operation }) => (operation.strategy === "block" ? operation.blocks : []));
  if (all.length === 0) return file;
  const isAll = steps.every(({ strategy }) => strategy === "block");
  const blocks = { positions: new Map(all.map(({ id, position }) => [id, position])), only: isAll || isOnce };
  if (isAll || !isOnce) return { ...file, blocks };
  return { ...file, entry: applyBlocks(all, path, undefined), blocks: { ...blocks, seed: file.entry } };
}
