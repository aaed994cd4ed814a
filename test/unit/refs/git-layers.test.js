import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";
import { leafWith, listeningContext, openLayers } from "../../support/templates.js";

const lockIn = (directory) => JSON.parse(readFileSync(join(directory, "treelay.lock"), "utf8"));
const sha256 = (data) => createHash("sha256").update(data).digest();

async function upstream(files = { "a.txt": "one\n" }) {
  const repo = await localForge().createRepo("acme/base", files);
  const tag = async (name, content, ...flags) => {
    await repo.push({ "a.txt": content });
    await repo.git("tag", ...flags, name);
    await repo.git("push", "-qf", "origin", `refs/tags/${name}`);
    return repo.tip();
  };
  return Object.assign(repo, { ref: `git+${repo.url}`, tag });
}

async function pinned(...parents) {
  const leaf = leafWith(parents);
  await (await openLayers(leaf)).sources.saveLock();
  return leaf;
}

describe("pins", () => {
  it("records the first build, says so once, and stays there when the branch moves", async () => {
    const repo = await upstream({ "l/b.txt": "b", "l/b/c.txt": "c", "l/B": "B", "l/node_modules/x": "x", other: "" });
    const ref = `${repo.ref}?path=l#main`;
    const leaf = leafWith([ref]);
    const first = await openLayers(leaf);
    expect(readdirSync(leaf)).toEqual(["treelay.json"]);
    await first.sources.saveLock();
    expect(first.warnings.map(({ message }) => message)).toEqual([expect.stringContaining("Wrote treelay.lock")]);

    const rows = [
      ["B", "B"],
      ["b/c.txt", "c"],
      ["b.txt", "b"],
    ].flatMap(([path, text]) => [Buffer.from(`${path}\0`), sha256(text), Buffer.from("\n")]);
    const pin = {
      kind: "git",
      source: repo.url,
      requested: "main",
      resolved: await repo.tip(),
      integrity: `sha256:${sha256(Buffer.concat(rows)).toString("hex")}`,
      path: "l",
      requestedBy: ["."],
    };
    expect(readFiles(leaf)["treelay.lock"]).toBe(
      `${JSON.stringify({ lockfileVersion: 1, refs: { [ref]: pin } }, null, 2)}\n`,
    );
    expect(readdirSync(leaf)).toEqual(["treelay.json", "treelay.lock"]);

    await repo.push({ "l/b.txt": "new" });
    const cold = await openLayers(leaf, { cacheDir: directoryWith() });
    await cold.sources.saveLock();
    expect(cold.layers[0]).toEqual(first.layers[0]);
    expect(cold.warnings).toEqual([]);
    expect((await openLayers(leaf, { updateRefs: true })).layers[0].files["b.txt"]).toBe("new");
    expect((await openLayers(leaf, { noLock: true })).layers[0].files["b.txt"]).toBe("new");
  });

  it("leaves another tool's lock as it is, BOM and CRLF included", async () => {
    const repo = await upstream();
    const leaf = await pinned(`${repo.ref}#main`);
    const [pin] = Object.values(lockIn(leaf).refs);
    const foreign = { refs: { [`${repo.ref}/#main`]: { ...pin, requestedBy: ["x"], extra: 1 } }, lockfileVersion: 1 };
    const text = `\ufeff${JSON.stringify(foreign, null, 4).replaceAll("\n", "\r\n")}`;
    writeFiles(leaf, { "treelay.lock": text });
    await repo.push({ "a.txt": "two\n" });
    const { layers, sources } = await openLayers(leaf);
    await sources.saveLock();
    expect(layers[0].files).toEqual({ "a.txt": "one\n" });
    expect(readFiles(leaf)["treelay.lock"]).toBe(text);
  });

  it("refuses an unpinned ref when frozen, at the line that names it", async () => {
    const repo = await upstream();
    const leaf = await pinned(`${repo.ref}#main`);
    expect((await openLayers(leaf, { frozen: true })).layers).toHaveLength(2);
    writeFiles(leaf, { "treelay.json": `{\n"parents": [\n"${repo.ref}"]}` });
    await expect(openLayers(leaf, { frozen: true })).rejects.toMatchObject({
      code: "refused",
      problems: [{ file: `${basename(leaf)}/treelay.json`, line: 3 }],
    });
  });

  it("drops a pin that is no longer used, and makes no lock for local layers", async () => {
    const leaf = await pinned((await upstream()).ref);
    writeFiles(leaf, { "treelay.json": "{}" });
    await (await openLayers(leaf)).sources.saveLock();
    expect(lockIn(leaf).refs).toEqual({});
    expect(readdirSync(await pinned())).toEqual(["treelay.json"]);
  });

  it("refuses files that do not match the lock's integrity", async () => {
    const leaf = await pinned((await upstream()).ref);
    writeFiles(leaf, { "treelay.lock": readFiles(leaf)["treelay.lock"].replace("sha256:", "sha256:0") });
    await expect(openLayers(leaf)).rejects.toThrow(/treelay.lock: .* integrity/);
    await (await openLayers(leaf, { updateRefs: true })).sources.saveLock();
    expect((await openLayers(leaf)).layers[0].files).toEqual({ "a.txt": "one\n" });
  });

  it("accepts a hash that was taken of git archive's output", async () => {
    const attributes = { ".gitattributes": "b export-ignore\n" };
    const [archived] = Object.values(lockIn(await pinned((await upstream(attributes)).ref)).refs);
    const leaf = await pinned((await upstream({ ...attributes, b: "b" })).ref);
    writeFiles(leaf, { "treelay.lock": readFiles(leaf)["treelay.lock"].replace(/sha256:\w+/, archived.integrity) });
    expect((await openLayers(leaf)).layers[0].files.b).toBe("b");
  });

  it.each([
    ['{"lockfileVersion": 2}', /format 2/],
    ["{\n<<<<<<< ours\n}", /treelay.lock:2: .*merge conflict/],
    [
      '{"lockfileVersion":1,"refs":{"github:a/b":{"kind":"git","source":"","requested":"","resolved":"--x"}}}',
      /no full commit id/,
    ],
  ])("names what is wrong with the lock %j", async (text, message) => {
    await expect(openLayers(leafWith(["git+file:///none"], { "treelay.lock": text }))).rejects.toThrow(message);
  });
});

