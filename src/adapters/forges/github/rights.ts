import * as v from "valibot";
import type { Api } from "../../http/api.js";
import type { Credential, RepoAddress } from "../connection.js";
import { allOf, type Rights, type Verdict, verdict } from "../rights.js";

const Repository = v.object({
  private: v.boolean(),
  /** The role of the token's user. It says nothing of a fine-grained token, nor of an App. */
  permissions: v.optional(v.object({ push: v.boolean(), admin: v.boolean() })),
  /** Left out for a token that may not write. */
  allow_auto_merge: v.optional(v.boolean()),
});

const PERMISSIONS = {
  contents: "Contents",
  pull_requests: "Pull requests",
  workflows: "Workflows",
  issues: "Issues",
  administration: "Administration",
};

/**
 * An App's installation lists its permissions, and a classic token's scopes come in a header. GitHub tells neither for
 * a fine-grained token or a job's: https://docs.github.com/apps/oauth-apps/building-oauth-apps/scopes-for-oauth-apps
 */
export async function githubRights(api: Api, address: RepoAddress, credential: Credential): Promise<Rights> {
  const { source, permissions, isBuiltIn } = credential;
  const { value: repo, headers } = await api.getWithHeaders(`/repos/${address.path}`, Repository);
  const scopes = String(headers["x-oauth-scopes"] ?? "").match(/[\w:]+/g);
  const isBot = (await credential.token()).startsWith("ghs_");

  const role = (name: "push" | "admin", title: string) =>
    isBot || verdict(repo.permissions?.[name], `Give the user of ${source} the ${title} role in the repo.`);
  const may = (permission: keyof typeof PERMISSIONS, scope = "repo"): Verdict => {
    if (permissions) {
      const nextStep = `Give ${source} write access to "${PERMISSIONS[permission]}", and accept that in its installation.`;
      return verdict(permissions[permission] === "write", nextStep);
    }
    const isCovered = scope === "repo" && !repo.private && scopes?.includes("public_repo");
    return isCovered || verdict(scopes?.includes(scope), `Give ${source} the scope "${scope}".`);
  };
  const pullRequests = allOf(role("push", "Write"), may("pull_requests"));
  const toCreateLabels = permissions && may("issues");
  const onlyExisting = typeof toCreateLabels === "string" && {
    warning: { message: "Can add only labels that the repo has already.", hint: toCreateLabels },
  };

  return {
    expires: isBot
      ? undefined
      : /^\d{4}-\d\d-\d\d/.exec(String(headers["github-authentication-token-expiration"]))?.[0],
    push: allOf(role("push", "Write"), may("contents")),
    "pull-requests": pullRequests,
    workflows: isBuiltIn
      ? "The job's own token never may. Pass the token of an App or a user."
      : may("workflows", "workflow"),
    labels: allOf(pullRequests, onlyExisting || true),
    "auto-merge": verdict(repo.allow_auto_merge, 'Turn on "Allow auto-merge" in the settings of the repo.'),
    comments: may("pull_requests"),
    about: allOf(role("admin", "Admin"), may("administration")),
  };
}
