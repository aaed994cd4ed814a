import { hasMarkers } from "../merge/text/markers.js";
import { gather } from "../need.js";
import { entryAt, type Tree } from "../tree.js";
import type { Summary } from "./state/state.js";
import type { ConflictRecord } from "./state/state-files.js";

/** The recorded conflicts whose markers or `.rej` file are still there. */
export function openConflicts(state: Pick<Summary, "conflicts"> | undefined, repo: Tree): ConflictRecord[] {
  return gather(state?.conflicts ?? [], (conflict) => {
    const entry = entryAt(repo, conflict.rej ?? conflict.path);
    return entry && (conflict.rej !== undefined || hasMarkers(entry.bytes)) ? [conflict] : [];
  }).flat();
}
