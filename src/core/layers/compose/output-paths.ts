import { posix } from "node:path";
import { ReconcileError } from "../../errors.js";
import { checkInside, foldCase, isInState, prefixOf } from "../../paths.js";
import { type Entry, MODE } from "../../tree.js";

/** Returns a check for each file of an output: that every system can write it, and that no link leads out. */
export function outputChecker(): (path: string, entry: Entry, file: string) => void {
  const taken = new Map<string, { path: string; isDirectory: boolean; file: string }>();

  /** Returns whether the name was free. */
  const claim = (path: string, isDirectory: boolean, file: string): boolean => {
    const key = foldCase(path);
    const other = taken.get(key);
    if (!other) taken.set(key, { path, isDirectory, file });
    else if (other.path !== path) {
      const message = `"${path}" and "${other.path}" (from ${other.file}) differ only by case or accent encoding.`;
      throw new ReconcileError("layer", { file, message, hint: "Spell them alike, or delete one with a tombstone." });
    } else if (other.isDirectory !== isDirectory) {
      const message = `"${path}" is both a file and a directory: see also ${other.file}.`;
      throw new ReconcileError("layer", {
        file,
        message,
        hint: `Rename one, or add "${path}.delete" to the higher layer.`,
      });
    }
    return !other;
  };

  let lastPrefix = "";
  return (path, entry, file) => {
    checkNotState(path, file);
    claim(path, false, file);
    const prefix = prefixOf(path);
    let directory = prefix === lastPrefix ? "" : prefix.slice(0, -1);
    while (directory !== "" && claim(directory, true, file)) directory = prefixOf(directory).slice(0, -1);
    lastPrefix = prefix;
    if (entry.mode === MODE.symlink) checkSymlink(path, entry.bytes.toString(), file);
  };
}

function checkNotState(path: string, file: string): void {
  if (!isInState(path)) return;
  const message = `"${path}" lies in .treelay, which holds the destination's state.`;
  throw new ReconcileError("unsafe", { file, message, hint: "Use another path." });
}

/** With `..` only at its start, a target climbs through real directories alone, so no chain of links can lead out. */
function checkSymlink(path: string, target: string, file: string): void {
  const names = target.split(/[/\\]/).filter((name) => name !== "." && name !== "");
  const climbs = names.filter((name) => name === "..").length;
  const isRelative = target !== "" && !/^([/\\]|[a-z]:)/i.test(target);
  if (!isRelative || climbs !== names.lastIndexOf("..") + 1 || climbs >= path.split("/").length) {
    const message = `The symlink "${path}" points to "${target}", which may be outside the destination.`;
    throw new ReconcileError("unsafe", { file, message, hint: 'Use a relative target, with ".." only at its start.' });
  }
  const resolved = posix.join(posix.dirname(path), ...names);
  if (resolved !== ".") checkInside(resolved, { file });
}
