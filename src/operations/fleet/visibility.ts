import type { Survey } from "../../adapters/forges/forge.js";
import type { Visibility } from "../../core/fleet/discover.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { Access } from "../access/access.js";

export const visibilityOf = (survey: Survey): Visibility =>
  survey.public ? "public" : survey.internal ? "internal" : "private";

/** `undefined` if its forge does not answer. */
export async function askVisibility(policy: Policy, access: Access): Promise<Visibility | undefined> {
  const asked = access.repoAt(policy.url).then((repo) => repo.survey({ branch: policy.ref, texts: [], ids: [] }));
  return asked.then(visibilityOf, () => undefined);
}
