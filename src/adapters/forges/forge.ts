import type { Remote } from "../git/remote.js";

export interface PullRequest {
  number: number | null;
  url: string | null;
  title: string;
  body: string;
  draft: boolean;
}

export interface PullRequestText {
  title: string;
  body: string;
  draft: boolean;
}

/** What a forge can tell of a repo without a fetch. */
export interface Survey {
  /** Unknown on a plain git remote, where `HEAD` stands for it. */
  defaultBranch?: string;
  /** Our open pull request. */
  pullRequest?: PullRequest;
}

/** One repo on a forge, with the token that serves it. Every write is safe to repeat. */
export interface ForgeRepo {
  readonly remote: Remote;
  survey(branch: string): Promise<Survey>;
  /** Opens a pull request from `branch`, or brings the surveyed one up to date. */
  ensurePullRequest(survey: Survey, branch: string, text: PullRequestText): Promise<PullRequest | undefined>;
}
