import { expect, it } from "vitest";
import { actionsEnvironment, gitlabEnvironment, mergeRequestVariables, pullRequestEvent } from "../../support/ci.js";
import { ciFleet } from "../../support/ci-fleet.js";
import { cli } from "../../support/run.js";

it.each([
  ["GitHub Actions", (job, base) => actionsEnvironment({ ...job, event: pullRequestEvent({ base }) })],
  ["GitLab CI", (job, base) => ({ ...gitlabEnvironment(job), ...mergeRequestVariables({ base }) })],
])("the plain command knows a pull request's base on %s", async (_, environment) => {
  const { policy, job } = await ciFleet();
  const base = await policy.tip();
  await policy.git("commit", "-q", "--allow-empty", "-m", "Change");
  const options = { cwd: policy.directory, env: environment(job, base) };
  expect((await cli(["governance", "reconcile", "--dry-run", "--json"], options)).json.base).toBe(base);
});
