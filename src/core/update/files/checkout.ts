import { sameIgnoringLineEnds } from "../../merge/text/compare.js";
import {
  type Entry,
  entryAt,
  entryOf,
  latin1Entry,
  latin1Of,
  MODE,
  type Mode,
  type Tree,
  withMode,
} from "../../tree.js";
import { readBaseline } from "../state/state.js";
import type { BaselineFile } from "../state/state-index.js";
import { blocksLike } from "./block-parts.js";
import { type CurrentSecrets, restoreSecrets } from "./secrets.js";

/** What sets a directory on disk apart from a commit. */
export interface Checkout {
  /** False on Windows, where no file is executable and git checks a symlink out as a file that holds its target. */
  hasModes: boolean;
  /** Whether git ignores an untracked file or a whole directory. May throw a `Need`. */
  isIgnored(path: string): boolean;
  /** Whether the last commit has the file. May throw a `Need`. */
  isCommitted(path: string): boolean;
  /** Whether the last commit that had `path` had `other` too. False if git cannot tell. May throw a `Need`. */
  hadBoth(path: string, other: string): boolean;
  /** Whether `other` came in the commit that removed `path`, or both are uncommitted changes. May throw a `Need`. */
  cameInPlaceOf(path: string, other: string): boolean;
}

/** A repo's files, in a directory or in a commit. */
export interface RepoView {
  repo: Tree;
  /** Absent for a commit. */
  checkout?: Checkout;
}

/** The repo's file. Where the disk cannot tell its mode, it has the `expected` one. */
export function repoEntry({ repo, checkout }: RepoView, path: string, expected: Mode | undefined): Entry | undefined {
  const entry = entryAt(repo, path);
  return expected && checkout?.hasModes === false && entry?.mode === MODE.file ? withMode(entry, expected) : entry;
}

const isLink = (file: { mode: Mode }) => file.mode === MODE.symlink;

/** The same content, but for what a CRLF checkout does to it. */
export function sameContent(a: Entry, b: Entry): boolean {
  return isLink(a) === isLink(b) && (a.id === b.id || sameIgnoringLineEnds(a.bytes, b.bytes));
}

/** Whether the repo's file equals its baseline. Reads no content where the ids settle it. */
export function isUnedited(repo: Tree, ours: Entry, base: BaselineFile): boolean {
  if (ours.mode !== base.mode && !base.onlyBlocks) return false;
  if (ours.id === base.id) return true;
  const stored = baseContent(repo, base, ours);
  return stored !== undefined && sameIgnoringLineEnds(managedPart("", ours, base, stored).bytes, stored.bytes);
}

/** The part of the repo's file to compare with its baseline: all of it, or only its blocks. */
export function managedPart(path: string, ours: Entry, base: BaselineFile, stored: Entry): Entry {
  return base.onlyBlocks ? blocksLike(path, stored, ours) : ours;
}

/** The baseline's content, unless it is lost. Secrets are filled in from the repo's file or from `current`. */
export function baseContent(repo: Tree, base: BaselineFile, ours: Entry | undefined, current?: CurrentSecrets) {
  const stored = readBaseline(repo, base);
  if (!stored || !base.secret || !ours) return stored && withMode(stored, base.mode);
  return entryOf(restoreSecrets(stored.bytes, ours.bytes, current), base.mode);
}

/** `entry` with CRLF line ends, if every line of the text file `model` has one. */
export function withLineEndsOf(model: Entry, entry: Entry): Entry {
  const text = latin1Of(model);
  if (!text.includes("\r\n") || /(?<!\r)\n|\0/.test(text) || entry.bytes.includes(0)) return entry;
  return latin1Entry(latin1Of(entry).replace(/\r?\n/g, "\r\n"), entry.mode);
}
