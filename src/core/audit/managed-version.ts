import { isOpaque, withLf } from "../merge/text/compare.js";
import { withKeysOf } from "../reflux/keys.js";
import { type Entry, isRegularFile, latin1Entry } from "../tree.js";
import { blocksLike } from "../update/files/block-parts.js";
import { withLineEndsOf } from "../update/files/checkout.js";
import { withRepoKeys } from "../update/files/excluded-keys.js";
import { type KeyChange, keyChanges, ownKeys } from "../update/files/own-keys.js";

/** The parts of a file that belong to the repo, and so do not count as edits. */
export interface OwnParts {
  onlyBlocks: boolean;
  excludedKeys: readonly string[];
  ownMaps: readonly string[] | undefined;
}

export interface ManagedVersion {
  entry: Entry;
  /** How it differs from the template's, if the file has keys. */
  changes?: KeyChange[];
}

/** The repo's file without its own parts, and with the line ends of `base`. What still differs from `base` is an edit. */
export function managedVersion(path: string, base: Entry, ours: Entry, own: OwnParts): ManagedVersion {
  if (ours.id === base.id || ![base, ours].every((each) => isRegularFile(each) && !isOpaque(each.bytes))) {
    return { entry: ours };
  }
  const plain = base.bytes.includes("\r\n") ? withLineEndsOf(base, ours) : latin1Entry(withLf(ours.bytes), ours.mode);
  if (own.onlyBlocks) return { entry: blocksLike(path, base, plain) };

  const entry = withRepoKeys(path, plain, base, own.excludedKeys) ?? plain;
  const all = entry.id === base.id ? [] : keyChanges(path, base, entry);
  if (!all) return { entry };
  const added = ownKeys(path, all, own.ownMaps);
  const changes = all.filter((change) => !added.includes(change));
  // If the template gives only part of the file, key order and comments belong to the repo too.
  if (added.length === 0 && !own.ownMaps) return { entry, changes };
  const pointers = changes.map(({ pointer }) => pointer);
  return { entry: withKeysOf(path, base, entry, pointers, entry.mode) ?? entry, changes };
}
