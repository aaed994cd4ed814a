// What a run says and does when its token cannot read a repo that it needs.
import { expect, it, onTestFinished } from "vitest";
import { action, pullRequestEvent } from "../../support/ci.js";
import { ciFleet } from "../../support/ci-fleet.js";
import { githubForge } from "../../support/doubles/github.js";
import { directoryWith } from "../../support/files.js";
import { git } from "../../support/git.js";
import { policyConfig, statuses } from "../../support/policy.js";
import { cli } from "../../support/run.js";

async function github() {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  return forge;
}

/** A checkout of one commit that keeps no credentials. */
async function checkout(forge, location, branch = "main") {
  const workspace = directoryWith();
  await git(workspace, "clone", "-q", "--depth=1", "--branch", branch, forge.cloneUrl(location), ".");
  await git(workspace, "remote", "set-url", "origin", `${forge.url}/${location}.git`);
  return workspace;
}

it.each([
  ["the policy repo", "governance reconcile", () => ({})],
  ["a layer's repo", "lock", ({ url }) => ({ template: `git+${url}/acme/web.git` })],
])("names the variables that it tried for %s", async (_, line, stackFor) => {
  const forge = await github();
  await ciFleet({ forge, stack: stackFor(forge) });
  const { code, stderr } = await cli(line.split(" "), { cwd: await checkout(forge, "acme/policy") });
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining("HUB_ACME_TOKEN, HUB_APP_ID with HUB_APP_KEY, HUB_TOKEN"),
  ]);
});

it("reads the policy repo with the job's own token, where `token` reaches only the satellites", async () => {
  const forge = await github();
  await forge.createRepo("apps/api");
  const stack = { template: "template", repos: { api: "apps/api" } };
  const files = { ".stagefreight.yml": policyConfig(forge, stack), "template/a": "" };
  const policy = await forge.createRepo("acme/policy", files);
  const job = {
    serverUrl: forge.url,
    jobToken: forge.jobToken({ owner: "acme", readOnly: true }),
    inputs: { token: forge.addToken({ owner: "apps" }), comment: "false" },
  };
  const pushed = await action("reconcile", { ...job, workspace: await checkout(forge, "acme/policy") });
  expect([pushed.annotations, statuses(pushed.report)]).toEqual([[], { api: "opened" }]);

  const event = pullRequestEvent({ base: await policy.tip() });
  await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
  await policy.push({ "template/b": "" }, "change");
  const workspace = await checkout(forge, "acme/policy", "change");
  const { annotations, report } = await action("reconcile", { ...job, event, workspace });
  expect([annotations, report.satellites[0].reach.files]).toEqual([[], true]);
});
