import { ReconcileError } from "../errors.js";
import { gather } from "../need.js";
import { fileIn, type Place } from "../place.js";
import type { Entry } from "../tree.js";

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:/;

/** A fetched commit holds only a pointer for each LFS file, which must not be shipped in the file's place. */
export function refuseLfsPointers(place: Place, files: ReadonlyMap<string, Entry>): void {
  if (place.origin?.kind !== "git") return;
  gather(files, ([path, entry]) => {
    if (!POINTER.test(entry.bytes.toString("latin1", 0, 64))) return;
    throw new ReconcileError("layer", {
      file: fileIn(place, path),
      message: "This file is in Git LFS, whose content is not fetched.",
      hint: 'Commit it as a plain file, list it under "ignore" in that layer, or use a local clone.',
    });
  });
}
