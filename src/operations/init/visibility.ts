import { listRefs } from "../../adapters/git/fetch.js";
import { cloneUrl, groupOf } from "../../core/config/anchor.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { attemptAsync, ignoreFailure, ReconcileError } from "../../core/errors.js";
import type { Access } from "../access/access.js";
import { NO_CREDENTIALS } from "../access/anonymous.js";
import type { Context } from "../context.js";
import type { RepoSource } from "./sources.js";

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

const PRIVATE = "It is private, and this policy repo is public. To use it all the same, add --include-private.";
const UNKNOWN = "It may be private, and this policy repo is public. To use it all the same, add --include-private.";

/** Why a public policy may not be drafted from `source`, if it may not. `isUnread`: no flag would help. */
export async function whyWithheld(source: RepoSource, access: Access, context: Context) {
  const { at, forge, location, directory, visibility, isGuessed } = source;
  if (visibility) return visibility === "public" ? undefined : { at, reason: PRIVATE };
  if (!isGuessed && (await isPublic(forge, location, access, context))) return undefined;
  if (directory) return { at, reason: UNKNOWN };
  // A missing repo looks like a private one, until it is tried with the credentials that would read it.
  const refs = await attemptAsync(listRefs(access.remote(cloneUrl(forge, location)), context.env, "HEAD"));
  if (!(refs instanceof ReconcileError)) return { at, reason: PRIVATE };
  return { at, reason: `It was not found, or cannot be read. ${refs.message}`, isUnread: true };
}
