import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { statesOf } from "../support/audit.js";
import { fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";

it("audits through the library, and promotes an edit inside a block", async () => {
  const files = { "template/Makefile.treelay": "op: block\nid: lint\ncontent: |\n  lint: old\n" };
  const fleet = await (await fleetOn(localForge({ fetched: true }), { repos: { api: {}, web: {} }, files })).adopt();
  const { Makefile } = await fleet.api.files();
  await fleet.api.push({ Makefile: `own:\n${Makefile.replace("old", "new")}` });
  await fleet.web.push({ Makefile: `own:\n${Makefile}` });

  const { audit, promote } = await import(pathToFileURL(join(process.env.TEST_BUNDLE, "index.mjs")).href);
  const { directory } = fleet.policy;
  const states = async () => Object.values(statesOf(await audit({ path: directory }))).map((each) => each.Makefile);
  expect(await states()).toEqual(["edited", "same"]);
  await promote(directory, ["Makefile"], { from: "api" });
  expect(await states()).toEqual(["same", "behind"]);
});
