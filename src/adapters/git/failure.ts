import type { GitResult } from "./process.js";

export type FailureKind =
  | "rate-limit"
  | "transient"
  /** The ref has moved since we read it. */
  | "lost-race"
  /** The server took the push, and a rule or a hook refused the ref. */
  | "rule"
  | "denied"
  | "not-found"
  | "other";

const RATE_LIMIT = /(returned error:|HTTP) 429/;
const TRANSIENT =
  /(returned error:|HTTP) (5\d\d|408)|empty reply|connection (reset|closed)|(recv|send) failure|transfer closed|early EOF|unexpected disconnect|hung up unexpectedly|non-properly terminated|not closed cleanly/i;
const DENIED =
  /authentication failed|could not read (username|password)|permission denied|access denied|(error:|HTTP) 40[13]/i;
const NOT_FOUND = /repository '.*' not found/;
const LOST_RACE =
  /stale info|fetch first|failed to (update ref|lock)|cannot lock ref|incorrect old value|already exists/;
/** Ref statuses that mean a fault in the server, not a refusal. */
const SERVER_FAULT = /^(remote failed to report status|failure|internal server error)$/i;

const MAX_REASON_LENGTH = 1000;

/** Why `git push --porcelain` says that the ref was not moved. */
const refStatus = (stdout: string) => /^!\t.*?\t\[.+?\] \((.*)\)$/m.exec(stdout)?.[1];

/** What went wrong when git talked to a remote. */
export function failureKind({ stdout, stderr }: GitResult): FailureKind {
  const status = refStatus(stdout);
  if (status !== undefined)
    return SERVER_FAULT.test(status) ? "transient" : LOST_RACE.test(status) ? "lost-race" : "rule";
  // A server's text may quote anything, such as a path, so the connection is judged by git's own lines alone.
  const own = stderr.replace(/^remote:.*/gm, "");
  if (RATE_LIMIT.test(own)) return "rate-limit";
  if (DENIED.test(stderr)) return "denied";
  if (NOT_FOUND.test(own)) return "not-found";
  return TRANSIENT.test(own) ? "transient" : "other";
}

/** The cause as one line: the server's messages, then the ref's status or git's first error. */
export function reasonOf({ stdout, stderr }: GitResult): string {
  if (/could not read (username|password)/i.test(stderr)) return "access was refused.";
  const said = [...stderr.matchAll(/^remote: *(?:error:|fatal:)?(.*)/gm)]
    .map(([, line = ""]) => line.trim())
    .filter((line) => /[\p{L}\d]/u.test(line) && !/^[\w ]+: +\d+% \(/.test(line))
    .join(" ")
    .slice(0, MAX_REASON_LENGTH);
  const complaint = /^(?:fatal|error): *(\S.*)|^(ssh: .*|.*: Permission denied \(.*|Host key verification.*)/m.exec(
    stderr,
  );
  const own = (refStatus(stdout) ?? complaint?.[1] ?? complaint?.[2] ?? (said ? "" : stderr)).trim();
  return (said && own ? `${said} (${own})` : said || own).replace(/\.?$/, ".");
}
