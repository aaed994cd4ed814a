import * as v from "valibot";
import { type Api, ignoreStatus } from "../../http/api.js";
import type { RepoAddress } from "../connection.js";
import { allOf, type Rights, verdict } from "../rights.js";

const ROLES = { Developer: 30, Maintainer: 40 };

const Membership = v.nullish(v.object({ access_level: v.number() }));
const Project = v.object({
  permissions: v.optional(v.object({ project_access: Membership, group_access: Membership })),
  merge_requests_access_level: v.optional(v.string()),
});
const Branch = v.object({ protected: v.boolean(), developers_can_merge: v.boolean(), can_push: v.boolean() });
const Token = v.object({ scopes: v.array(v.string()), expires_at: v.nullish(v.string()) });

/** https://docs.gitlab.com/api/personal_access_tokens/#self-inform, which also serves group and project tokens. */
export async function gitlabRights(api: Api, address: RepoAddress, source: string, base: string): Promise<Rights> {
  const path = `/projects/${encodeURIComponent(address.location)}`;
  const [project, branch, token] = await Promise.all([
    api.get(path, Project),
    api.get(`${path}/repository/branches/${encodeURIComponent(base)}`, Branch).catch(ignoreStatus(403, 404)),
    // This endpoint rejects an OAuth token.
    api.get("/personal_access_tokens/self", Token).catch(ignoreStatus(400, 401, 403, 404)),
  ]);
  // An administrator has no membership, and a group that the project is shared with may not show here.
  const levels = Object.values(project.permissions ?? {}).flatMap((each) => each?.access_level ?? []);
  const role = (name: keyof typeof ROLES) =>
    verdict(levels.length > 0 ? Math.max(...levels) >= ROLES[name] : undefined, `Give ${source} the ${name} role.`);
  const scope = verdict(token?.scopes.includes("api"), `Give ${source} the scope "api".`);
  const isOn = verdict(project.merge_requests_access_level !== "disabled", "Turn merge requests on in the project.");
  const mayMerge = branch && role(branch.protected && !branch.developers_can_merge ? "Maintainer" : "Developer");

  return {
    expires: token?.expires_at ?? undefined,
    push: role("Developer"),
    "push-to-base": verdict(branch?.can_push, `Let ${source} push to the protected branch ${base}.`),
    "pull-requests": allOf(isOn, role("Developer"), scope),
    workflows: true,
    labels: allOf(role("Developer"), scope),
    "auto-merge": allOf(mayMerge, scope),
    comments: scope,
    about: allOf(role("Maintainer"), scope),
  };
}
