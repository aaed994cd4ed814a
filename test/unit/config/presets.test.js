import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cacheFiles } from "../../../src/core/config/preset-cache.js";
import { formatPresetRef, parsePresetRef } from "../../../src/core/config/preset-ref.js";
import { attempt, ReconcileError } from "../../../src/core/errors.js";
import { entryOf, MODE } from "../../../src/core/tree.js";
import { failureOf, HUB, identity, repoWith, SHA, sourcesOf } from "../../support/config.js";

const LIB = `${HUB}/acme/lib.git`;
const render = async (...args) => (await repoWith(...args)).rendered;
const refusal = async (...args) => (await failureOf(repoWith(...args))).message;

describe("merging", () => {
  it("merges siblings over a preset, through nested presets, and replaces lists", async () => {
    const files = {
      "p/base.yml": "lint: { level: low, skip: [a, b], rules: { tabs: true, size: 1 } }",
      "p/go.yml": "lint: { preset: p/base.yml, level: high }",
    };
    const { lint } = await render("lint: { skip: [], rules: { size: 2 }, level: , preset: ./p/go.yml }", files);
    expect(JSON.stringify(lint)).toBe('{"level":"high","skip":[],"rules":{"tabs":true,"size":2}}');
  });

  it.each(["want: { go: 1 }", "tools: { want: { go: 1 } }"])("takes %j for a nested section", async (preset) => {
    expect(await render("tools: { want: { preset: a.yml } }", { "a.yml": preset })).toEqual({
      tools: { want: { go: 1 } },
    });
  });

  it("joins maps and lists in order, the section's own entries last", async () => {
    const files = {
      "a.yml": "m: { z: 1 }",
      "b.yml": "m: { y: 2 }",
      "c.yml": "l: [{ id: z }]",
      "d.yml": "l: [{ id: y }]",
    };
    const config = "m: { x: 3, presets: [a.yml, b.yml] }\nl: { items: [{ id: x }], presets: [c.yml, d.yml] }\n";
    expect(JSON.stringify(await render(config, files))).toBe(
      '{"m":{"z":1,"y":2,"x":3},"l":[{"id":"z"},{"id":"y"},{"id":"x"}]}',
    );
  });

  it("joins lists that stand under items", async () => {
    const config = "badges: { presets: [a.yml], items: [{ id: y }] }";
    const { badges } = await render(config, { "a.yml": "badges: { items: [{ id: z }] }" });
    expect(badges).toEqual({ items: [{ id: "z" }, { id: "y" }] });
  });

  it("leaves a map named preset, and a list's items, as data", async () => {
    const config = { a: { preset: { label: "x" } }, b: [{ preset: "fast" }] };
    expect(await render(config)).toEqual(config);
  });

  const files = {
    "a.yml": "s: { k: 1 }",
    "b.yml": "\ns: { k: 2 }",
    "l.yml": "s: [{ id: k }]",
    "two.yml": "s: {}\nt: {}",
    "near.yml": "ss: {}",
    "empty.yml": "",
    "loop.yml": "s: { preset: back.yml }",
    "back.yml": "s: { preset: loop.yml }",
    "out.yml": entryOf("../secret.yml", MODE.symlink),
    ".git/x.yml": "s: {}",
  };
  it.each([
    ["{ presets: [a.yml, b.yml] }", '"k" in "s" is given by both a.yml:1 and b.yml:2.'],
    ["{ presets: [a.yml], k: 3 }", "both a.yml:1 and .stagefreight.yml:1"],
    ["{ presets: [l.yml], items: [{ id: k }] }", "both l.yml:1 and .stagefreight.yml:1"],
    ["{ presets: [a.yml, l.yml] }", "is not a map, so it cannot be joined"],
    ["{ preset: l.yml, items: [] }", 'write "presets: [...]"'],
    ["{ preset: a.yml, presets: [b.yml] }", 'both "preset" and "presets"'],
    ["{ preset: [a.yml] }", '"preset" takes one file'],
    ["{ preset: two.yml }", 'two.yml:2: A preset for "s" must have "s" as its one top-level key'],
    ["{ preset: near.yml }", 'Did you mean "s"?'],
    ["{ preset: empty.yml }", "but has none"],
    ["{ preset: loop.yml }", "loop.yml → back.yml → loop.yml"],
    ["{ preset: neat.yml }", 'There is no preset "neat.yml". Did you mean "near.yml"?'],
    ["{ preset: ../a.yml }", "not a plain path inside the repo"],
    ["{ preset: /srv/a.yml }", "not a plain path inside the repo"],
    ["{ preset: out.yml }", "not a plain path inside the repo"],
    ["{ preset: .git/x.yml }", "not a plain path inside the repo"],
  ])("refuses %s", async (section, message) => {
    expect(await refusal(`s: ${section}`, files)).toContain(message);
  });

  it.each([
    ["latin1", 2],
    ["utf16le", 1],
  ])("refuses a file saved as %s", async (encoding, line) => {
    const bytes = Buffer.from(`${encoding === "utf16le" ? "\ufeff" : ""}s:\n  name: Café\n`, encoding);
    expect(await refusal("s: { preset: a.yml }", { "a.yml": bytes })).toContain(
      `a.yml:${line}: The file is not UTF-8.`,
    );
    expect(await refusal(bytes)).toContain(`.stagefreight.yml:${line}: The file is not UTF-8.`);
  });

  it("limits how deep presets nest", async () => {
    const chain = Object.fromEntries(Array.from({ length: 40 }, (_, i) => [`${i}.yml`, `s: { preset: ${i + 1}.yml }`]));
    expect(await refusal("s: { preset: 0.yml }", chain)).toContain("nested more than 32 deep");
  });

  it("limits the depth that nested presets add up to", async () => {
    const deep = (i) => `s: ${`{ t${i}: `.repeat(90)}{ s: { preset: ${i + 1}.yml } }${" }".repeat(90)}`;
    const chain = Array.from({ length: 30 }, (_, i) => [`${i}.yml`, deep(i)]);
    expect(await refusal("s: { preset: 0.yml }", Object.fromEntries(chain))).toContain("more than 100 levels deep");
  });

  it("limits presets that each name the next one twice", async () => {
    const chain = Array.from({ length: 30 }, (_, i) => [`${i}.yml`, `s: { presets: [${i + 1}.yml, ${i + 1}.yml] }`]);
    const error = await failureOf(
      repoWith("s: { preset: 0.yml }", { ...Object.fromEntries(chain), "30.yml": "s: {}" }),
    );
    expect(error.code).toBe("limit");
  });

  it("reports every problem in one run, each with its file, line and chain", async () => {
    const config =
      "metadata: { preset: a.yml }\nlint: { preset: gone.yml }\norgs: { acme: { alias: {} } }\nx: '{var:y}'\n";
    const { problems } = await failureOf(
      repoWith(config, { "a.yml": "metadata:\n  preset: b.yml", "b.yml": "metadata:\n\n  titel: A" }),
    );
    expect(problems).toMatchObject([
      { file: ".stagefreight.yml", line: 2, message: 'There is no preset "gone.yml".' },
      { file: ".stagefreight.yml", line: 3, hint: 'Did you mean "aliases"?' },
      { file: ".stagefreight.yml", line: 4, message: "There is no fact {var:y}." },
      { file: "b.yml", line: 3, via: [".stagefreight.yml:1", "a.yml:2"], hint: 'Did you mean "title"?' },
    ]);
  });
});

describe("refs", () => {
  const forges = { urls: new Map([["hub", HUB]]), primary: "hub" };
  const parse = (text) => parsePresetRef(text, {}, forges);

  it.each([
    [`${HUB}/a/b//p/x.yml@release/1`, `${HUB}/a/b`, "p/x.yml", "release/1"],
    ["file:///srv/b.git//x.yml", "file:///srv/b.git", "x.yml", undefined],
    ["ssh://git@host:2222/a/b//x.yml@v1", "ssh://git@host:2222/a/b", "x.yml", "v1"],
    ["git@host:a/b.git//@scope/x.yml@pkg@1.0", "git@host:a/b.git", "@scope/x.yml", "pkg@1.0"],
    ["hub:a/sub/b//x.yml", `${HUB}/a/sub/b.git`, "x.yml", undefined],
    ["a/b//x.yml@main", `${HUB}/a/b.git`, "x.yml", "main"],
  ])("reads %s", (text, url, path, ref) => {
    expect(parse(text)).toEqual({ source: { url, ref }, path });
  });

  it.each([
    [`${HUB}/a/b/x.yml`, 'has no "//"'],
    ["hob:a/b//x.yml", 'Did you mean "hub"?'],
    ["a/b//../x.yml", "not a plain path"],
    ["a/b//x.yml@--upload-pack=x", "not the name of a branch"],
    ["ext::sh x//x.yml", "is not a repo"],
  ])("refuses %s", (text, message) => {
    expect(() => parse(text)).toThrow(message);
  });

  it.each(["https://me:hunter2@host/a/b//x.yml", "https://me:hunter2@host/x.yml"])(
    "never shows the password of %s",
    (text) => {
      expect(attempt(() => parse(text)).message).toMatch(/^(?!.*hunter2).*host/);
    },
  );

  it("spells whatever it accepts so that it reads the same again", () => {
    const piece = fc.constantFrom(
      "https://h",
      "file:///",
      "git@h:",
      "hub:",
      "a",
      "b/",
      "/",
      "//",
      "@",
      "x.yml",
      ".",
      "-",
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
        const ref = attempt(() => parse(pieces.join("")));
        if (!(ref instanceof ReconcileError)) expect(parse(formatPresetRef(ref))).toEqual(ref);
      }),
      { seed: 5, numRuns: 5000 },
    );
  });
});

