import { cloneUrl } from "../../core/config/anchor.js";
import { type Problem, ReconcileError } from "../../core/errors.js";
import { encodePath } from "../../core/paths.js";
import type { Environment } from "../git/process.js";
import type { Remote } from "../git/remote.js";
import type { ForgeRepo } from "./forge.js";

export interface Credential {
  /** The token's name in messages, such as `HUB_TOKEN`. */
  source: string;
  /** Whether this is the CI job's own token, which has few permissions. */
  isBuiltIn: boolean;
  /** An App's permissions in its installation, such as `{ contents: "write" }`. */
  permissions?: Readonly<Record<string, string>>;
  /** Called for each request, since an App's token expires. */
  token(): Promise<string>;
}

/** One forge as one token sees it. */
export interface Connection {
  /** No trailing slash. */
  url: string;
  credential: Credential;
  login: Remote["login"];
  env: Environment;
  warn(problem: Problem): void;
}

/** Opens a repo. All repos of one connection share its rate limits and batches. */
export type Forge = (location: string) => ForgeRepo;

/** A repo's location. When a survey finds the repo renamed, `follow` redirects the remote and all later calls. */
export class RepoAddress {
  readonly remote: Remote;

  constructor(
    private readonly connection: Connection,
    public location: string,
  ) {
    this.remote = { url: cloneUrl(connection, location), login: connection.login };
  }

  /** The location as a part of a URL's path. */
  get path(): string {
    return encodePath(this.location);
  }

  /** Returns `found` if that is a new location. Forges ignore letter case. */
  follow(found: string): string | undefined {
    if (found.toLowerCase() === this.location.toLowerCase()) return undefined;
    this.location = found;
    this.remote.url = cloneUrl(this.connection, found);
    return found;
  }
}

/** Forges give the same answer for a private repo as for none. */
export function missingRepo({ url, credential }: Connection, location: string): ReconcileError {
  return new ReconcileError("not-found", {
    message: `${url} has no repo ${location} that ${credential.source} can see.`,
    hint: "Check the name, and that the token has access to it.",
  });
}

/** The next step after a 401 or a 403. `rights` names what a token needs on this forge. */
export function tokenHint({ source }: Credential, status: number, rights: string): string | undefined {
  if (status === 401) return `Check ${source}: it may be mistyped, expired or revoked.`;
  return status === 403 ? `Check that ${source} has ${rights}.` : undefined;
}

/** Explains a rejected push, for the messages that all forges have in common. */
export function explainPush(credential: Credential, rights: string, output: string): Problem | undefined {
  if (/protected branch/i.test(output)) {
    const hint = `Let ${credential.source} push to it, or choose a branch that the repo's rules leave free.`;
    return { message: "The branch is protected.", hint };
  }
  if (!/error: 403|permission.* denied|not allowed to (push|upload)|write access.* not granted/i.test(output)) {
    return undefined;
  }
  return { message: "The token may not push to this repo.", hint: tokenHint(credential, 403, rights) };
}
