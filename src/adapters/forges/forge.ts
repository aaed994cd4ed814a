import type { Checks } from "../../core/audit/report.js";
import type { Problem } from "../../core/errors.js";
import type { PullRequest } from "../../core/pull-request/proposal.js";
import type { Entry } from "../../core/tree.js";
import type { TreeRow } from "../git/objects.js";
import type { Remote } from "../git/remote.js";
import type { Lister } from "./listing.js";
import type { Rights } from "./rights.js";

/** What the forge does not tell this token is absent. */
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
  /** The branch is gone, or stands where its last pull request merged it into the base. Absent if the forge does not tell. */
  isSpent?: boolean;
}

/** What a forge can tell of a repo without a git fetch. Its own pull requests are those of the request's `branch`. */
export interface Survey extends BranchPulls {
  /** Unknown on a plain git remote, where `HEAD` stands for it. */
  defaultBranch?: string;
  /** Where the repo is now, if it was renamed. `remote` and later calls follow it. */
  movedTo?: string;
  archived: boolean;
  /** It has no commit. */
  empty: boolean;
  /** Anyone can read it. */
  public: boolean;
  /** Everyone who is signed in to the forge can. */
  internal?: boolean;
  /** For each of the request's `others`, unless the repo can have no pull request. */
  others?: ReadonlyMap<string, BranchPulls>;
  /**
   * The files asked for; `undefined` for one that does not exist. A path that the forge could not answer for
   * exactly is left out. `bytes` may be read for `texts` only. Gitea does not tell the executable bit.
   */
  files: ReadonlyMap<string, Entry | undefined>;
}

/** A repo's "About" box. */
export interface About {
  description?: string;
  website?: string;
  topics?: readonly string[];
}

/** What a forge has beyond git. Every write is safe to repeat, and one that would change nothing is not sent. */
export interface ForgeApi {
  /** The most bytes that the text of a pull request, comment or issue may have. */
  readonly maxBodyBytes: number;
  /**
   * Brings `open` up to date, or opens a pull request. People are asked when it opens, and labels are also added when
   * its text changes, so that what a person took off stays off. An attribute that cannot be set is a
   * warning. Throws `throttled` when the forge's hourly cap is spent.
   */
  ensurePullRequest(open: PullRequest | undefined, spec: PullRequestSpec): Promise<PullRequest>;
  /** Sets the attributes that an earlier run did not get to, and sends nothing if there are none. */
  finishPullRequest(open: PullRequest, attributes: PullRequestAttributes): Promise<PullRequest>;
  /** Closes it, with this as its text. */
  closePullRequest(pullRequest: PullRequest, body: string): Promise<void>;
  stopAutoMerge(pullRequest: PullRequest): Promise<void>;
  /** Edits our comment that holds `marker`, or adds one. Gives its address. */
  ensureComment(pullRequest: number, marker: string, body: string): Promise<string>;
  /** Edits our open issue that holds `marker`, or opens one. Gives its address. */
  ensureIssue(marker: string, title: string, body: string | ((present?: string) => string)): Promise<string>;
  /** `undefined` if the forge signs no commit for this token. */
  signer?(): Promise<Signer | undefined>;
  readAbout(): Promise<About>;
  /** Writes the fields given. */
  writeAbout(about: About): Promise<void>;
}

/**
 * Has the forge make and sign a commit of a tree that it already has, and gives its id. `undefined`, with a warning, if
 * it will not. `signOff` adds that trailer in the name of the author, whom the forge chooses.
 */
export type Signer = (
  commit: { tree: string; parents: string[]; message: string },
  signOff?: boolean,
) => Promise<string | undefined>;

/** An open pull request in any repo, as a search gives it. That may be a little out of date. */
/** Gitea's search cannot tell merged from closed. */
export type SearchedState = "open" | "merged";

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

/** By directory, at least the files right in it. One that the forge could not list to its end is left out. */
export type FileListings = ReadonlyMap<string, readonly TreeRow[]>;

/** One repo on a forge, with the token that serves it. */
export interface ForgeRepo {
  readonly remote: Remote;
  /** It answers for many repos in one request, so a question costs less than a fetch. */
  readonly isBatched?: boolean;
  /** Surveys that start in the same turn of the event loop share requests. */
  survey(request: SurveyRequest): Promise<Survey>;
  /** Shares requests as `survey` does. Absent on a plain git remote. */
  listFiles?(request: FilesRequest): Promise<FileListings>;
  /** How far an open pull request has come. Shares requests as `survey` does. Absent on a plain git remote. */
  progressOf?(pullRequest: number): Promise<Progress>;
  /**
   * The pull requests that the token's user has opened, in any repo: the open ones, or the last 1,000 that are done
   * with. The repos of one token share the promise.
   */
  searchPullRequests?(state: SearchedState): Promise<FoundPullRequest[]>;
  /** Absent on a plain git remote, where the pushed branch is all the pull request there is. */
  readonly api?: ForgeApi;
  /** What the token may do, for pull requests into `base`. It only reads. Absent on a plain git remote. */
  rights?(base: string): Promise<Rights>;
  /** For the whole forge, with this repo's token. Absent on a plain git remote. */
  lister?(): Promise<Lister>;
  /** The cause and the remedy, if this is what git prints when the forge refuses the token a push. */
  explainPush?(gitOutput: string): Problem | undefined;
}
