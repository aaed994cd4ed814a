import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { readFiles, writeFiles } from "../../support/files.js";
import { leafWith, listeningContext, openLayers } from "../../support/templates.js";

function installed(name, version, files = {}, treelay = {}) {
  const all = { "package.json": JSON.stringify({ name, version, exports: {}, treelay }), ...files };
  return Object.fromEntries(Object.entries(all).map(([path, text]) => [`node_modules/${name}/${path}`, text]));
}

async function pinned(parents, files) {
  const leaf = leafWith(parents, files);
  await (await openLayers(leaf)).sources.saveLock();
  return leaf;
}

it("reads what is installed, from where each layer stands, and records the versions", async () => {
  const leaf = await pinned(["@acme/app@^2", "plain", "npm:kit?path=ci"], {
    ...installed("@acme/app", "2.1.0", installed("core", "1.0.0"), { parents: ["core@^1"] }),
    ...installed("core", "3.0.0"),
    ...installed("plain", "0.1.0"),
    ...installed("kit", "1.0.0-beta.1", { "ci/a": "a" }),
  });
  const { refs } = JSON.parse(readFiles(leaf)["treelay.lock"]);
  expect(Object.entries(refs).map(([key, pin]) => [key, pin.resolved, pin.requestedBy])).toEqual([
    ["npm:@acme/app@^2", "2.1.0", ["."]],
    ["npm:core@^1", "1.0.0", ["npm:@acme/app"]],
    ["npm:kit@*?path=ci", "1.0.0-beta.1", ["."]],
    ["npm:plain@*", "0.1.0", ["."]],
  ]);
});

it("takes a bare word for a directory when there is one", async () => {
  const { layers } = await openLayers(leafWith(["base"], { "base/a": "local", ...installed("base", "1.0.0") }));
  expect(layers[0].files).toEqual({ a: "local" });
  await expect(openLayers(leafWith(["bsae"]))).rejects.toThrow(/no directory "bsae"/);
});

it("makes one layer of a package that two ranges name", async () => {
  const leaf = leafWith(["./a", "base@^1"], {
    "a/treelay.json": '{"parents":["base@^1.2"]}',
    ...installed("base", "1.2.0"),
  });
  expect((await openLayers(leaf)).layers.map(({ label }) => label)).toEqual(["npm:base", "a", "."]);
});

it("opens a package as the template itself", async () => {
  const cwd = leafWith([], installed("@acme/app", "2.1.0"));
  const { sourceFor } = await openLayers("@acme/app@^2", {}, listeningContext({}, { cwd }));
  expect(sourceFor(join(cwd, "out"))).toEqual({ kind: "ref", ref: "npm:@acme/app@^2", revision: "2.1.0" });
});

it("says what to install when a package is missing or out of range", async () => {
  await expect(openLayers(leafWith(["@acme/none@^2"]))).rejects.toThrow(/treelay.json:3: .*not installed.*npm install/);
  await expect(openLayers(leafWith(["base@^2"], installed("base", "1.0.0")))).rejects.toThrow(/1.0.0 .* range \^2/);
});

it("reports another version as drift, and other files at the same version as damage", async () => {
  const leaf = await pinned(["base@^1"], installed("base", "1.0.0", { a: "one" }));
  writeFiles(leaf, installed("base", "1.0.0", { a: "edited" }));
  await expect(openLayers(leaf)).rejects.toThrow(/integrity/);

  writeFiles(leaf, installed("base", "1.1.0", { a: "two" }));
  const { layers, sources, warnings } = await openLayers(leaf);
  expect(layers[0].files.a).toBe("two");
  expect(warnings).toMatchObject([
    { message: `base 1.1.0 is installed, but ${basename(leaf)}/treelay.lock records 1.0.0.` },
  ]);
  expect(await sources.drift()).toMatchObject([{ locked: "1.0.0", current: "1.1.0", status: "moved" }]);
  await expect(openLayers(leaf, { frozen: true })).rejects.toMatchObject({ code: "refused" });
});

it.each(["../../..", "/etc", "git+file:///srv/r.git"])("lets no package reach %s", async (parent) => {
  const leaf = leafWith(["base@1"], installed("base", "1.0.0", {}, { parents: [parent] }));
  await expect(openLayers(leaf)).rejects.toMatchObject({ code: "unsafe" });
});
