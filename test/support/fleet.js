import { policyConfig, statuses } from "./policy.js";
import { cli } from "./run.js";

export const BRANCH = "stagefreight-reconcile";
export const CONFLICTS = `${BRANCH}-conflicts`;
export const lines = (...changes) =>
  `${Object.assign(["a", "b", "c", "d", "e", "f", "g", "h", "i"], ...changes).join("\n")}\n`;

/**
 * A policy repo and its satellites on a forge. The template is one file, `notes.txt`. `repos` maps each
 * satellite's name to the keys of its entry.
 */
export async function fleetOn(forge, { repos = { api: {} }, stack = {}, files = {} } = {}) {
  const org = forge.org ?? "acme";
  const config = (keys = stack, entries = repos) => {
    const catalog = Object.entries(entries).map(([name, entry]) => [name, { at: `${org}/${name}`, ...entry }]);
    return policyConfig(forge, { template: "template", ...keys, repos: Object.fromEntries(catalog) }, { org });
  };
  const clones = {};
  for (const name of Object.keys(repos)) clones[name] = await forge.createRepo(`${org}/${name}`);
  const policy = await forge.createRepo(`${org}/policy`, {
    ".stagefreight.yml": config(),
    "template/notes.txt": lines(),
    ...files,
  });

  const env = { HUB_TOKEN: forge.token };
  const run = (...flags) => cli(["governance", "reconcile", ...flags], { cwd: policy.directory, env });
  async function report(...flags) {
    const { stdout, stderr } = await run("--json", ...flags);
    if (!stdout.includes('"satellites"')) throw new Error(stderr);
    return JSON.parse(stdout);
  }
  return {
    ...clones,
    org,
    policy,
    env,
    config,
    run,
    report,
    reconcile: async (...flags) => statuses(await report(...flags)),
    configure: (keys, entries) => policy.push({ ".stagefreight.yml": config(keys, entries) }),
    changeTemplate: (...changes) => policy.push({ "template/notes.txt": lines(...changes) }),
    /** Brings every satellite through its first pull request. */
    async adopt() {
      await report();
      for (const [name, clone] of Object.entries(clones)) {
        if (forge.provider === "git") await clone.squash();
        else await forge.merge(`${org}/${name}`, (await forge.pullRequests(`${org}/${name}`))[0].number);
      }
      return this;
    },
  };
}
