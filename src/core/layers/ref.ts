import { posix } from "node:path";
import { type Position, ReconcileError } from "../errors.js";
import { checkInside } from "../paths.js";

export interface LocalRef {
  kind: "local";
  path: string;
}

/** Where a git repo is. `url` is safe to show and to store: what a web address held before its `@` is in `login`. */
export interface GitAddress {
  url: string;
  login?: { user: string; token: string };
}

export interface GitRef extends GitAddress {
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

const ABSOLUTE = /^([/\\]|[a-z]:)/i;
const SCP_LIKE = /^(?:\w[\w.~+-]*@)?(?:[a-z\d][\w.-]+|\[[\da-f:]+\]):(?![-:]|\/\/)\S+$/i;
const PACKAGE = /^((?:@\w[\w.~-]*\/)?\w[\w.~-]*)(?:@([^/\\?#]*))?(?:\?(.*))?$/;
// The rules of git-check-ref-format(1), and no start that git would read as an option or a forced refspec.
const BAD_REF_NAME = /^[-+]|[\p{Cc} ~^:?*[\\]|\.\.|@\{|(^|\/)(\.|\/|$)|\.lock(\/|$)|\.$/u;

/** Text that may be an address, without what could be its password. */
export function withoutPassword(text: string): string {
  return text
    .replace(/(:\/\/)[^/@]*:.*@/s, "$1")
    .replace(/(https?:\/\/)[^/]*@/i, "$1")
    .replace(/^[^/:@]+:[^/@]+@(?=[^/]+:)/, "");
}

function badRef(text: string, at: Position, hint: string): ReconcileError {
  return new ReconcileError("layer", { ...at, message: `"${withoutPassword(text)}" is not a valid ref.`, hint });
}

export function isAbsolutePath(path: string): boolean {
  return ABSOLUTE.test(path);
}

/** Whether a git address names a repo of this machine. */
export function isLocalUrl(url: string): boolean {
  return /^file:/i.test(url) || isAbsolutePath(url);
}

/** Refuses a repo of this machine. `who` is the content that names it. */
export function refuseLocal(url: string, who: string, at: Position = {}): void {
  if (!isLocalUrl(url)) return;
  const message = `${who} cannot name "${url}" on this machine.`;
  throw new ReconcileError("unsafe", { ...at, message, hint: "Use a path in the same repo, or a network address." });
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
  return decode(path).replace(/^\/(?=[a-z]:)/i, "");
}

/** Undoes percent-encoding, and leaves a lone `%` as it is. */
function decode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}

function splitAt(text: string, mark: string): [string, string | undefined] {
  const index = text.indexOf(mark);
  return index < 0 ? [text, undefined] : [text.slice(0, index), text.slice(index + 1)];
}

function parseGitRef(text: string, at: Position): GitRef {
  const [beforeFragment, fragment = ""] = splitAt(text, "#");
  const [written, query] = splitAt(beforeFragment, "?");
  // The real address stands behind a password that holds a bare "#".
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

const ADDRESS_HINT =
  'A git address is "https://host/repo", "ssh://git@host/repo", "git@host:repo" or "file:///absolute/repo".';

/** Refuses all that git could take for an option or a transport helper, and gives one spelling for the rest. */
export function parseGitAddress(text: string, at: Position): GitAddress {
  const address = readAddress(text);
  if (address) return address;
  const message = `"${withoutPassword(text)}" is not a git address.`;
  throw new ReconcileError("unsafe", { ...at, message, hint: ADDRESS_HINT });
}

/** A config is printed, cached and copied into satellites, so an address from it holds no secret. */
export function parsePlainAddress(text: string, at: Position): string {
  const { url, login } = parseGitAddress(text, at);
  if (!login) return url;
  throw new ReconcileError("config", {
    ...at,
    message: `The address of ${url} holds a user name or password.`,
    hint: 'Remove it, and give the forge a "credentials" name.',
  });
}

const withoutLastSlash = (text: string) => text.replace(/(?<!\/)\/+$/, "");

function readAddress(written: string): GitAddress | undefined {
  if (/\p{Cc}/u.test(written)) return undefined;
  // npm allows an scp-like address behind ssh://.
  const text = written.replace(/^ssh:\/\/(?=[^/:@]+@[^/:@[]+:(?!\d*\/))/i, "");
  const local = withoutLastSlash(text);
  if (/^file:\/\/(localhost)?\/./i.test(local) || isAbsolutePath(local)) return { url: local };
  if (!/^(https?|ssh|git):\/\//i.test(text)) {
    const isScpLike = SCP_LIKE.test(text) && !/^(file|https?|ssh):/i.test(text) && withoutPassword(text) === text;
    return isScpLike ? { url: text } : undefined;
  }
  if (!URL.canParse(text)) return undefined;
  const { protocol, username, password, host, pathname, search, hash } = new URL(text);
  let path = withoutLastSlash(pathname);
  // A password with a bare "/" or "#" in it spills into the rest, and leaves an "@" in the path, or no path.
  const isSpilt = path === "" || /[^/]@/.test(path) || /^[^/]*\/\/[^/]*:[/\\]/.test(text);
  if (isSpilt || !/^[\w[]/.test(host) || search || hash) return undefined;
  if (host.toLowerCase() === "github.com") path = path.replace(/(\.git)?$/, ".git");
  if (protocol.startsWith("http")) {
    const url = `${protocol}//${host}${path}`;
    return username || password ? { url, login: { user: decode(username), token: decode(password) } } : { url };
  }
  if (decode(username).startsWith("-")) return undefined;
  return { url: `${protocol}//${username && `${username}@`}${host.toLowerCase()}${path}` };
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
  const path = posix.normalize(decode(query.slice("path=".length))).replace(/^\/|\/$/g, "");
  if (path === "." || path === "") return "";
  checkInside(path, at);
  return path;
}

/** A ref's one spelling, which is its key in the lock. It holds no password. */
export function refKey(ref: RemoteRef): string {
  const query = ref.path && `?path=${ref.path.replace(/[%#&]/g, encodeURIComponent)}`;
  return ref.kind === "git" ? `git+${ref.url}${query}#${ref.requested}` : `npm:${ref.name}@${ref.requested}${query}`;
}
