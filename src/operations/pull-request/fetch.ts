import type { ForgeRepo, Survey } from "../../adapters/forges/forge.js";
import { RemoteRepo } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import { type Revision, readBranch } from "../../core/pull-request/branch.js";
import type { PullRequestBranch } from "../../core/pull-request/proposal.js";
import type { Delivery } from "../../core/pull-request/settings.js";

/** A repo's base and our branch, as they stood when fetched. */
export interface FetchedRepo {
  forge: ForgeRepo;
  git: RemoteRepo;
  base: Revision;
  /** Unknown on a plain git remote, where `HEAD` stands for it. */
  baseName: string | undefined;
  branch: PullRequestBranch;
}

/** `undefined` for a repo with no commit. */
export async function fetchRepo(
  store: ObjectStore,
  forge: ForgeRepo,
  survey: Survey,
  { branch: name, base: baseName = survey.defaultBranch }: Pick<Delivery, "branch" | "base">,
): Promise<FetchedRepo | undefined> {
  if (survey.empty) return undefined;
  const git = new RemoteRepo(store, forge);
  const tips = await git.fetchTips(baseName, name);
  if (!tips && baseName === undefined) {
    const base = await soleBranch(git, forge, name);
    return base === undefined ? undefined : fetchRepo(store, forge, survey, { branch: name, base });
  }
  if (!tips) {
    const hint = 'Check "pull_request.base".';
    throw new ReconcileError("not-found", { message: `${forge.remote.url} has no branch "${baseName}".`, hint });
  }
  const { base, branch: tip } = tips;
  const defaultBranch =
    survey.defaultBranch ?? (tip?.id === base.id ? (await git.listBranches()).defaultBranch : undefined);
  if (name === baseName || name === defaultBranch) {
    const message = `"${name}" is the repo's own branch, so it cannot be the one that we push.`;
    throw new ReconcileError("refused", { message, hint: 'Choose another "pull_request.branch".' });
  }
  const history = tip && git.history(base, tip);
  const commits = history && (await runWithLoads(() => readBranch(base, tip, history)));
  const { open, closed } = survey;
  const isOpen = forge.api ? open !== undefined : commits?.isMerged === false;
  const exists = (forge.api ? open : commits) !== undefined;
  return { forge, git, base, baseName, branch: { name, commits, open, closed, isOpen, exists } };
}

/** For a remote whose `HEAD` names no branch, as when `git init --bare` chose another name than the first push did. */
async function soleBranch(git: RemoteRepo, { remote }: ForgeRepo, ours: string): Promise<string | undefined> {
  const [sole, other] = [...(await git.listBranches("*")).branches.keys()].filter((name) => name !== ours);
  if (other === undefined) return sole;
  const hint = 'Point its HEAD at a branch, or set "pull_request.base".';
  throw new ReconcileError("not-found", { message: `${remote.url} has no default branch.`, hint });
}
