import { expect, it } from "vitest";
import { giteaForge } from "../support/gitea.js";
import { policyConfig, statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

it("opens one pull request in a private repo", async () => {
  const forge = await giteaForge();
  const { org } = forge;
  await forge.createRepo(`${org}/api`);
  const policy = await forge.createRepo(`${org}/policy`, {
    ".stagefreight.yml": policyConfig(forge, { template: "template", repos: { api: `${org}/api` } }, { org }),
    "template/Makefile": "all:\n",
  });
  const options = { cwd: policy.directory, env: { HUB_TOKEN: forge.token } };
  const reconcile = async () => statuses((await cli(["governance", "reconcile", "--json"], options)).json);
  expect(await reconcile()).toEqual({ api: "opened" });
  expect(await reconcile()).toEqual({ api: "pending" });
  expect(await forge.api("GET", `/repos/${org}/api/pulls`)).toMatchObject([
    { head: { ref: "stagefreight-reconcile" } },
  ]);
});
