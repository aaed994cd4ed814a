import { expect, it } from "vitest";
import { giteaForge } from "../support/gitea.js";
import { cli, run } from "../support/run.js";
import { tool } from "../support/tools.js";

it("starts a policy on Gitea whose workflow passes actionlint and whose first run opens a pull request", async () => {
  const forge = await giteaForge();
  const satellite = `${forge.org}/api`;
  const [policy] = await Promise.all([forge.createRepo(`${forge.org}/policy`), forge.createRepo(satellite)]);
  const options = { cwd: policy.directory, env: { GITEA_TOKEN: forge.token } };
  const { json } = await cli(["init", "--json", "--provider", "gitea", "--satellite", satellite], options);
  expect(await run(tool("actionlint"), [json.ci.path], options)).toMatchObject({ code: 0, stdout: "" });
  await policy.push({});
  expect((await cli(["governance", "reconcile"], options)).code).toBe(0);
  expect(await forge.pullRequests(satellite)).toMatchObject([{ state: "open" }]);
});