describe("what a ref may ask for", () => {
  it("takes the default branch, a peeled tag, and a full or short commit id", async () => {
    const repo = await upstream();
    const tagged = await repo.tag("v1", "tagged", "-am", "v1");
    await repo.push({ "a.txt": "tip" });
    const revision = async (fragment) =>
      (await openLayers(leafWith([repo.ref + fragment]), { cacheDir: directoryWith() })).layers[0].revision;
    expect(await revision("")).toBe(await repo.tip());
    for (const name of ["v1", "refs/tags/v1", tagged, tagged.slice(0, 8)])
      expect(await revision(`#${name}`)).toBe(tagged);
  });

  it("gets an old commit from a server that sends only its tips", async () => {
    const repo = await upstream();
    const old = await repo.tip();
    await repo.push({ "a.txt": "two" });
    const context = listeningContext({
      GIT_CONFIG_COUNT: "1",
      GIT_CONFIG_KEY_0: "protocol.version",
      GIT_CONFIG_VALUE_0: "0",
    });
    expect((await openLayers(leafWith([`${repo.ref}#${old}`]), {}, context)).layers[0].files).toEqual({
      "a.txt": "one\n",
    });
  });

  it("tells a missing ref, commit or directory from a repo that cannot be reached", async () => {
    const { ref } = await upstream();
    const failure = (text) => openLayers(leafWith([text])).catch((error) => error);
    expect(await failure(`${ref}#mian`)).toMatchObject({
      code: "config",
      problems: [{ line: 3, hint: 'Did you mean "main"?' }],
    });
    expect(await failure(`${ref}#${"1".repeat(40)}`)).toMatchObject({ code: "not-found" });
    expect(await failure(`${ref}#semver:^1`)).toMatchObject({ code: "config" });
    expect((await failure(`${ref}#semver:one`)).message).toMatch(/not a range/);
    expect((await failure(`${ref}?path=x`)).message).toMatch(/has no directory "x"/);
    expect(await failure(`${ref}x`)).toMatchObject({ code: "unreachable" });
  });

  it("picks the highest tag in a range, and never steps down by itself", async () => {
    const repo = await upstream();
    const revisions = {};
    for (const tag of ["v1.9.0", "v1.10.0", "v2.0.0", "v1.11.0-rc.1"]) revisions[tag] = await repo.tag(tag, tag);
    const ref = `${repo.ref}#semver:^1`;
    const leaf = await pinned(ref);
    const updated = async () => (await openLayers(leaf, { updateRefs: true })).layers[0].files["a.txt"];
    expect(lockIn(leaf).refs[ref].resolved).toBe(revisions["v1.10.0"]);

    await repo.git("push", "-q", "origin", ":refs/tags/v1.10.0");
    expect(await updated()).toBe("v1.10.0");

    const pin = { kind: "git", source: repo.url, requested: "semver:^1", resolved: revisions["v1.11.0-rc.1"] };
    writeFiles(leaf, { "treelay.lock": JSON.stringify({ lockfileVersion: 1, refs: { [ref]: pin } }) });
    expect(await updated()).toBe("v1.11.0-rc.1");
    expect((await openLayers(ref, { since: pin.resolved })).layers[0].revision).toBe(pin.resolved);
    await repo.tag("v1.11.0", "final");
    expect(await updated()).toBe("final");
  });
});

