import type { Checks } from "../../core/audit/report.js";
import type { Problem } from "../../core/errors.js";
import type { PullRequest } from "../../core/pull-request/proposal.js";
import type { Entry } from "../../core/tree.js";
import type { TreeRow } from "../git/objects.js";
import type { Remote } from "../git/remote.js";
import type { Lister } from "./list-repos.js";
import type { Rights } from "./rights.js";

/** A field is absent if the forge hides it from this token. */
export interface Progress {
  /** An ISO 8601 time. */
  opened?: string;
  checks?: Checks;
}

export interface PullRequestAttributes {
  labels?: readonly string[];
  reviewers?: readonly string[];
  assignees?: readonly string[];
  automerge?: boolean;
  /** The tip of our branch, as we pushed or fetched it. GitLab sets auto-merge for this commit alone. */
  commit?: string;
}

export interface PullRequestSpec extends PullRequestAttributes {
  branch: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
}

export interface SurveyRequest {
  /** Our branch. */
  branch: string;
  /** Further branches of ours. */
  others?: readonly string[];
  /** Default: the repo's default branch. */
  base?: string;
  /** Small text files of the base to read. */
  texts: readonly string[];
  /** Files of the base of which the blob id is enough. */
  ids: readonly string[];
}

/** The pull requests from one branch of this very repo, never from a fork's. */
export interface BranchPulls {
  open?: PullRequest;
  /** Recent ones that were closed unmerged since the last merged one, newest first. */
  closed: PullRequest[];
  /** The last few that were merged, newest first. */
  merged?: PullRequest[];
  /** The branch is deleted, or has not moved since it was merged into the base. Absent if unknown. */
  isSpent?: boolean;
}

/** A repo's state according to the forge's API, with no git fetch. The pull requests are those of `branch`. */
export interface Survey extends BranchPulls {
  /** Unknown on a plain git remote, where `HEAD` stands for it. */
  defaultBranch?: string;
  /** Where the repo is now, if it was renamed. `remote` and later calls follow it. */
  movedTo?: string;
  archived: boolean;
  /** The repo has no commits. */
  empty: boolean;
  public: boolean;
  /** Readable by everyone who is signed in to the forge. */
  internal?: boolean;
  /** For each of the request's `others`, unless the repo can have no pull request. */
  others?: ReadonlyMap<string, BranchPulls>;
  /**
   * The files asked for; `undefined` where there is none, though there may be a directory. A path that the forge
   * could not answer for exactly is left out. `bytes` may be read for `texts` only. Gitea does not tell the
   * executable bit.
   */
  files: ReadonlyMap<string, Entry | undefined>;
}

/** A repo's "About" box. */
export interface About {
  description?: string;
  website?: string;
  topics?: readonly string[];
}

/** A repo's API. Every write is idempotent, and one that would change nothing is not sent. */
export interface ForgeApi {
  /** The most bytes that the text of a pull request, comment or issue may have. */
  readonly maxBodyBytes: number;
  /**
   * Updates `open`, or opens a pull request. Reviewers and assignees are set only on opening, and labels also when the
   * text changes, so that those a person removed stay removed. An attribute that cannot be set is a warning. Throws
   * `throttled` when the forge's hourly cap is reached.
   */
  ensurePullRequest(open: PullRequest | undefined, spec: PullRequestSpec): Promise<PullRequest>;
  /** Sets the attributes that an earlier run did not get to, and sends nothing if there are none. */
  finishPullRequest(open: PullRequest, attributes: PullRequestAttributes): Promise<PullRequest>;
  /** Closes the pull request, and replaces its text with `body`. */
  closePullRequest(pullRequest: PullRequest, body: string): Promise<void>;
  stopAutoMerge(pullRequest: PullRequest): Promise<void>;
  /** Edits our comment that contains `marker`, or adds one. Returns its URL. */
  ensureComment(pullRequest: number, marker: string, body: string): Promise<string>;
  /** Edits our open issue that contains `marker`, or opens one. Returns its URL. */
  ensureIssue(marker: string, title: string, body: string | ((present?: string) => string)): Promise<string>;
  /** `undefined` if the forge signs no commit for this token. */
  signer?(): Promise<Signer | undefined>;
  readAbout(): Promise<About>;
  /** Writes the fields given. */
  writeAbout(about: About): Promise<void>;
}

/**
 * Has the forge create and sign a commit of a tree that it already has. Returns the id, or warns and returns
 * `undefined` if the forge refuses. `signOff` adds that trailer in the name of the author, whom the forge chooses.
 */
export type Signer = (
  commit: { tree: string; parents: string[]; message: string },
  signOff?: boolean,
) => Promise<string | undefined>;

/** Gitea's search cannot tell merged from closed. */
export type SearchedState = "open" | "merged";

/** A search result. The forge's search index may lag behind. */
export interface FoundPullRequest {
  location: string;
  number: number;
  body: string;
  branch(): Promise<string>;
}

export interface FilesRequest {
  /** A branch. */
  base: string;
  /** The root is the empty path. */
  directories: readonly string[];
  /** With subdirectories, submodules and exact modes. Only for a forge that `isBatched`. */
  isWhole?: boolean;
}

/** Each directory's entries, which include at least its files. A directory whose listing was truncated is left out. */
export type FileListings = ReadonlyMap<string, readonly TreeRow[]>;

/** One repo on a forge, with the token that serves it. */
export interface ForgeRepo {
  readonly remote: Remote;
  /** The forge covers many repos in one request, so a query costs less than a git fetch. */
  readonly isBatched?: boolean;
  /** Surveys that start in the same turn of the event loop share requests. */
  survey(request: SurveyRequest): Promise<Survey>;
  /** Shares requests as `survey` does. Absent on a plain git remote. */
  listFiles?(request: FilesRequest): Promise<FileListings>;
  /** An open pull request's age and checks. Shares requests as `survey` does. Absent on a plain git remote. */
  progressOf?(pullRequest: number): Promise<Progress>;
  /**
   * The pull requests that the token's user has opened, in any repo: all open ones, or the last 1,000 merged. The
   * result is cached for all repos of one token.
   */
  searchPullRequests?(state: SearchedState): Promise<FoundPullRequest[]>;
  /** Absent on a plain git remote, where the pushed branch is all the pull request there is. */
  readonly api?: ForgeApi;
  /** What the token may do, for pull requests into `base`. It only reads. Absent on a plain git remote. */
  rights?(base: string): Promise<Rights>;
  /** For the whole forge, with this repo's token. Absent on a plain git remote. */
  lister?(): Promise<Lister>;
  /** The cause and a hint, if git's output shows that the forge rejected this token's push. */
  explainPush?(gitOutput: string): Problem | undefined;
}
