import { basename } from "node:path";
import { describe, expect, it } from "vitest";
import { lines } from "../../support/fleet.js";
import { answering, linked } from "../../support/reflux.js";

describe("a refusal", () => {
  it("names the layer that shadows the target, and the one that would work", async () => {
    const project = await linked({ "base/a": "1\n", "leaf/a": "2\n", "base/b": "1\n" });
    project.write({ "app/a": "3\n", "app/b": "2\n" });
    expect(await project.refusal({ to: "base" })).toBe(
      "a: Promoting to base would have no effect: it is shadowed by leaf, which overrides this file. It would work with --to leaf.",
    );
  });

  it("follows a failed round trip, which --no-verify skips", async () => {
    const project = await linked({ "base/a": "1\n", "leaf/a.append": "2\n" });
    project.write({ "app/a": "1\n2\n3\n" });
    expect(await project.refusal({ to: "base" })).toMatch(/round trip failed.*It would work with --to leaf\./);
    expect(await project.promote({ to: "base", verify: false })).toMatchObject({ verified: false });
    expect([project.read("base").a, await project.changes()]).toEqual(["1\n3\n", ["M a"]]);
  });

  it("offers --absorb for an edit to the keys of two layers, as does a line diff", async () => {
    const project = await linked({ "base/p.json": { a: 1, c: 1 }, "leaf/p.json": { z: 1 } });
    project.write({ "app/p.json": { a: 1, b: 1, c: 1, z: 2 } });
    expect(await project.refusal({ to: "base" })).toMatch(/It would work with --to leaf or --absorb\.$/);
    await project.promote();
    expect(project.warnings).toEqual([expect.stringContaining("leaf gets a line diff")]);
  });

  it("follows a change to any other file", async () => {
    const project = await linked({ "base/part": "1\n", "base/page.tmpl": '{% include "part" %}' });
    project.write({ "app/part": "2\n" });
    expect(await project.refusal()).toMatch(/^page: .*would change this file too\. It would work with --to leaf/);
  });

  it("protects a file that the layer ignores, even with --no-verify", async () => {
    const project = await linked({
      "leaf/treelay.json": { parents: ["../base"], ignore: ["README"] },
      "leaf/README": "ours\n",
    });
    project.write({ "app/README": "theirs\n" });
    expect(await project.refusal({ files: ["README"], verify: false })).toMatch(/It would work with --to base/);
  });

  it("offers a patch above an npm layer", async () => {
    const project = await linked({
      "node_modules/kit/package.json": { name: "kit", version: "1.0.0" },
      "node_modules/kit/a": "1\n",
      "leaf/treelay.json": { parents: ["npm:kit@^1"] },
    });
    project.write({ "app/a": "2\n" });
    expect(await project.refusal()).toMatch(/read-only\. It can go as a patch in a layer above, with --to self\./);
  });

  it("sends an edit that clashes with the template's to update, and waits for its conflict", async () => {
    const project = await linked({ "base/a": lines() });
    project.write({ "base/a": lines({ 1: "theirs" }), "app/a": lines({ 1: "ours" }) });
    expect(await project.refusal()).toMatch(/has changed the same part.*stagefreight update/);
    await project.update();
    expect(await project.refusal()).toMatch(/unresolved conflict/);
  });

  it("explains bad input", async () => {
    const project = await linked({ "base/Makefile": "1\n" });
    project.write({ "app/Makefile": "2\n" });
    expect(await project.refusal({ to: "bse" })).toMatch(/names no layer.*Did you mean "base"/);
    expect(await project.refusal({ files: ["makefile"] })).toMatch(/no local change.*Did you mean "Makefile"/);
    expect(await project.refusal({ files: ["../base/Makefile"] })).toMatch(/no local change/);
    expect(await project.refusal({ patch: true })).toMatch(/needs a terminal/);
    expect(await project.refusal({ absorb: true, to: "base" })).toMatch(/cannot go with --to/);
  });
});

