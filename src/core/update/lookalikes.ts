import { once } from "../memo.js";
import { isOpaque, withLf } from "../merge/compare.js";
import { gather } from "../need.js";
import type { Entry } from "../tree.js";

/** Git takes a half for a rename. The margin is for collisions in its hash table. */
const SHARE = 0.4;

/** The pieces by which git compares two files: lines, cut after 64 bytes. */
const piecesOf = (bytes: Buffer): string[] => (isOpaque(bytes) ? [] : (withLf(bytes).match(/[^\n]{0,63}./gs) ?? []));

/**
 * Returns a test of whether git could take a new file for one of the `removed` under another name. It would then merge
 * another branch's edit of the removed file into the new one, with no conflict. The test may throw a `Need`.
 */
export function passesForRenameOf(removed: readonly Entry[]): (added: Entry) => boolean {
  if (removed.length === 0) return () => false;
  const known = once(() => new Set(gather(removed, ({ bytes }) => bytes).flatMap(piecesOf)));
  return ({ bytes }) => {
    const pieces = piecesOf(bytes);
    return pieces.filter((piece) => known().has(piece)).join("").length > SHARE * pieces.join("").length;
  };
}
