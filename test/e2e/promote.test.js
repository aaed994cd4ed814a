import { expect, it } from "vitest";
import { directoryWith, writeFiles } from "../support/files.js";
import { BRANCH, fleetOn } from "../support/fleet.js";
import { giteaForge } from "../support/gitea.js";
import { cli } from "../support/run.js";

const ci = (name, ...steps) => `name: ${name}\nsteps:\n${["test", ...steps].map((step) => `  - ${step}\n`).join("")}`;

it("takes one satellite's edit through a policy pull request to a sibling, with the sibling's values", async () => {
  const forge = await giteaForge();
  const repos = { api: { values: { name: "orders" } }, web: { values: { name: "shop" } } };
  const fleet = await (await fleetOn(forge, { repos, files: { "template/ci.yml.tmpl": ci("{{ name }}") } })).adopt();
  const { api, web, policy, org } = fleet;
  await api.push({ "ci.yml": ci("orders", "scan orders") });
  const inSatellite = (env, ...args) =>
    cli([...args, "--json"], { cwd: api.directory, env: { ...env, TREELAY_CACHE_DIR: directoryWith() } });
  const promote = () => inSatellite(fleet.env, "promote", ".", "ci.yml", "--templatize", "--branch", "scan", "--pr");

  const { json: first } = await promote();
  expect(first).toMatchObject({ rebaselined: [], blastRadius: { satellites: [`${org}/web`], complete: true } });
  expect((await promote()).json.branches).toEqual(first.branches);
  expect(await api.git("status", "--porcelain")).toBe("");
  const pulls = await forge.pullRequests(`${org}/policy`);
  expect(pulls).toMatchObject([
    { title: `Promote ci.yml from ${org}/api`, body: expect.stringContaining(`${org}/web`) },
  ]);
  expect(first.branches[0].url).toMatch(new RegExp(`/${org}/policy/pulls/${pulls[0].number}$`));

  await forge.merge(`${org}/policy`, pulls[0].number);
  expect((await policy.files())["template/ci.yml.tmpl"]).toBe(ci("{{ name }}", "scan {{ name }}"));
  expect(await fleet.reconcile()).toEqual({ api: "opened", web: "opened" });
  expect((await web.files(BRANCH))["ci.yml"]).toBe(ci("shop", "scan shop"));

  writeFiles(api.directory, { "README.md": null });
  expect((await inSatellite(fleet.env, "update")).json.files).toEqual([]);
  expect((await inSatellite({}, "status")).json.changes).toEqual([]);
});
