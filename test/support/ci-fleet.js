import { localForge } from "./git.js";
import { policyConfig } from "./policy.js";
import { cli } from "./run.js";

export const BRANCH = "stagefreight-reconcile";

/** A policy repo with the satellites `api` and `web`, and the facts of a CI job that runs in it. */
export async function ciFleet({ forge = localForge(), files, stack, sections, folder = "" } = {}) {
  const { org = "acme" } = forge;
  const [api, web] = [await forge.createRepo(`${org}/api`), await forge.createRepo(`${org}/web`)];
  const repos = { api: `${org}/api`, web: `${org}/web` };
  const policy = await forge.createRepo(`${org}/policy`, {
    [`${folder}.stagefreight.yml`]: policyConfig(
      forge,
      { template: "template", repos, ...stack },
      { org, ...sections },
    ),
    [`${folder}template/Makefile`]: "all:\n",
    ...files,
  });
  const job = { workspace: policy.directory, repository: `${org}/policy`, serverUrl: forge.url };
  return { api, web, policy, job };
}

/** The same, with a template that is pinned in the lock and has moved on since. */
export async function pinnedFleet(forge = localForge()) {
  const location = `${forge.org ?? "acme"}/template`;
  const upstream = await forge.createRepo(location, { Makefile: "all:\n" });
  const fleet = await ciFleet({ forge, stack: { template: `git+${forge.url}/${location}.git#main` } });
  const { code, stderr } = await cli(["lock"], { cwd: fleet.policy.directory, env: { HUB_TOKEN: forge.token } });
  if (code !== 0) throw new Error(stderr);
  await fleet.policy.push({});
  await upstream.push({ Makefile: "all: test\n" });
  return fleet;
}

/** Stack settings under which `api` has a description to publish. */
export function brandedStack({ org = "acme" }) {
  return {
    repos: { api: { at: `${org}/api`, description: "The public API." } },
    config: { publish: { about: { kind: "metadata", repos: ["primary"] } } },
  };
}
