import { ReconcileError } from "../../errors.js";
import { fileIn, type LayerDirectory } from "../../layer-directory.js";
import { gather } from "../../need.js";
import { deferredEntry, type Entry } from "../../tree.js";

const POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\noid sha256:/;

/** A pointer must not be shipped in the place of its file. */
function refusePointer(entry: Entry, file: string, hint: string): void {
  if (!POINTER.test(entry.bytes.toString("latin1", 0, 64))) return;
  throw new ReconcileError("layer", { file, message: "This file is in Git LFS, whose content is not fetched.", hint });
}

/** A fetched commit holds only a pointer for each LFS file. */
export function refuseLfsPointers(dir: LayerDirectory, files: ReadonlyMap<string, Entry>): void {
  if (dir.origin?.kind !== "git") return;
  const hint = 'Commit it as a plain file, list it under "ignore" in that layer, or use a local clone.';
  gather(files, ([path, entry]) => refusePointer(entry, fileIn(dir, path), hint));
}

/** Wraps a checkout's LFS file, which may still be a pointer. That is an error only once the file is read. */
export function checkedOutFile(entry: Entry, file: string): Entry {
  return deferredEntry(entry, () => {
    refusePointer(entry, file, "Run git lfs pull, or have the job check out LFS files.");
    return entry;
  });
}
