import { tmpdir } from "node:os";
import { type ErrorCode, ReconcileError } from "../../core/errors.js";
import { parsePlainAddress } from "../../core/git-address.js";
import { redact } from "../../core/redact.js";
import { backOff } from "../retry.js";
import { type FailureKind, failureKind, reasonOf } from "./failure.js";
import { type GitOptions, type GitResult, runGit } from "./process.js";
import { checkGitVersion } from "./version.js";

export interface Remote {
  url: string;
  /** Asked at each use, since an App's token expires. Without one, git uses the user's own credentials. */
  login?(): Promise<{ user: string; token: string } | undefined>;
  /** The same repo with other credentials, tried if these are refused. */
  fallback?: Remote;
  /** The hint for a failure. It names the token that was sent, or the variables that were tried. */
  advice?(isDenied: boolean): string | undefined;
}

/** A fetch of the refs named and nothing else. */
export const FETCH = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"];

/** The config with which a repository may lack the objects that `filter` leaves out. */
export const partialClone = (filter: string) =>
  Object.entries({ "remote.origin.promisor": "true", "remote.origin.partialclonefilter": filter });

export const missingObject = (url: string, id: string) =>
  new ReconcileError("git", { message: `${url} did not send the object ${id}.` });

const MAX_REDIRECTS = 5;
const REDIRECTED = /returned error: 30[12378]/;

/** The remote to use in place of another, after a redirect or a fallback. */
const moved = new WeakMap<Remote, Remote>();

/** Git config that names the remote `origin` and sends its token to that URL alone, and the secrets that it holds. */
async function remoteConfig(remote: Remote): Promise<{ config: Array<[string, string]>; secrets: string[] }> {
  // Git gets the normalised URL. It could parse the original as a transport helper, as a relative path, or as a
  // different host from the one that the token was chosen for.
  const url = parsePlainAddress(remote.url, {});
  const config: Array<[string, string]> = [
    ["remote.origin.url", url],
    ["protocol.ext.allow", "never"],
  ];
  const login = /^https?:/i.test(url) ? await remote.login?.() : undefined;
  if (!login) return { config, secrets: [] };
  const header = `http.${url}.extraheader`;
  const basic = Buffer.from(`${login.user}:${login.token}`).toString("base64");
  // The empty value clears inherited headers. After a redirect, git sends the header to the new host, whichever it is.
  config.push(
    [header, ""],
    [header, `Authorization: Basic ${basic}`],
    [`http.${url}.followRedirects`, "false"],
    // If the token were refused, git would blame the user's stored password, and erase it.
    ["credential.helper", ""],
  );
  return { config, secrets: [basic, login.token] };
}

/**
 * Runs a git command that names `origin`, and retries it after a transient fault. That is safe for a push too, which
 * has a lease, and finds the ref up to date if only the answer was lost.
 */
export async function runRemote(remote: Remote, args: readonly string[], options: GitOptions): Promise<GitResult> {
  for (let retries = 0; ; retries++) {
    const result = await runFollowing(remote, args, options);
    if (result.ok) return result;
    const kind = failureKind(result);
    if (kind === "other") await checkGitVersion(options.env);
    if ((kind !== "transient" && kind !== "rate-limit") || !(await backOff(retries))) return result;
  }
}

/** Follows the redirect of a renamed repo. The token goes along only on the same host. */
async function runFollowing(remote: Remote, args: readonly string[], options: GitOptions): Promise<GitResult> {
  for (let redirects = 0; ; redirects++) {
    const current = moved.get(remote) ?? remote;
    const { config, secrets } = await remoteConfig(current);
    const connected = { ...options, config: [...(options.config ?? []), ...config] };
    const result = await runGit(args, connected).catch((error: ReconcileError) => {
      if (error.code !== "unreachable") throw error;
      throw error.amend(({ message }) => ({ message: `${remote.url}: ${message}` }));
    });
    if (result.ok) return result;
    const isRedirected = redirects < MAX_REDIRECTS && REDIRECTED.test(result.stderr);
    const isRefused = ["denied", "not-found"].includes(failureKind(result));
    const target = isRedirected ? await redirectTarget(current, connected) : isRefused && current.fallback;
    // A server may quote the token that it refuses, and its words end up in errors and reports.
    if (!target) return { ...result, stdout: redact(result.stdout, secrets), stderr: redact(result.stderr, secrets) };
    moved.set(remote, target);
  }
}

/** As `runRemote`, for its output. A failure is thrown, as "Could not `action` …". */
export async function askRemote(
  action: string,
  remote: Remote,
  args: readonly string[],
  options: GitOptions,
): Promise<string> {
  const result = await runRemote(remote, args, options);
  if (!result.ok) throw remoteError(action, remote, result);
  return result.stdout;
}

/** Git shows a redirect's target only in its trace. Asking through git keeps the user's proxy and certificates. */
async function redirectTarget(remote: Remote, options: GitOptions): Promise<Remote | undefined> {
  const env = { ...options.env, GIT_TRACE_CURL: "2", GIT_TRACE_CURL_NO_DATA: "1", GIT_TRACE_REDACT: "1" };
  const { stderr } = await runGit(["ls-remote", "origin", "HEAD"], { ...options, env, input: undefined });
  const location = /<= Recv header: location: *(\S+)/i.exec(stderr)?.[1];
  const asked = new URL(`${remote.url}/info/refs`);
  if (location === undefined || !URL.canParse(location, asked.href)) return undefined;
  const { origin, protocol, pathname } = new URL(location, asked);
  // Anything else is a sign-in page, or a downgrade from https.
  if (!pathname.endsWith("/info/refs") || (protocol !== asked.protocol && protocol !== "https:")) return undefined;
  const url = origin + pathname.slice(0, -"/info/refs".length);
  return origin === asked.origin ? { url, login: async () => remote.login?.() } : { url };
}

const FAILURES: Record<FailureKind, { code: ErrorCode; hint: string }> = {
  "rate-limit": { code: "throttled", hint: "That is a rate limit. A later run goes on." },
  transient: { code: "unreachable", hint: "It was tried several times. Run again later." },
  "lost-race": { code: "lost-race", hint: "Someone else has pushed meanwhile. Run again." },
  rule: { code: "denied", hint: "Meet that rule, or have an admin of the repo exempt this branch or token from it." },
  denied: { code: "denied", hint: "Check that the token, or your own git credentials, have access to it." },
  "not-found": {
    code: "unreachable",
    hint: "Check the address. A private repo also looks missing to a token that cannot read it.",
  },
  other: { code: "unreachable", hint: "Check the network and the address." },
};

/** `hint` replaces the general hint for that kind of failure. */
export function remoteError(action: string, remote: Remote, result: GitResult, hint?: string): ReconcileError {
  // If the server's disk is full, the line starts with "remote:" instead.
  if (/^(fatal|error):.*No space left on device/m.test(result.stderr)) {
    const message = `Could not ${action} ${remote.url}: the disk that holds ${tmpdir()} is full.`;
    return new ReconcileError("disk", { message, hint: "Free some space, then run again." });
  }
  const kind = failureKind(result);
  const mayBeToken = kind === "denied" || kind === "not-found" || kind === "other";
  return new ReconcileError(FAILURES[kind].code, {
    message: `Could not ${action} ${remote.url}: ${reasonOf(result)}`,
    hint: hint ?? (mayBeToken ? remote.advice?.(kind === "denied") : undefined) ?? FAILURES[kind].hint,
  });
}
