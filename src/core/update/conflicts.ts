import { hasMarkers } from "../merge/text/markers.js";
import { gather } from "../need.js";
import { entryAt, type Tree } from "../tree.js";
import type { Obstacle } from "./files/path-collisions.js";
import type { ConflictRecord, Summary } from "./state/state.js";

/** The recorded conflicts whose markers or `.rej` file are still there. */
export function openConflicts(state: Pick<Summary, "conflicts"> | undefined, repo: Tree): ConflictRecord[] {
  return gather(state?.conflicts ?? [], (conflict) => {
    const entry = entryAt(repo, conflict.rej ?? conflict.path);
    return entry && (conflict.rej !== undefined || hasMarkers(entry.bytes)) ? [conflict] : [];
  }).flat();
}

/** `<path>.rej`, or a numbered name where that is somebody else's file. */
export function rejPath(path: string, obstacle: Obstacle | undefined, isTaken: (path: string) => boolean): string {
  // There is no room below an obstacle, so the rest of the path becomes part of the name.
  const names = path.split("/");
  const rest = names.splice((obstacle?.path ?? path).split("/").length);
  const stem = [names.join("/"), ...rest].join("~");
  let name = `${stem}.rej`;
  for (let number = 2; isTaken(name); number++) name = `${stem}.${number}.rej`;
  return name;
}
