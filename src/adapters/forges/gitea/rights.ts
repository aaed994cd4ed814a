import * as v from "valibot";
import { type Api, hasStatus, ignoreStatus } from "../../http/api.js";
import type { RepoAddress } from "../connection.js";
import { allOf, type Rights, type Verdict, verdict } from "../rights.js";

const Repository = v.object({
  permissions: v.object({ push: v.boolean(), admin: v.boolean() }),
  has_pull_requests: v.boolean(),
});
const Branch = v.object({
  enable_status_check: v.boolean(),
  required_approvals: v.number(),
  user_can_push: v.boolean(),
  user_can_merge: v.boolean(),
});

const NOTHING_TO_WAIT_FOR = {
  message: "Auto-merge has no required check or review to wait for.",
  hint: "Require one on the base branch. Without it Gitea merges at once, and Forgejo may never.",
};

/**
 * Gitea has no endpoint for a token's scopes. A 403 on a read shows that one is missing, but write access stays
 * unknown.
 */
export async function giteaRights(api: Api, address: RepoAddress, source: string, base: string): Promise<Rights> {
  const path = `/repos/${address.path}`;
  const lacks = (probe: string, scope: string): Promise<Verdict> =>
    api.get(probe, v.unknown()).then(
      () => undefined,
      (error) => (hasStatus(error, 403) ? `Give ${source} the scope ${scope}.` : ignoreStatus(404)(error)),
    );
  const [repo, branch, issues, user] = await Promise.all([
    api.get(path, Repository),
    api.get(`${path}/branches/${encodeURIComponent(base)}`, Branch).catch(ignoreStatus(404)),
    lacks(`${path}/labels?limit=1`, "write:issue"),
    lacks("/user", "read:user"),
  ]);
  const push = verdict(repo.permissions.push, `Give the user of ${source} write access to the repo.`);
  const hasGate = branch && (branch.enable_status_check || branch.required_approvals > 0);

  return {
    push,
    "push-to-base": verdict(branch?.user_can_push, `Let the user of ${source} push to the protected branch ${base}.`),
    "pull-requests": allOf(verdict(repo.has_pull_requests, "Turn pull requests on in the repo's settings."), push),
    workflows: true,
    labels: allOf(push, issues),
    "auto-merge": allOf(
      verdict(branch?.user_can_merge, `Let the user of ${source} merge into ${base}.`),
      hasGate === false ? { warning: NOTHING_TO_WAIT_FOR } : true,
    ),
    comments: allOf(issues, user),
    about: verdict(repo.permissions.admin, `Make the user of ${source} an administrator of the repo.`),
  };
}
