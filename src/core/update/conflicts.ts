import { hasMarkers } from "../merge/file.js";
import { gather } from "../need.js";
import { entryAt, type Tree } from "../tree.js";
import type { Conflict, StateLock } from "./state.js";

/** The recorded conflicts whose markers or `.rej` file are still there. */
export function openConflicts(lock: StateLock | undefined, repo: Tree): Conflict[] {
  return gather(lock?.conflicts ?? [], (conflict) => {
    const entry = entryAt(repo, conflict.rej ?? conflict.path);
    return entry && (conflict.rej !== undefined || hasMarkers(entry.bytes)) ? [conflict] : [];
  }).flat();
}

/** `<path>.rej`, or a numbered name where that is somebody else's file. */
export function rejPath(path: string, isTaken: (path: string) => boolean): string {
  let name = `${path}.rej`;
  for (let number = 2; isTaken(name); number++) name = `${path}.${number}.rej`;
  return name;
}