describe("fetched layers", () => {
  it("keeps a relative ref in its repo at its commit, as one layer with the same ?path=", async () => {
    const repo = await upstream({ "app/treelay.json": '{"parents":["../base"]}', "base/a": "one" });
    const leaf = await pinned(`${repo.ref}?path=app#main`, `${repo.ref}?path=base#main`);
    await repo.push({ "base/a": "two" });
    const { layers } = await openLayers(leaf);
    expect(layers.map(({ label }) => label)).toEqual([`${repo.ref}?path=base#main`, `${repo.ref}?path=app#main`, "."]);
    expect(layers[0].files).toEqual({ a: "one" });
  });

  it("makes one layer of a commit that two refs lead to, and pins both", async () => {
    const repo = await upstream();
    await repo.tag("v1.0.0", "one");
    const app = { "app/treelay.json": JSON.stringify({ parents: [`${repo.ref}#semver:^1`] }) };
    const { layers, sources } = await openLayers(leafWith(["./app", `${repo.ref}#v1.0.0`], app));
    expect(layers.map(({ label }) => label)).toEqual([`${repo.ref}#v1.0.0`, "app", "."]);
    expect(sources.changes).toHaveLength(2);
  });

  it.each(["../..", "/etc", "file:///etc"])("lets no fetched layer reach %s", async (parent) => {
    const repo = await upstream({ "treelay.json": JSON.stringify({ parents: [parent] }) });
    await expect(openLayers(repo.ref)).rejects.toMatchObject({ code: "unsafe" });
  });

  it("follows a leaf's ref, and honours the lock inside it", async () => {
    const base = await upstream();
    const leaf = await upstream(readFiles(await pinned(`${base.ref}#main`)));
    const first = await leaf.tip();
    await base.push({ "a.txt": "two\n" });
    await leaf.push({ own: "new" });
    const { layers, sourceFor, sources, warnings } = await openLayers(`${leaf.ref}#main`);
    await sources.saveLock();
    expect([layers[0].files["a.txt"], layers[1].files.own, warnings]).toEqual(["one\n", "new", []]);
    expect(sourceFor("out")).toEqual({ kind: "ref", ref: `${leaf.ref}#main`, revision: await leaf.tip() });
    expect((await openLayers(`${leaf.ref}#main`, { revision: first })).layers[1].files.own).toBeUndefined();
  });
});

describe("drift", () => {
  it("is moved, unchanged or unknown, with annotated tags peeled", async () => {
    const repo = await upstream();
    const locked = await repo.tag("v1", "one", "-am", "v1");
    await repo.git("push", "-q", "origin", "HEAD:refs/heads/gone");
    const leaf = await pinned(...["gone", "main", "v1"].map((name) => `${repo.ref}#${name}`));
    await repo.push({ "a.txt": "two" });
    await repo.git("push", "-q", "origin", ":gone");
    const { sources, warnings } = await openLayers(leaf);
    expect(await sources.drift()).toMatchObject([
      { requested: "gone", locked, status: "unknown", reason: expect.stringContaining("no branch or tag") },
      { requested: "main", locked, status: "moved", current: await repo.tip() },
      { requested: "v1", locked, status: "unchanged", current: locked },
    ]);
    await sources.warnOfDrift();
    expect(warnings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/#gone is unknown/),
      expect.stringMatching(/#main has moved/),
    ]);
  });
});

describe("a destination", () => {
  it("is left out of each layer that holds it, and may not be a layer", async () => {
    const root = directoryWith({
      "leaf/treelay.json": '{"parents":["../base"]}',
      "base/a": "",
      "base/b/c": "",
      "base/b/out/old": "",
    });
    const open = (exclude) => openLayers("leaf", { exclude }, listeningContext({}, { cwd: root }));
    const { layers, sourceFor } = await open("base/b/out");
    expect(layers[0].files).toEqual({ a: "", "b/c": "" });
    expect(sourceFor("base/b/out")).toEqual({ kind: "local", path: "../../../leaf" });
    for (const layer of ["leaf", "base/"]) await expect(open(layer)).rejects.toMatchObject({ code: "refused" });
  });
});
