import type { ForgeRepo, Survey } from "../../adapters/forges/forge.js";
import type { RemoteRepo } from "../../adapters/git/repo.js";
import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import { type Branch, type Revision, readBranch } from "../../core/pull-request/branch.js";
import type { PullRequestBranch } from "../../core/pull-request/proposal.js";
import { pullsFrom } from "./surveyed.js";

/** A repo's base and our branches, at the time of reading. */
export interface RepoSnapshot {
  forge: ForgeRepo;
  base: Revision;
  /** Unknown on a plain git remote, where `HEAD` stands for it. */
  baseName: string | undefined;
  /** By name. */
  branches: ReadonlyMap<string, PullRequestBranch>;
}

export interface FetchedRepo extends RepoSnapshot {
  git: RemoteRepo;
}

/** `undefined` for a repo with no commit. */
export async function fetchRepo(
  git: RemoteRepo,
  forge: ForgeRepo,
  survey: Survey,
  names: readonly string[],
  baseName = survey.defaultBranch,
): Promise<FetchedRepo | undefined> {
  if (survey.empty) return undefined;
  const tips = await git.fetchTips(baseName, names);
  if (!tips && baseName === undefined) {
    const base = await soleBranch(git, forge, names);
    return base === undefined ? undefined : fetchRepo(git, forge, survey, names, base);
  }
  if (!tips) {
    const hint = 'Check "pull_request.base".';
    throw new ReconcileError("not-found", { message: `${forge.remote.url} has no branch "${baseName}".`, hint });
  }
  const { base } = tips;
  const isAtBase = tips.branches.some((tip) => tip?.id === base.id);
  const defaultBranch = survey.defaultBranch ?? (isAtBase ? (await git.listBranches()).defaultBranch : undefined);
  const branches = new Map<string, PullRequestBranch>();
  // One at a time, since each may run a deepening fetch in the same repository.
  for (const [index, name] of names.entries()) {
    if (name === baseName || name === defaultBranch) {
      const message = `"${name}" is the repo's own branch, so it cannot be the one that we push.`;
      throw new ReconcileError("refused", { message, hint: 'Choose another "pull_request.branch".' });
    }
    const tip = tips.branches[index];
    const history = tip && git.history(base, tip);
    const commits = history && (await runWithLoads(() => readBranch(base, tip, history)));
    branches.set(name, branchWith(forge, survey, name, commits));
  }
  return { forge, git, base, baseName, branches };
}

/** A branch of ours, with its pull requests. */
export function branchWith({ api }: ForgeRepo, survey: Survey, name: string, commits?: Branch): PullRequestBranch {
  const { open, closed, merged = [] } = pullsFrom(survey, name);
  const isOpen = api ? open !== undefined : commits?.isMerged === false;
  return { name, commits, open, closed, merged, isOpen, exists: (api ? open : commits) !== undefined };
}

/** For a remote whose `HEAD` names no branch, as when `git init --bare` chose another name than the first push did. */
async function soleBranch(
  git: RemoteRepo,
  { remote }: ForgeRepo,
  ours: readonly string[],
): Promise<string | undefined> {
  const [sole, other] = [...(await git.listBranches("*")).branches.keys()].filter((name) => !ours.includes(name));
  if (other === undefined) return sole;
  const hint = 'Point its HEAD at a branch, or set "pull_request.base".';
  throw new ReconcileError("not-found", { message: `${remote.url} has no default branch.`, hint });
}
