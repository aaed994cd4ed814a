import { expect, it } from "vitest";
import { actionsEnvironment, gitlabEnvironment, mergeRequestVariables, pullRequestEvent } from "../../support/ci.js";
import { BRANCH, ciFleet } from "../../support/ci-fleet.js";
import { statuses } from "../../support/policy.js";
import { cli } from "../../support/run.js";

it.each([
  ["GitHub Actions", (job, base) => actionsEnvironment({ ...job, event: pullRequestEvent({ base }) })],
  ["GitLab CI", (job, base) => ({ ...gitlabEnvironment(job), ...mergeRequestVariables({ base }) })],
])("the plain command only previews in a pull request's job on %s", async (_, environment) => {
  const { api, policy, job } = await ciFleet();
  const options = { cwd: policy.directory, env: environment(job, await policy.tip()) };
  const { json } = await cli(["governance", "reconcile", "--json"], options);
  expect(statuses(json)).toEqual({ api: "would-update", web: "would-update" });
  expect(await api.tip(BRANCH)).toBeUndefined();
});