describe("sources and the cache", () => {
  const lib = (level) => ({
    "lint.yml": `lint: { preset: base.yml, level: ${level} }`,
    "base.yml": "lint: { from: lib }",
  });
  const at = (ref) => ({ lint: { preset: `${LIB}//lint.yml@${ref}` } });
  const serving = (ref, files) => ({ open: sourcesOf({ [`${LIB}@${ref}`]: files }) });
  const cacheOf = async (ref) =>
    Object.fromEntries(cacheFiles((await repoWith(at(ref), {}, serving(ref, lib(1)))).presets));

  it("keeps a fetched preset's local refs in its source", async () => {
    const { lint } = await render(at("main"), { "base.yml": "lint: { from: here }" }, serving("main", lib(1)));
    expect(lint).toEqual({ from: "lib", level: 1 });
  });

  it("finds a source by its location, on forges that a preset gives", async () => {
    const options = serving("main", { "a.yml": "a: 1", "b.yml": "b: 2" });
    const config = { a: { preset: "acme/lib//a.yml@main" }, b: { preset: "hub:acme/lib//b.yml@main" } };
    const files = { "forges.yml": { forges: identity().forges } };
    expect(await render({ ...config, ...identity(), forges: { preset: "forges.yml" } }, files, options)).toMatchObject({
      a: 1,
      b: 2,
    });
  });

  it("fetches past a damaged record", async () => {
    const damaged = Object.fromEntries(Object.keys(await cacheOf("v1")).map((path) => [path, "<<<<<<< ours"]));
    expect((await render(at("v1"), damaged, serving("v1", lib(2)))).lint.level).toBe(2);
  });

  it("reads a tracked preset from its source although it is cached", async () => {
    expect((await render(at("main"), await cacheOf("main"), serving("main", lib(2)))).lint.level).toBe(2);
  });

  it("falls back to the cache of a tracked preset when offline, and says so", async () => {
    const { rendered, presets } = await repoWith(at("main"), await cacheOf("main"));
    expect(rendered.lint).toEqual({ from: "lib", level: 1 });
    expect(presets[0]).toMatchObject({ kind: "tracked", from: "cache", failure: { line: 2 } });
  });

  it("reads a pinned preset from the cache without asking, until told to refresh", async () => {
    const options = serving("v1", lib(2));
    const { rendered, presets } = await repoWith(at("v1"), await cacheOf("v1"), options);
    expect([rendered.lint.level, options.open.opened.size]).toEqual([1, 0]);
    expect(presets[0]).toMatchObject({ kind: "pinned", from: "cache", revision: SHA });
    expect((await render(at("v1"), await cacheOf("v1"), { ...options, refresh: true })).lint.level).toBe(2);
  });

  it("takes a further preset of a pinned source from the commit that the cache holds", async () => {
    const open = sourcesOf({ [`${LIB}@v1`]: { "b.yml": "b: moved" }, [`${LIB}@${SHA}`]: { "b.yml": "b: pinned" } });
    expect(await render({ b: { preset: `${LIB}//b.yml@v1` } }, await cacheOf("v1"), { open })).toEqual({ b: "pinned" });
  });

  it("never lets one ref's cache stand in for another", async () => {
    expect(await refusal(at("next"), await cacheOf("main"))).toContain("no cached copy");
  });

  it.each([
    ["file", serving("main", {}), `There is no preset "lint.yml" in ${LIB} at main.`],
    ["branch", serving("other", {}), "Could not read"],
  ])("does not fall back when the source no longer has the %s", async (_, options, message) => {
    const error = await failureOf(repoWith(at("main"), await cacheOf("main"), options));
    expect([error.code, error.message]).toEqual(["config", expect.stringContaining(message)]);
  });

  it.each([
    ["lint", "lint: { preset: 'file:///srv/x//a.yml' }"],
    ["lint", "lint: { preset: '/srv/x//a.yml' }"],
    ["forges", "forges: { near: { provider: git, url: 'file:///srv' } }"],
    ["governance", "governance: { source: { repo_url: 'file:///srv/x' } }"],
    ["governance", "governance: { stacks: { a: { config: { lint: { preset: 'file:///srv/x//a.yml' } } } } }"],
  ])("keeps a fetched %s preset away from this machine (%#)", async (section, preset) => {
    const options = serving("HEAD", { "a.yml": preset });
    expect(await refusal({ [section]: { preset: `${LIB}//a.yml` } }, {}, options)).toContain(
      "A fetched preset cannot name",
    );
    expect([...options.open.opened]).toEqual([`${LIB}@HEAD`]);
  });
});
