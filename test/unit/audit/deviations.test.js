import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { deviationsOf, generalizationsOf } from "../../../src/core/audit/deviations.js";
import { editsOf, fileDiff } from "../../../src/core/audit/edits.js";
import { managedVersion } from "../../../src/core/audit/managed-version.js";
import { entryOf } from "../../../src/core/tree.js";
import { keyChanges } from "../../../src/core/update/files/own-keys.js";

/** `repos` gives each one's text, or that with its template's text and its values. */
function audit(path, template, repos, own) {
  const editors = Object.entries(repos).map(([name, given]) => {
    const { text = given, base = template, ...values } = typeof given === "string" ? {} : given;
    const version = managedVersion(path, entryOf(base), entryOf(text), { excludedKeys: [], ...own });
    const scope = { ...values, facts: { slug: name } };
    const generalizations = generalizationsOf(`acme/${name}`, { scope, secrets: new Set(), sampled: new Set() });
    return { name, generalizations, files: [{ path, canPromote: true, edits: editsOf(path, entryOf(base), version) }] };
  });
  return deviationsOf(editors);
}
const summary = (deviations) =>
  deviations.map(({ diff, satellites }) => `${satellites}: ${diff.match(/^[+-].*/gm)?.join(" ")}`);

describe("equal edits", () => {
  it("are one by key, whatever else differs and however the value is spelt", () => {
    const found = audit("a.yml", "a: 1\nb: 1\nc: 1\n", {
      x: "a: two\nb: 2\nc: 1\n",
      y: "\ufeffc: 1\r\nb: 1\r\na: 'two'\r\n",
    });
    expect(summary(found)).toEqual(["x,y: -a: 1 +a: two", "x: -b: 1 +b: 2"]);
    expect(found[0].promote).toBe("stagefreight promote --from y a.yml");
  });

  it("are one by hunk within a list", () => {
    const list = (...items) => `${JSON.stringify({ files: items }, null, 2)}\n`;
    const found = audit("a.json", list("a", "b", "c"), {
      x: list("a", "b", "c", "new"),
      y: list("own", "a", "b", "c", "new"),
    });
    expect(found.map(({ key, satellites }) => [key, satellites])).toEqual([
      ["/files", ["x", "y"]],
      ["/files", ["y"]],
    ]);
  });

  it("are one despite each repo's name and values, and despite a name that only happens to fit", () => {
    const repo = (name, port) => ({
      base: `port ${port}\n\nend\n`,
      text: `port ${port} ${name}\n\nend\nsee /api\n`,
      port,
    });
    expect(summary(audit("notes", "", { api: repo("api", 8080), web: repo("web", 3000) }))).toEqual([
      "api,web: -port {{ port }} +port {{ port }} {{ facts.slug }}",
      "api,web: +see /api",
    ]);
  });

  it("get no command where it would hand one repo's name to all", () => {
    const [found] = audit("notes", "a\n", { "my-api": "a\nMY_API=1\n", "my-web": "a\nMY_WEB=1\n" });
    expect([found.satellites, found.promote]).toEqual([["my-api", "my-web"], undefined]);
  });
});

describe("what is the repo's own", () => {
  it("includes every added key of a manifest that the template does not name", () => {
    const repos = { x: '{ "name": "x", "scripts": { "test": "t", "lint": "b" } }' };
    expect(audit("package.json", '{ "scripts": { "lint": "a" } }', repos).map(({ key }) => key)).toEqual([
      "/scripts/lint",
    ]);
    expect(audit("package.json", '{ "name": "x", "scripts": { "lint": "b" } }', repos)).toMatchObject([
      { key: "/scripts/test" },
    ]);
  });

  it("includes excluded keys, and the text around blocks", () => {
    expect(audit("a.yml", "a: 1\nb: 1\n", { x: "a: 2\nb: 2\n" }, { excludedKeys: ["/a"] })).toMatchObject([
      { key: "/b" },
    ]);
    const block = (body) => `# stagefreight:begin lint\n${body}\n# stagefreight:end lint\n`;
    const repos = { x: `own:\n${block("a")}`, y: `${block("b")}more:\n` };
    expect(summary(audit("Makefile", block("a"), repos, { onlyBlocks: true }))).toEqual(["y: -a +b"]);
  });
});

it("falls back on lines for a file that does not parse, and shows no part of a private key", () => {
  expect(summary(audit("a.json", '{\n"a": 1\n}\n', { x: '{\n"a": 1 1\n}\n' }))).toEqual(['x: -"a": 1 +"a": 1 1']);
  const key = (middle) => `-----BEGIN PRIVATE KEY-----\n${"line\n".repeat(9)}${middle}\n`;
  const shown = [fileDiff(entryOf(key("old")), entryOf(key("new"))), audit("k", key("old"), { x: key("new") })[0].diff];
  expect(shown).toEqual(Array(2).fill("@@ not shown, as it may hold a secret @@\n"));
});

it("finds a changed key exactly where two documents differ", () => {
  const { map } = fc.letrec((tie) => ({
    map: fc.dictionary(fc.constantFrom("a", "b/c", ""), tie("value"), { maxKeys: 2, noNullPrototype: true }),
    value: fc.oneof({ maxDepth: 2 }, fc.constantFrom(1, "1", null, [], [1]), tie("map")),
  }));
  const property = fc.property(map, map, (before, after) => {
    const entries = [before, after].map((each) => entryOf(JSON.stringify(each)));
    const result = structuredClone(before);
    for (const { pointer } of keyChanges("a.json", ...entries)) {
      const steps = pointer
        .split("/")
        .slice(1)
        .map((step) => step.replace("~1", "/"));
      const last = steps.pop();
      const [into, from] = [result, after].map((root) => steps.reduce((node, step) => node[step], root));
      expect(into[last]).not.toEqual(from[last]);
      into[last] = from[last];
    }
    expect(result).toEqual(after);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
