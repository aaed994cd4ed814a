import { posix } from "node:path";
import { type Position, ReconcileError } from "../errors.js";
import {
  ADDRESS_HINT,
  type GitAddress,
  isAbsolutePath,
  percentDecode,
  readAddress,
  withoutPassword,
} from "../git-address.js";
import { checkInside } from "../paths.js";

export interface LocalRef {
  kind: "local";
  path: string;
}

interface GitRef extends GitAddress {
  kind: "git";
  /** A branch, a tag, a commit, `semver:<range>` or `HEAD`. */
  requested: string;
  /** The layer's directory in the repo. Empty for its root. */
  path: string;
}

export interface NpmRef {
  kind: "npm";
  name: string;
  /** A semver range. */
  requested: string;
  path: string;
}

export type RemoteRef = GitRef | NpmRef;
export type Ref = LocalRef | RemoteRef;

export const SEMVER_PREFIX = "semver:";

const PACKAGE = /^((?:@\w[\w.~-]*\/)?\w[\w.~-]*)(?:@([^/\\?#]*))?(?:\?(.*))?$/;
// The rules of git-check-ref-format(1), and no start that git would read as an option or a forced refspec.
const BAD_REF_NAME = /^[-+]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|(^|\/)(\.|\/|$)|\.lock(\/|$)|\.$/u;

function badRef(text: string, at: Position, hint: string): ReconcileError {
  return new ReconcileError("layer", { ...at, message: `"${withoutPassword(text)}" is not a valid ref.`, hint });
}

export function isCommitId(text: string): boolean {
  return /^[\da-f]{40}$/i.test(text);
}

/** Tells a ref's kind by its shape. A bare word is a local path: see `packageNamed` for when there is none. */
export function parseRef(written: string, at: Position): Ref {
  const text = written.trim();
  if (text === "" || /\p{Cc}/u.test(text)) throw badRef(text, at, "Write a path, a git address or a package name.");
  if (/^file:/i.test(text)) return { kind: "local", path: filePath(text, at) };
  if (text.startsWith(".") || isAbsolutePath(text)) return { kind: "local", path: text };
  if (/^(git\+|github:|[a-z]+:\/\/)/i.test(text) || /^[^/:@]+@[^/:]+:/.test(text)) return parseGitRef(text, at);
  if (/^(npm:|@|[^/\\:]+@)/.test(text)) {
    const ref = packageNamed(text.replace(/^npm:/, ""), at);
    if (!ref) throw badRef(text, at, 'Write a package as "@scope/name@^1", or a directory as "./name".');
    return ref;
  }
  if (/^[^/\\]*:/.test(text)) {
    throw badRef(text, at, 'Write "./dir", "github:org/repo#ref", "git+https://host/org/repo.git#ref" or "npm:name".');
  }
  return { kind: "local", path: text };
}

/** The package that `text` could name. */
export function packageNamed(text: string, at: Position): NpmRef | undefined {
  const [, name, range, query] = PACKAGE.exec(text) ?? [];
  if (name === undefined) return undefined;
  return { kind: "npm", name, requested: range?.trim() || "*", path: layerPath(query, text, at) };
}

function filePath(text: string, at: Position): string {
  if (!/^file:\/\//i.test(text)) return text.slice("file:".length);
  const path = text.replace(/^file:\/\/(localhost)?/i, "");
  if (!path.startsWith("/")) throw badRef(text, at, 'Write "file:./dir" or "file:///absolute/dir".');
  return percentDecode(path).replace(/^\/(?=[a-z]:)/i, "");
}

function splitAt(text: string, mark: string): [string, string | undefined] {
  const index = text.indexOf(mark);
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}

function parseGitRef(text: string, at: Position): GitRef {
  const [beforeFragment, fragment = ""] = splitAt(text, "#");
  const [written, query] = splitAt(beforeFragment, "?");
  // A password with a bare "#" would push the rest of the address into the fragment.
  if (/@[^/]+\/.*(#|\.git$)/.test(fragment)) throw badRef(text, at, "Percent-encode the password.");
  if (fragment.includes("?path=")) throw badRef(text, at, 'Put "?path=<dir>" before "#<ref>".');
  const isShorthand = /^github:/i.test(written);
  if (isShorthand && !/^github:\w[\w.-]*\/[\w.-]+$/i.test(written)) {
    throw badRef(text, at, 'Write "github:org/repo", with "?path=<dir>" for a directory in it.');
  }
  const address = readAddress(written.replace(/^github:/i, "https://github.com/").replace(/^git\+/i, ""));
  if (!address) throw badRef(text, at, ADDRESS_HINT);
  const requested = isCommitId(fragment) ? fragment.toLowerCase() : fragment || "HEAD";
  checkRequested(requested, at);
  return { kind: "git", ...address, requested, path: layerPath(query, text, at) };
}

export function isRefName(text: string): boolean {
  return !BAD_REF_NAME.test(text);
}

/** Refuses what cannot be a branch, tag, commit or range. */
export function checkRequested(requested: string, at: Position): void {
  if (requested.startsWith(SEMVER_PREFIX) || isRefName(requested)) return;
  throw new ReconcileError("layer", {
    ...at,
    message: `"${requested}" is not the name of a branch, tag or commit.`,
    hint: 'For a range of versions, write "#semver:^1".',
  });
}

function layerPath(query: string | undefined, text: string, at: Position): string {
  if (query === undefined) return "";
  if (!/^path=[^&]*$/.test(query))
    throw badRef(withoutPassword(text).replace(/\?.*/, "?…"), at, 'The only query is "?path=<dir>".');
  const path = posix.normalize(percentDecode(query.slice("path=".length))).replace(/^\/|\/$/g, "");
  if (path === "." || path === "") return "";
  checkInside(path, at);
  return path;
}

/** A ref's one spelling, which is its key in the lock. It holds no password. */
export function refKey(ref: RemoteRef): string {
  const query = ref.path && `?path=${ref.path.replace(/[%#&]/g, encodeURIComponent)}`;
  return ref.kind === "git" ? `git+${ref.url}${query}#${ref.requested}` : `npm:${ref.name}@${ref.requested}${query}`;
}
