import { expect, it } from "vitest";
import { action } from "../support/ci.js";
import { BRANCH, ciFleet } from "../support/ci-fleet.js";
import { giteaForge } from "../support/gitea.js";
import { statuses } from "../support/policy.js";

it("opens pull requests in private repos on Gitea from a runner's environment alone, once", async () => {
  const forge = await giteaForge();
  const { api, job } = await ciFleet({ forge });
  const options = { ...job, env: { GITEA_ACTIONS: "true" }, inputs: { token: forge.token } };
  const { code, outputs } = await action("reconcile", options);
  const pulls = await forge.api("GET", `/repos/${forge.org}/api/pulls`);
  expect(pulls).toMatchObject([{ head: { ref: BRANCH }, base: { repo: { private: true } } }]);
  expect(JSON.parse(outputs["pull-requests"])).toContain(pulls[0].html_url);
  expect(code).toBe(0);

  const pushed = await api.tip(BRANCH);
  expect(statuses((await action("reconcile", options)).report)).toEqual({ api: "pending", web: "pending" });
  expect(await api.tip(BRANCH)).toBe(pushed);
});