it("shows the patch and the blast radius in a dry run, and writes nothing", async () => {
  const project = await linked({
    "base/a": "1\n",
    "other/treelay.yml": "parents: [../leaf]\n",
    "far/treelay.json": {},
  });
  await project.compile({}, "sibling");
  project.write({ "app/a": "2\n" });
  const before = project.everything();
  const { landed, blastRadius } = await project.promote({ dryRun: true });
  expect(landed[0].patch).toContain("-1\n+2\n");
  expect(blastRadius.dependents.map((path) => basename(path))).toEqual(["leaf", "other"]);
  expect(blastRadius.destinations.map((path) => basename(path))).toEqual(["sibling"]);
  expect(project.everything()).toEqual(before);
});

describe("on a terminal", () => {
  it("asks where each change belongs", async () => {
    const project = await linked({ "base/a": "1\n", "base/b": "1\n", "base/c": "1\n" });
    project.write({ "app/a": "2\n", "app/b": "2\n", "app/c": "2\n" });
    const ask = answering("base", "Keep", "Extract", "extra");
    await project.promote({ ask });
    expect(ask.questions[0]).toMatchObject({
      default: "Promote to base (../base)",
      patch: "@@ -1,1 +1,1 @@\n-1\n+2\n",
    });
    expect(await project.fresh()).toEqual({ a: "2\n", b: "1\n", c: "2\n" });
    expect(await project.changes()).toEqual(["M b"]);
  });

  it("sends each hunk its own way, and the rest stays a local edit", async () => {
    const project = await linked({ "base/a": lines() });
    project.write({ "app/a": lines({ 0: "A", 4: "E", 8: "I" }) });
    await project.promote({ patch: true, ask: answering("leaf", "Keep", "base") });
    expect(project.read("base").a).toBe(lines({ 8: "I" }));
    expect(await project.fresh()).toEqual({ a: lines({ 0: "A", 8: "I" }) });
    await project.update();
    expect([await project.changes(), project.read("app").a]).toEqual([["M a"], lines({ 0: "A", 4: "E", 8: "I" })]);
  });
});

describe("extract", () => {
  async function edited(files) {
    const project = await linked({ "base/a": lines(), ...files });
    project.write({ "app/a": lines({ 1: "B" }), "app/new": "n\n" });
    return project;
  }

  it.each([
    [
      "treelay.yml",
      "# ours\nparents:\n  - ../base # first\n",
      "# ours\nparents:\n  - ../base # first\nmixins:\n  - ../extra\n",
    ],
    ["treelay.json", '{ "mixins": ["../base"] } // why\n', '{ "mixins": ["../base", "../extra"] } // why\n'],
    ["package.json", '{"treelay": {"mixins": ["../base"]}}\n', '{"treelay": {"mixins": ["../base", "../extra"]}}\n'],
  ])("wires the layer into %s, and keeps its text", async (file, before, after) => {
    const project = await edited();
    project.write({ "leaf/treelay.json": null });
    project.write({ [`leaf/${file}`]: before });
    expect(await project.extract({ files: ["."], as: "extra", mixin: true, name: "x" })).toMatchObject({ wired: true });
    expect(project.read("leaf")[file]).toBe(after);
    expect(JSON.parse(project.read("extra")["treelay.json"])).toEqual({ name: "x" });
    expect(await project.fresh()).toMatchObject(project.read("app"));
    expect(await project.changes()).toEqual([]);
  });

  it("leaves the edits local without --mixin", async () => {
    const project = await edited();
    expect(await project.extract({ files: ["."], as: "extra" })).toMatchObject({ wired: false, ref: "../extra" });
    expect(Object.keys(project.read("extra"))).toEqual(["a.treelay", "new", "treelay.json"]);
    expect(await project.changes()).toEqual(["M a", "A new"]);
  });

  it("keeps a layer inside the leaf out of the output", async () => {
    const project = await edited();
    await project.extract({ files: ["."], as: "leaf/layers/x", mixin: true });
    expect(await project.fresh()).toEqual(project.read("app"));
  });

  it("refuses a place that is taken, and a mixin that the leaf would shadow", async () => {
    const project = await edited({ "leaf/a": lines() });
    const refusal = (options) => project.refusal(options, project.extract);
    expect(await refusal({ as: "base" })).toMatch(/is not empty/);
    expect(await refusal({ as: "app/x" })).toMatch(/inside the destination/);
    expect(await refusal({ as: "base/x" })).toMatch(/would ship its files/);
    expect(await refusal({ as: "x", mixin: true })).toMatch(/shadowed by leaf/);
  });
});
