import { type Entry, entryOf, latin1Entry, latin1Of, MODE, type Mode, withMode } from "../tree.js";
import type { Obstacle } from "./files/path-collisions.js";
import type { FileResult } from "./plan-file.js";

// A `.rej` file holds the template's version of a file, or else a note. `resolve` reads notes back, also those that
// earlier releases wrote, so their wording is fixed.
const NOTE_END = "Delete this .rej file when you have decided.";
const SYMLINK = "The template has a symlink here, to: ";
export const REMOVED_BUT_EDITED = "The template removed this file, but it has local edits.";

export const rejNote = (text: string) => entryOf(`${text}\n${NOTE_END}\n`);

/** A conflict that leaves the repo's file alone, and puts the template's version beside it. */
export function rejected(ours: Entry | undefined, theirs: Entry | undefined, note: string): FileResult {
  let rej = theirs ?? rejNote(`${note}\nKeep the file or delete it.`);
  if (theirs?.mode === MODE.symlink) rej = rejNote(SYMLINK + theirs.bytes);
  return { change: "conflict", entry: ours, rej, note };
}

/** The template's file or symlink that a `.rej` file stands for. `undefined` for any other note. */
export function templateInRej(rej: Entry, mode: Mode = MODE.file): Entry | undefined {
  const text = latin1Of(rej).trimEnd();
  if (!text.endsWith(NOTE_END)) return withMode(rej, mode);
  const target = new RegExp(`^${SYMLINK}(.*)`).exec(text)?.[1];
  return target === undefined ? undefined : latin1Entry(target, MODE.symlink);
}

/** Whether a note asks for the whole file to be deleted. Other notes ask that of a key or a block. */
export const asksForRemoval = (rej: Entry) => latin1Of(rej).startsWith("The template removed this file");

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
