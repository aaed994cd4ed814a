// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workflow expressions are what these files hold
import fc from "fast-check";
import { expect, it } from "vitest";
import { linked } from "../../support/reflux.js";

const runs = { seed: Number(process.env.SEED ?? 7), numRuns: Number(process.env.RUNS ?? 60) };
const variables = { name: { default: "api" }, on: { type: "boolean", default: true } };
const text = fc.constantFrom("a", "b", "  c: 1", "", "}", "é \t", "- x", "${{ ci.os }}", "# $", "{");
const liquid = fc.constantFrom(
  "n: {{ name }}",
  "{{ name | upcase }}-x {{ name }}",
  "{% if on %}yes\n{% else %}no\n{% endif %}end",
  "{%- if on %}\nin\n{%- endif %}",
  "{% for i in (1..2) %}i{{ i }}\n{% endfor -%}\nafter",
  "{% raw %}{{ r }}{% endraw %}",
);
const file = (line) => fc.array(line, { minLength: 1, maxLength: 8 }).map((lines) => `${lines.join("\n")}\n`);
const splices = (line) =>
  fc.array(fc.tuple(fc.nat(), fc.nat(2), fc.array(line, { maxLength: 2 })), { minLength: 1, maxLength: 3 });
const spliced = (before, edits) =>
  edits
    .reduce((all, [at, gone, added]) => all.toSpliced(at % all.length || 0, gone, ...added), before.split("\n"))
    .join("\n");

async function holds(project, path, edited, options) {
  project.write({ [`app/${path}`]: edited });
  await project.promote(options);
  expect((await project.fresh())[path]).toBe(edited);
  expect(await project.changes()).toEqual([]);
}

it("gives the edited bytes of any text, through any stack, round after round", async () => {
  const edit = splices(fc.oneof(text, fc.constantFrom("{{ x }}", "{% y %}", "{% endraw %}", "api", "new")));
  const upper = fc.constantFrom({}, { "leaf/f.append": "z\n" }, { "leaf/f.prepend.tmpl": "{{ name }}\n" });
  const rounds = fc.array(fc.tuple(edit, fc.constantFrom(undefined, "self")), { minLength: 1, maxLength: 3 });
  const property = fc.asyncProperty(file(fc.oneof(text, liquid)), upper, rounds, async (source, more, edits) => {
    const project = await linked({ "base/treelay.json": { variables }, "base/f.tmpl": source, ...more });
    for (const [each, to] of edits)
      await holds(project, "f", spliced(project.read("app").f, each), { to, literal: true });
  });
  await fc.assert(property, runs);
}, 120_000);

it("keeps every placeholder when whole lines are added", async () => {
  const property = fc.asyncProperty(file(fc.oneof(text, liquid)), fc.nat(), async (source, at) => {
    fc.pre(!source.includes("{% for"));
    const project = await linked({ "base/treelay.json": { variables }, "base/f.tmpl": source });
    const add = (before) => spliced(before, [[at, 0, ["added"]]]);
    const sibling = (await project.fresh({ name: "web" })).f;
    await holds(project, "f", add(project.read("app").f));
    expect((await project.fresh({ name: "web" })).f).toBe(add(sibling));
  });
  await fc.assert(property, runs);
}, 120_000);

it("puts a patch's lines in the same place in every repo, or refuses it", async () => {
  const optional = fc.constantFrom("{% unless on %}+\n+\n{% endunless %}c", "{% unless on %}+\n{% endunless %}d");
  const line = fc.oneof(fc.constantFrom("a", "b", "", "e", "f", "n: {{ name }}"), optional);
  const outcomes = new Set();
  const property = fc.asyncProperty(file(line), fc.nat(), async (source, at) => {
    const project = await linked({ "base/treelay.json": { variables }, "base/f.tmpl": source });
    const edited = spliced(project.read("app").f, [[at, 0, ["added"]]]);
    project.write({ "app/f": edited });
    const refusal = await project.promote({ to: "self" }).then(
      () => undefined,
      (error) => error.message,
    );
    outcomes.add(refusal === undefined);
    if (refusal) return void expect(refusal).toMatch(/wrong place in another repo.*It would work with --to/s);
    const sibling = (await project.fresh({ name: "web", on: false })).f;
    expect(sibling.replaceAll("+\n", "")).toBe(edited.replaceAll("api", "web"));
  });
  await fc.assert(property, runs);
  expect(outcomes.size).toBe(2);
}, 120_000);

it("gives the edited bytes of any deep-merged file", async () => {
  const key = fc.constantFrom("a", "b", "c", "d/e", "constructor");
  const leaf = fc.oneof(fc.nat(3), fc.constantFrom("x", null, true), fc.array(fc.nat(2), { maxLength: 2 }));
  const map = (value) => fc.dictionary(key, value, { maxKeys: 4, noNullPrototype: true });
  const data = map(fc.oneof(leaf, map(leaf)));
  const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
  const property = fc.asyncProperty(data, data, data, fc.option(key), async (lower, upper, set, gone) => {
    const project = await linked({ "base/p.json": json(lower), "leaf/p.json": json(upper) });
    await holds(project, "p.json", json({ ...JSON.parse(project.read("app")["p.json"]), ...set, [gone]: undefined }));
  });
  await fc.assert(property, runs);
}, 120_000);
