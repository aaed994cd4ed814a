import { findBlocks, withBodies } from "../../blocks/blocks.js";
import { coversPointer } from "../../key-pointer.js";
import { type Entry, isRegularFile, latin1Entry, latin1Of } from "../../tree.js";
import type { Ownership } from "./ownership.js";

/** In a file of blocks, a pointer names one of them. */
export const enforcesBlock = ({ enforced, keys }: Ownership, id: string) =>
  enforced || keys.some((key) => coversPointer(key, `/${id}`));

/** The managed part of the repo's file: its versions of the blocks of `model`, in the order of `model`. */
export function blocksLike(path: string, model: Entry, ours: Entry): Entry {
  const found = findBlocks(isRegularFile(ours) ? latin1Of(ours) : "");
  const text = withBodies(path, latin1Of(model), (id) => found.get(id)?.body);
  return latin1Entry(text, model.mode);
}

export function hasEnforcedBlocks(ours: Entry, template: Entry, ownership: Ownership): boolean {
  const found = findBlocks(latin1Of(ours));
  return [...findBlocks(latin1Of(template))].every(
    ([id, block]) => !enforcesBlock(ownership, id) || found.get(id)?.body === block?.body,
  );
}
