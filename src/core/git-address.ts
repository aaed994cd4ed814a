import { type Position, ReconcileError } from "./errors.js";

/** A git repo's address. `url` is safe to show and store: a user name and password are moved to `login`. */
export interface GitAddress {
  url: string;
  login?: { user: string; token: string };
}

const ABSOLUTE = /^([/\\]|[a-z]:)/i;
const SCP_LIKE = /^(?:\w[\w.~+-]*@)?(?:[a-z\d][\w.-]+|\[[\da-f:]+\]):(?![-:]|\/\/)\S+$/i;

export const ADDRESS_HINT =
  'A git address is "https://host/repo", "ssh://git@host/repo", "git@host:repo" or "file:///absolute/repo".';

/** Text that may be an address, without what could be its password. */
export function withoutPassword(text: string): string {
  return text
    .replace(/(:\/\/)[^/@]*:.*@/s, "$1")
    .replace(/(https?:\/\/)[^/]*@/i, "$1")
    .replace(/^[^/:@]+:[^/@]+@(?=[^/]+:)/, "");
}

export function isAbsolutePath(path: string): boolean {
  return ABSOLUTE.test(path);
}

/** Whether a git address names a repo of this machine. */
export function isLocalUrl(url: string): boolean {
  return /^file:/i.test(url) || isAbsolutePath(url);
}

/** Throws for a repo on this machine. `who` is the subject of the message, such as "A fetched preset". */
export function refuseLocal(url: string, who: string, at: Position = {}): void {
  if (!isLocalUrl(url)) return;
  const message = `${who} cannot name "${url}" on this machine.`;
  throw new ReconcileError("unsafe", { ...at, message, hint: "Use a path in the same repo, or a network address." });
}

/** Normalizes an address. Throws for anything that git could read as an option or a transport helper. */
export function parseGitAddress(text: string, at: Position): GitAddress {
  const address = readAddress(text);
  if (address) return address;
  const message = `"${withoutPassword(text)}" is not a git address.`;
  throw new ReconcileError("unsafe", { ...at, message, hint: ADDRESS_HINT });
}

/** As `parseGitAddress`, but refuses a login, because configs are printed, cached and copied into satellites. */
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

/** As `parseGitAddress`, but returns `undefined` for an invalid address. */
export function readAddress(written: string): GitAddress | undefined {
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
    return username || password
      ? { url, login: { user: percentDecode(username), token: percentDecode(password) } }
      : { url };
  }
  if (percentDecode(username).startsWith("-")) return undefined;
  return { url: `${protocol}//${username && `${username}@`}${host.toLowerCase()}${path}` };
}

/** Undoes percent-encoding, and leaves a lone `%` as it is. */
export function percentDecode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll("%", ""), "hex").toString());
}
