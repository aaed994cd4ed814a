import { expect, it } from "vitest";
import { fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";

it("leaves a satellite its excluded keys and its deleted files, and brings it the rest", async () => {
  const settings = (value) => `[flake8]\nmax = ${value}\nselect = ${value}\n`;
  const repos = { api: { exclude: ["*.cfg#/*/max"] } };
  const files = { "template/setup.cfg": settings("old"), "template/gone.md": "old\n" };
  const { api, policy, reconcile } = await (await fleetOn(localForge(), { repos, files })).adopt();
  await api.push({ "gone.md": null, "setup.cfg": "[flake8]\nmax = own\nselect = old\n" });
  await policy.push({ "template/setup.cfg": settings("new"), "template/gone.md": "new\n" });
  await reconcile();
  await api.squash();
  const after = await api.files();
  expect([after["setup.cfg"], after["gone.md"], after["gone.md.rej"]]).toEqual([
    "[flake8]\nmax = own\nselect = new\n",
    undefined,
    undefined,
  ]);
  expect(await reconcile()).toEqual({ api: "in-sync" });
});
