import { chmodSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { statesOf } from "../support/audit.js";
import { fleetOn, lines } from "../support/fleet.js";
import { localForge } from "../support/git.js";

const library = () => import(pathToFileURL(join(process.env.TEST_BUNDLE, "index.mjs")).href);

it("audits through the library, and promotes an edit inside a block", async () => {
  const files = { "template/Makefile.treelay": "op: block\nid: lint\ncontent: |\n  lint: old\n" };
  const fleet = await (await fleetOn(localForge({ fetched: true }), { repos: { api: {}, web: {} }, files })).adopt();
  const { Makefile } = await fleet.api.files();
  await fleet.api.push({ Makefile: `own:\n${Makefile.replace("old", "new")}` });
  await fleet.web.push({ Makefile: `own:\n${Makefile}` });

  const { audit, promote } = await library();
  const { directory } = fleet.policy;
  const states = async () => Object.values(statesOf(await audit({ path: directory }))).map((each) => each.Makefile);
  expect(await states()).toEqual(["edited", "same"]);
  await promote(directory, ["Makefile"], { from: "api" });
  expect(await states()).toEqual(["same", "behind"]);
});

it("groups edits that are no text, and keeps a behind file's own edits apart from what it lacks", async () => {
  const files = { "template/logo.png": "\0old", "template/run.sh": "true\n" };
  const fleet = await (await fleetOn(localForge({ fetched: true }), { repos: { api: {}, web: {} }, files })).adopt();
  for (const clone of [fleet.api, fleet.web]) {
    await clone.checkout();
    chmodSync(join(clone.directory, "run.sh"), 0o755);
    await clone.push({ "logo.png": "\0new", "notes.txt": lines({ 0: "ours" }) });
  }
  await fleet.changeTemplate({ 8: "theirs" });
  const report = await (await library()).audit({ path: fleet.policy.directory });
  expect(statesOf(report).web).toEqual({ "logo.png": "edited", "run.sh": "edited", "notes.txt": "behind" });
  expect(report.deviations.map(({ diff, satellites }) => [satellites.length, diff])).toEqual([
    [2, "@@ binary or very large @@\n"],
    [2, "@@ -1,3 +1,3 @@\n-a\n+ours\n b\n c\n"],
    [2, "@@ mode @@\n-100644\n+100755\n"],
  ]);
});
