import { expect, it } from "vitest";
import { directoryWith } from "../support/files.js";
import { giteaForge } from "../support/gitea.js";
import { policyConfig } from "../support/policy.js";
import { cli } from "../support/run.js";

it("bumps a private layer through one pull request, across a rename and a refusal", async () => {
  const forge = await giteaForge();
  const { org, api } = forge;
  const base = await forge.createRepo(`${org}/base`, { Makefile: "all:\n" });
  const ref = `git+${forge.url}/${org}/base.git#main`;
  const policy = await forge.createRepo(`${org}/policy`, {
    ".stagefreight.yml": policyConfig(forge, { template: ref, repos: { api: `${org}/api` } }, { org }),
  });
  const lock = (...args) => {
    const env = { HUB_TOKEN: forge.token, TREELAY_CACHE_DIR: directoryWith() };
    return cli(["lock", "--json", ...args], { cwd: policy.directory, env });
  };
  const bump = async () => {
    const { json } = await lock("--drift", "--update", "--pr");
    return json.pullRequest?.status ?? json;
  };
  const pulls = () => api("GET", `/repos/${org}/policy/pulls?state=all`);
  expect((await lock()).code).toBe(0);
  await policy.push({});

  await base.push({ Makefile: "all: test\n" });
  const tip = await base.tip();
  await api("PATCH", `/repos/${org}/base`, { name: "renamed" });
  expect([await bump(), await bump()]).toEqual(["opened", "pending"]);
  expect(await pulls()).toMatchObject([
    { head: { ref: "stagefreight-lock" }, body: expect.stringContaining(tip.slice(0, 12)) },
  ]);

  await api("PATCH", `/repos/${org}/policy/pulls/1`, { state: "closed" });
  expect(await bump()).toBe("declined");
  expect(await pulls()).toHaveLength(1);

  await policy.push({ "notes.txt": "theirs\n" }, "stagefreight-lock");
  await policy.push({ "notes.txt": "ours\n" });
  await base.push({ Makefile: "all: lint\n" });
  const { code, json } = await lock("--drift", "--update", "--pr");
  expect([code, json.pullRequest.status]).toEqual([1, "conflict"]);
  expect((await pulls())[0]).toMatchObject({ draft: true, body: expect.stringContaining("`notes.txt`") });
});
