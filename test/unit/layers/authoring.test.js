import { describe, expect, it } from "vitest";
import { lint } from "../../../src/core/layers/inspect/lint.js";
import { runWithLoads } from "../../../src/core/need.js";
import { highestTag } from "../../../src/core/pins/versions.js";
import { build, graphOf, stack } from "../../support/layers.js";

describe("another tool's template", () => {
  it.each(["copier.yml", "copier.yaml", "cookiecutter.json"])(
    "is known by its %s, unless it has a manifest",
    async (name) => {
      await expect(build({ [`leaf/${name}`]: "{}" })).rejects.toThrow(/is a co\w+ template.*from-copier\.md/);
      await expect(build({ "leaf/treelay.json": { parents: ["../base"] }, [`base/${name}`]: "{}" })).rejects.toThrow(
        name,
      );
      expect(await build({ [`leaf/${name}`]: "{}", "leaf/treelay.json": {} })).toEqual({ [name]: "{}" });
    },
  );

  it.each([
    ["{% if name in ['a'] %}{% endif %}", /Jinja.*contains/],
    ["{% if name not in names %}{% endif %}", /Jinja.*contains/],
    ["{% if name %}{% elif name %}{% endif %}", /Jinja.*elsif/],
    ["{% if name is defined %}{% endif %}", /Jinja.*unless/],
    ["{%- set a = 1 %}", /Jinja.*assign/],
    ["{{ name if name else 'b' }}", /Jinja.*else/],
    ["{{ name | default('a') }}", /Jinja.*colon/],
    ["{{ name.lower() }}", /Jinja.*downcase/],
    ["{{ name | upper }}", /Jinja.*upcase/],
    ["{{ name ~ 'a' }}", /Jinja.*append/],
    ["{{ cookiecutter.name }}", /Jinja.*Declare/],
    ["{{ .name }}", /Go template.*raw/],
    ["{{- range .Values.items }}", /Go template/],
    ["{{#if name}}", /Handlebars/],
  ])("syntax is named: %s", async (text, message) => {
    const at = (file) => new RegExp(`${file}:2.*${message.source}`);
    await expect(build({ "leaf/a.tmpl": `\n${text}` }, { name: "a" })).rejects.toThrow(at("a.tmpl"));
    const included = { "leaf/a.tmpl": "{% include 'part' %}", "leaf/part": `\n${text}` };
    await expect(build(included, { name: "a" })).rejects.toThrow(at("part"));
  });

  it("syntax passes where it is text", async () => {
    const text = `{% raw %}{{ .a }}{% endraw %}{{ "{{ b if c }}" }}{% if name == "x in y" %}{% endif %}{% for x in (1..1) %}$\{{ a.b() }}{% endfor %}`;
    expect(await build({ "leaf/a.tmpl": text }, { name: "a" })).toEqual({ a: "{{ .a }}{{ b if c }}$" + "{{ a.b() }}" });
  });
});

describe("validate", () => {
  const findings = async (files, builtins) => {
    const graph = await graphOf(files);
    const { errors, warnings } = await runWithLoads(() => lint(graph, { builtins, samples: true }));
    const texts = (problems) => problems.map(({ message, hint }) => `${message} ${hint}`);
    return { errors: texts(errors), warnings: texts(warnings) };
  };
  const SLIP = "{% if facts.slgu == 'x' %}true{% endif %}";

  it.each([
    ["a file", stack({}, { "a.tmpl": SLIP })],
    ["a name", stack({}, { [SLIP]: "" })],
    ["a sidecar", stack({}, { "a.treelay": { op: "delete", when: SLIP } })],
    ["the manifest's when", stack({}, { a: "" }, { when: { a: SLIP } })],
    ["a default", stack({}, {}, { variables: { a: { default: SLIP } } })],
  ])("finds a misspelt fact in %s", async (_, files) => {
    for (const builtins of [undefined, { facts: { slug: "api" } }])
      expect((await findings(files, builtins)).errors).toEqual(['There is no fact "facts.slgu". Did you mean "slug"?']);
  });

  it("lets a condition test a fact that only some repos have", async () => {
    const check = (name) =>
      findings({ "leaf/a.tmpl": `{% if facts.${name} %}{% endif %}` }, { facts: { var: { team: "a" }, metadata: {} } });
    for (const name of ["var.region", "metadata.description"])
      expect(await check(name)).toEqual({ errors: [], warnings: [] });
    expect((await check("metadata.descripton")).errors).toHaveLength(1);
    expect((await check("var.taem")).warnings).toEqual([expect.stringContaining('Did you mean "team"')]);
  });

  it("warns of a when that matches no file", async () => {
    const files = stack({}, { "a.tmpl": "" }, { when: { a: true, b: true } });
    expect((await findings(files)).warnings).toEqual([expect.stringContaining('"b", which matches no file')]);
  });
});

describe("semver:", () => {
  const names = [
    "v1",
    "v1.1.0",
    "v1.2",
    "v2.0",
    "v2.0.0",
    "v3.1-rc.1",
    "20240101",
    "v20240102",
    "node-v1.5.0",
    "node-v1.10",
    "go/v1.9.0",
    "@acme/ui@2.1.0",
  ];
  const tags = new Map(names.map((name) => [name, name]));
  it.each([
    ["^1", "v1.2"],
    ["*", "v2.0.0"],
    ["node-v^1", "node-v1.10"],
    ["node-^1", "node-v1.10"],
    ["node-v1.5.x", "node-v1.5.0"],
    ["node-v>=1 <1.6", "node-v1.5.0"],
    ["go/*", "go/v1.9.0"],
    ["@acme/ui@^2", "@acme/ui@2.1.0"],
  ])("%s picks %s", (range, tag) => {
    expect(highestTag(tags, range)?.tag).toBe(tag);
  });
});
