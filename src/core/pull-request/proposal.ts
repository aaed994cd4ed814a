import type { Tree, Writes } from "../tree.js";
import type { FileChange } from "../update/report.js";
import type { Branch } from "./branch.js";
import type { FileLists } from "./file-list.js";
import type { Delivery } from "./settings.js";

export interface ChangePlan {
  /** Empty when the tree needs nothing. */
  writes: Writes;
  files: FileChange[];
  conflicts: readonly string[];
  /** The repo's first contact with the template, which a person must see. */
  adoption: boolean;
  /** Further reasons why a person must look first, each a sentence. */
  review?: readonly string[];
  /** The commands that failed on it, which make it a draft. */
  failures?: ReadonlyArray<{ reason: string; output: string }>;
  /** This run may not start one of its commands, and so cannot tell whether that still fails. */
  isUntried?: boolean;
  /** What the report says of its commands and lock files. It quotes nothing of the repo's. */
  remark?: string;
}

/** A change that we want a repo to have. */
export interface Proposal {
  /** The same for the same content, whatever its title or the commit that it is made on. */
  id: string;
  delivery: Delivery;
  /** The `now` that it was rendered with, if any. */
  now?: string;
  /** The title to write, if it says more than that of `delivery`. May throw a `Need`. */
  title?(plan: ChangePlan): string;
  /** The pull request's text, in at most `limit` bytes. */
  describe(plan: ChangePlan, limit: number): string;
  /** What it takes to put the change into `tree`. On our branch, `lastMessage` is that of our newest commit. May throw a `Need`. */
  plan(tree: Tree, lastMessage?: string): ChangePlan;
  /** Files that record how the change was made. A difference in them alone is no reason to push. */
  isBookkeeping?(path: string): boolean;
  /** Files of a person's branch that only a command wrote. They are made again wherever the branch joins the base. */
  isGenerated?(path: string): boolean;
  /** For the commit: the stamps of the commands whose output it has. */
  refresh?: string;
  /** These three go into the mark. */
  policy?: string;
  at?: string;
  lists?: FileLists;
  /** If a branch with a person's commits is to start again from `onto`, the writes that stay of it. May throw a `Need`. */
  restart?(branch: Branch, onto: Tree): Writes | undefined;
  /** If there is nothing to offer, the rest of "Closed because". Default: the repo no longer needs it. */
  whyClosed?: string;
}

export interface PullRequest {
  number: number;
  url: string;
  /** Without the prefix by which some forges mark a draft. */
  title: string;
  body: string;
  base: string;
  draft: boolean;
  /** `undefined` where the forge does not tell. */
  autoMerge: boolean | undefined;
  /** False only if the forge has found that it conflicts with its base, or must be rebased first. */
  mergeable: boolean;
}

/** A branch of ours and its pull requests. */
export interface PullRequestBranch {
  name: string;
  commits: Branch | undefined;
  open: PullRequest | undefined;
  /** Closed unmerged, newest first. */
  closed: readonly PullRequest[];
  /** The last few, newest first. */
  merged: readonly PullRequest[];
  /** On a plain remote, our branch counts as an open pull request until it is merged. */
  isOpen: boolean;
  /** There is a branch or a pull request to clean up, should no change be needed. */
  exists: boolean;
}
