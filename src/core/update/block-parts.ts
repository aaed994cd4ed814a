import { findBlocks, withBodies } from "../blocks/blocks.js";
import { coversPointer } from "../key-pointer.js";
import { type Entry, entryOf, isRegularFile } from "../tree.js";
import type { Ownership } from "./ownership.js";

/** As the code for blocks reads it. */
export const bytesAsText = ({ bytes }: Entry) => bytes.toString("latin1");

/** In a file of blocks, a pointer names one of them. */
export const enforcesBlock = ({ enforced, keys }: Ownership, id: string) =>
  enforced || keys.some((key) => coversPointer(key, `/${id}`));

/** What the template manages of the repo's file: its versions of the blocks in `model`, in their order there. */
export function blocksLike(path: string, model: Entry, ours: Entry): Entry {
  const found = findBlocks(isRegularFile(ours) ? bytesAsText(ours) : "");
  return entryOf(
    Buffer.from(
      withBodies(path, bytesAsText(model), (id) => found.get(id)?.body),
      "latin1",
    ),
    model.mode,
  );
}

export function hasEnforcedBlocks(ours: Entry, template: Entry, ownership: Ownership): boolean {
  const found = findBlocks(bytesAsText(ours));
  return [...findBlocks(bytesAsText(template))].every(
    ([id, block]) => !enforcesBlock(ownership, id) || found.get(id)?.body === block?.body,
  );
}
