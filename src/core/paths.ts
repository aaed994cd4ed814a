import { posix } from "node:path";
import { type Position, ReconcileError } from "./errors.js";
import { type Entry, isTree, lookup, MODE, type Tree } from "./tree.js";

/** Where a destination keeps its state. */
export const STATE_DIRECTORY = ".treelay";
/** A template's lock of remote refs. */
export const PIN_FILE = "treelay.lock";

/** A repo's own config, and the one that its policy writes. */
export const CONFIG_FILE = ".stagefreight.yml";
export const MANAGED_FILE = ".stagefreight/managed.yml";

const MAX_SYMLINKS = 40;

// The spellings that NTFS and HFS+ take for `.git`, as git's own protectNTFS and protectHFS checks list them.
const IGNORED_BY_HFS = /[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g;
const GIT_NAME = /(\.git|git~1)[. ]*(:[^/\\]*)?/.source;
const GIT_DIRECTORY = new RegExp(`^${GIT_NAME}$`, "i");
/** A name that is empty, `.`, `..` or git's own, a drive letter, or a NUL. */
const UNSAFE_PATH = new RegExp(String.raw`(^|[/\\])(\.{0,2}|${GIT_NAME})([/\\]|$)|^[a-z]:|\0`, "i");

export function isGitDirectory(name: string): boolean {
  return GIT_DIRECTORY.test(name.replace(IGNORED_BY_HFS, ""));
}

/** False for a path that could land outside its root or in `.git`, on any system. */
export function isPlainPath(path: string): boolean {
  return !UNSAFE_PATH.test(path.replace(IGNORED_BY_HFS, ""));
}

/** Whether a path is the state's directory or lies in it, on any system. */
export function isInState(path: string): boolean {
  return /^\.treelay[. ]*([/\\]|$)/i.test(path);
}

export function checkInside(path: string, at: Position): void {
  if (!isPlainPath(path)) {
    throw new ReconcileError("unsafe", {
      ...at,
      message: `The path "${path}" is not a plain path inside the repo.`,
      hint: "Use a relative path that stays out of .git.",
    });
  }
}

/** What `path` names in `root`, following symlinks as long as they stay inside it and out of `.git`. */
export function resolveInside(root: Tree, path: string, at: Position): { path: string; node?: Entry | Tree } {
  let current = path;
  for (let links = 0; links <= MAX_SYMLINKS; links++) {
    current = normalPath(current);
    if (current === ".") return { path: "", node: root };
    checkInside(current, at);
    const target = followFirstLink(root, current.split("/"));
    if (target === undefined) return { path: current, node: lookup(root, current) };
    current = target;
  }
  throw new ReconcileError("unsafe", { ...at, message: `"${path}" is a loop of symlinks.`, hint: "Remove one." });
}

function followFirstLink(root: Tree, names: string[]): string | undefined {
  let node: Entry | Tree | undefined = root;
  for (const [index, name] of names.entries()) {
    node = isTree(node) ? node.children().get(name) : undefined;
    if (!node || isTree(node) || node.mode !== MODE.symlink) continue;
    const target = node.bytes.toString();
    return posix.join(...(posix.isAbsolute(target) ? [] : names.slice(0, index)), target, ...names.slice(index + 1));
  }
  return undefined;
}

/** A name that is not UTF-8 is decoded with U+FFFD, so it cannot be opened or written again. */
export function isGarbled(name: string): boolean {
  return name.includes("\ufffd");
}

/** One spelling for all the names that Windows or macOS take for the same file. */
export function foldCase(path: string): string {
  return path.normalize().toLowerCase();
}

/** Whether `path` is `parent` or lies below it, on a disk that ignores case. */
export const liesAt = (path: string, parent: string) => `${foldCase(path)}/`.startsWith(`${foldCase(parent)}/`);

/** The directory of a path with its final slash, or nothing for one at the root. */
export function prefixOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}

/** A path as a part of a URL. */
export function encodePath(path: string): string {
  return path.split("/").map(encodeURIComponent).join("/");
}

/** One spelling for a `/`-separated path: no `.` or doubled slash within it, and no slash at its end. */
export function normalPath(path: string): string {
  return posix.normalize(path).replace(/(.)\/$/, "$1");
}

/** A name as git writes it: in C quotes if it holds a control character, a quote or a backslash. */
export function quotePath(name: string): string {
  const octal = (byte: number) => `\\${byte.toString(8).padStart(3, "0")}`;
  const escaped = name
    .replace(/["\\]/g, "\\$&")
    .replace(/\p{Cc}/gu, (each) => [...Buffer.from(each)].map(octal).join(""));
  return escaped === name ? name : `"${escaped}"`;
}
