import { confinedDirectory } from "../layer-directory.js";
import { PIN_FILE } from "../paths.js";
import type { ChangePlan } from "../pull-request/proposal.js";
import { entryOf, type Tree } from "../tree.js";
import { comparePins, type Lock, lockOf, type PinChange, readPins, serializeLock } from "./lock.js";

export interface Bump {
  /** The lock's directory from the top of the repo: empty, or ending in `/`. */
  prefix: string;
  desired: Lock;
  changes: readonly PinChange[];
}

/** The line of a bump's commit message for one pin. */
export const offerLine = ({ ref, to }: PinChange) => `${ref}: ${to ?? "removed"}`;

/** Applies `changes` to the lock in `tree`, pin by pin, so that a person's edits to other pins stay. */
export function planBump({ prefix, desired, changes }: Bump, tree: Tree): ChangePlan {
  const before = readPins(confinedDirectory(tree).open(prefix || ".", {}));
  const after = new Map(before);
  for (const { ref, change } of changes) {
    const pin = desired.refs[ref];
    if (!pin) after.delete(ref);
    else if (change === "added" || before.has(ref)) after.set(ref, pin);
  }
  const path = prefix + PIN_FILE;
  const writes = new Map(comparePins(before, after).length > 0 ? [[path, entryOf(serializeLock(lockOf(after)))]] : []);
  return { writes, files: [], conflicts: [], adoption: false };
}
