import { posix } from "node:path";
import { once } from "../memo.js";
import { isOpaque, withLf } from "../merge/text/compare.js";
import { gather } from "../need.js";
import { BASELINE_DIRECTORY, ENCODED_DIRECTORY, isInState } from "../paths.js";
import { entryAt, entryOf, isRegularFile, type Tree, type Writes } from "../tree.js";

/** Git takes a half for a rename. The margin is for collisions in its hash table. */
const SHARE = 0.4;

/** The pieces by which git compares two files: lines, cut after 64 bytes. */
const piecesOf = (bytes: Buffer): string[] => (isOpaque(bytes) ? [] : (withLf(bytes).match(/[^\n]{0,63}./gs) ?? []));

/**
 * Git may take a new baseline copy for a removed file under another name. It then merges another branch's edit of that
 * file into the copy, with no conflict. This gives `writes` with each such copy encoded. They are for a branch that
 * left `forkPoint`, and has made the `earlier` changes since. May throw a `Need`.
 */
export function withLookalikesEncoded(writes: Writes, forkPoint: Tree, earlier?: Writes): Writes {
  const changes = [...new Map([...(earlier ?? []), ...writes])];
  const gone = changes.filter(([path, entry]) => !entry && !isInState(path));
  const removed = gather(gone, ([path]) => entryAt(forkPoint, path)).filter(isRegularFile);
  if (removed.length === 0) return writes;

  const known = once(() => new Set(gather(removed, ({ bytes }) => bytes).flatMap(piecesOf)));
  const result = new Map(writes);
  gather(changes, ([path, entry]) => {
    if (!entry || posix.dirname(path) !== BASELINE_DIRECTORY || entryAt(forkPoint, path)) return;
    const pieces = piecesOf(entry.bytes);
    if (pieces.filter((piece) => known().has(piece)).join("").length <= SHARE * pieces.join("").length) return;
    if (earlier?.has(path)) result.set(path, undefined);
    else result.delete(path);
    result.set(`${ENCODED_DIRECTORY}/${posix.basename(path)}`, entryOf(`${entry.bytes.toString("base64")}\n`));
  });
  return result;
}
