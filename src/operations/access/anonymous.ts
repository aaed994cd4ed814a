import { devNull } from "node:os";
import { join } from "node:path";
import { cacheDirectory } from "../../adapters/git/cache.js";
import { isOutage, type OpenSource } from "../../core/config/preset-store.js";
import { attempt, ReconcileError } from "../../core/errors.js";
import { parsePlainAddress } from "../../core/git-address.js";
import type { Context } from "../context.js";
import { GitSources } from "./git-sources.js";

/** Stops git from finding credentials: in its config (a header or `insteadOf`), in `.netrc`, or in ssh keys. */
export const NO_CREDENTIALS = {
  HOME: devNull,
  NETRC: devNull,
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_CONFIG_COUNT: "0",
  GIT_CONFIG_PARAMETERS: undefined,
  GIT_ASKPASS: "",
  GIT_ALLOW_PROTOCOL: "https:http:git",
};

const HINT =
  "A fleet run has no credentials for a repo that only a satellite names. Run `stagefreight config presets` in the " +
  "satellite and commit its cache, or name a preset of that repo in the policy.";

/** Opens public repos only. It uses a separate cache, since the usual one holds commits of private repos. */
export function anonymousSources(context: Context): OpenSource {
  const stranger = { ...context, env: { ...context.env, ...NO_CREDENTIALS } };
  const git = new GitSources(stranger, { remote: (url) => ({ url }) }, join(cacheDirectory(context.env), "public"));
  return (url, ref) => {
    const source = attempt(() => git.open(parsePlainAddress(url, {}), ref));
    if (!(source instanceof ReconcileError)) return source;
    throw isOutage(source) ? source.amend(() => ({ hint: HINT })) : source;
  };
}
