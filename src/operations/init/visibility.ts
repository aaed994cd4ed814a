import { listRefs } from "../../adapters/git/fetch.js";
import { cloneUrl, groupOf } from "../../core/config/anchor.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { ignoreFailure } from "../../core/errors.js";
import type { Access } from "../access/access.js";
import { NO_CREDENTIALS } from "../access/anonymous.js";
import type { Context } from "../context.js";

/**
 * Whether anyone can read a repo, or `undefined` if that cannot be found out. A forge's API needs a token, so without
 * one, git tries as a stranger would. That cannot tell a private repo from one that does not exist.
 */
export async function isPublic(forge: ForgeSettings, location: string, access: Access, { env }: Context) {
  if (!/^https?:/i.test(forge.url)) return false;
  const repo = await access.repo(forge, location, groupOf(location));
  const survey = repo.api && (await repo.survey({ branch: "HEAD", texts: [], ids: [] }).catch(ignoreFailure));
  if (survey) return survey.public;
  const refs = listRefs({ url: cloneUrl(forge, location) }, { ...env, ...NO_CREDENTIALS }, "HEAD");
  return refs.then(() => true, ignoreFailure);
}
