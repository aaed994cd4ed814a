import { expect, it } from "vitest";
import { BRANCH, ciFleet } from "../support/ci-fleet.js";
import { statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

async function fleetWithMirror(mirror, target) {
  const config = { repos: { mirror }, publish: { about: { kind: "metadata", repos: ["mirror"], ...target } } };
  const { api, policy } = await ciFleet({ stack: { config, repos: { api: "acme/api" } } });
  return { api, run: (...args) => cli([...args, "--json"], { cwd: policy.directory }) };
}

it.each([
  ["is on no forge", { project: "mirrors/api" }],
  ["is not a location", { forge: "hub", project: "https://example.com/api" }],
])("fails a satellite whose metadata target names a repo that %s", async (fault, mirror) => {
  const { api, run } = await fleetWithMirror(mirror);
  const { json } = await run("governance", "reconcile");
  expect([statuses(json).api, await api.tip(BRANCH)]).toEqual([
    expect.stringMatching(`^failed: .*${fault}`),
    undefined,
  ]);
  expect((await run("validate")).json.problems).toMatchObject([{ message: expect.stringContaining(fault) }]);
});

it("lets a target use a fact that only the satellite's own job knows", async () => {
  const { run } = await fleetWithMirror({ forge: "hub", project: "mirrors/api" }, { when: { branches: ["{branch}"] } });
  expect(statuses((await run("governance", "reconcile")).json)).toEqual({ api: "opened" });
});
