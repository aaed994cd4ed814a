// biome-ignore-all lint/suspicious/noTemplateCurlyInString: workflow expressions are what these files hold
import { describe, expect, it } from "vitest";
import { answering, linked } from "../../support/reflux.js";

const variables = { name: { default: "api" }, docs: { type: "boolean", default: true }, list: { default: ["x", "y"] } };

async function edited(source, change, { path = "f", more } = {}) {
  const project = await linked({
    "base/treelay.json": { name: "base", variables },
    [`base/${path}.tmpl`]: source,
    ...more,
  });
  project.write({ [`app/${path}`]: change(project.read("app")[path]) });
  return project;
}
const swap = (from, to) => (text) => text.replace(from, () => to);

it.each([
  ["another line", "n: {{ name }}\nos: ${{ m.os }}\nv: 1\n", swap("1", "2"), "n: {{ name }}\nos: ${{ m.os }}\nv: 2\n"],
  ["the placeholder's line", "run {{ name | upcase }} -v\n", swap("-v", "-q"), "run {{ name | upcase }} -q\n"],
  ["a word that it is part of", "{{ name }}Service\n", swap("Service", "Client"), "{{ name }}Client\n"],
  ["a line that moves", "{{ name }}\na\nb\nc\n", () => "a\nb\nc\napi\n", "a\nb\nc\n{{ name }}\n"],
  ["a line that goes", "a\nn: {{ name }}\nb\n", () => "a\nb\n", "a\nb\n"],
  [
    "the branch that ran",
    "{% unless docs %}x\n{% else %}x\n{% endunless %}",
    swap("x", "y"),
    "{% unless docs %}x\n{% else %}y\n{% endunless %}",
  ],
  [
    "the end of a condition",
    "{% if docs %}  a\n{% endif -%}\nb\n",
    swap("b", "  n\nb"),
    '{% if docs %}  a\n{% endif -%}\n{{ "" }}  n\nb\n',
  ],
  [
    "a line that is indented under a condition's",
    "test:\n  x: 1\n{% if docs -%}\ndocs:\n  x: 1\n{% endif -%}\nz: 1\n",
    swap("z", "  y: 2\nz"),
    "test:\n  x: 1\n{% if docs -%}\ndocs:\n  x: 1\n  y: 2\n{% endif -%}\nz: 1\n",
  ],
  [
    "the line after a loop",
    "{% for i in list %}- {{ i }}\n{% endfor %}z\n",
    swap("z", "n\nz"),
    "{% for i in list %}- {{ i }}\n{% endfor %}n\nz\n",
  ],
  [
    "new braces",
    "{{ name }}\n",
    (text) => `${text}{{ .Go }} \${{ ok }}\n`,
    "{{ name }}\n{% raw %}{{ .Go }}{% endraw %} ${{ ok }}\n",
  ],
  ["a raw block", "{% raw %}{{ a }}\n{% endraw %}", swap("a", "b"), "{% raw %}{{ b }}\n{% endraw %}"],
  ["a sign before a placeholder", "{{ name }}\n", swap("api", "$api"), '{{ "$" }}{{ name }}\n'],
])("keeps the Liquid through an edit to %s", async (_, source, change, expected) => {
  const project = await edited(source, change);
  await project.promote();
  expect(project.read("base")["f.tmpl"]).toBe(expected);
  expect(await project.changes()).toEqual([]);
});

describe("one repo's value", () => {
  it.each(["base", "leaf"])("replaces a placeholder through %s only with --literal", async (to) => {
    const project = await edited("a: {{ name }}\n\nb: {{ name }}\n", swap("api", "other"), { path: "f.yml" });
    expect(await project.refusal({ to })).toMatch(/would replace .* --literal/);
    await project.promote({ to, literal: true });
    expect(await project.fresh({ name: "web" })).toEqual({ "f.yml": "a: other\n\nb: web\n" });
  });

  it("is not copied from a loop", async () => {
    const project = await edited("{% for i in list %}- {{ i }}\n{% endfor %}", swap("- x", "* x"));
    expect(await project.refusal()).toMatch(/would replace \{% for i in list %\}/);
  });

  it("stays out of a patch above the template, which then fits other repos", async () => {
    const project = await edited("a\nn: {{ name }}\nb\nc\n", swap("b", "B"));
    await project.promote({ to: "leaf" });
    expect(project.read("leaf")["f.treelay"]).not.toContain("api");
    expect(await project.fresh({ name: "web" })).toEqual({ f: "a\nn: web\nB\nc\n" });
  });

  it.each([{}, { "leaf/f.yml": "own: 1\n" }])("is not copied upwards with its list, beside %o", async (more) => {
    const source = "steps:\n  - {{ name }}\n{%- unless docs %}\n  - none\n{%- endunless %}\n  - b\n  - c\n";
    const project = await edited(source, swap("- c", "- C"), { path: "f.yml", more });
    await project.promote({ to: "leaf" });
    expect((await project.fresh({ name: "web", docs: false }))["f.yml"]).toMatch(
      /- web\n {2}- none\n {2}- b\n {2}- C\n/,
    );
  });

  it.each([
    ["at its end", (text) => `${text}z\n`, "a\nmore\nb\nweb\nz\n"],
    ["around a line", swap("b\n", "x\nb\ny\n"), "a\nmore\nweb\nx\nb\ny\nweb\n"],
  ])("does not fix the place of lines that a patch adds %s", async (where, change, expected) => {
    const middle = where === "at its end" ? "" : "{{ name }}\n";
    const project = await edited(`a\n{% unless docs %}more\n{% endunless %}${middle}b\n{{ name }}\n`, change);
    await project.promote({ to: "leaf" });
    expect(await project.fresh({ name: "web", docs: false })).toEqual({ f: expected });
  });

  const more = "{% unless docs %}more\nmore\n{% endunless %}";
  it.each([
    [
      "between two placeholders",
      `${more}a: {{ name }}\nb: {{ name }}\n`,
      swap("b:", "new\nb:"),
      "a: web\nnew\nb: web\n",
    ],
    [
      "on a line that repeats",
      `${more}a: {{ name }}\nx\nb: {{ name }}\nx\n`,
      swap(/x\n$/, "y\n"),
      "a: web\nx\nb: web\ny\n",
    ],
    [
      "on a line that another repo has twice",
      "{% unless docs %}more\nx\n{% endunless %}a: {{ name }}\nx\n",
      swap("x", "y"),
      "x\na: web\ny\n",
    ],
    ["at the end, with another", `${more}a\nb\n{{ name }}\n`, (text) => `${text.replace("b", "B")}z\n`, "B\nweb\nz\n"],
    ["across a condition", `a\n${more}b\nc\n`, swap("a\nb\n", ""), "more\nmore\nc\n"],
  ])("keeps an edit %s out of a patch, and names the layer that takes it", async (_, source, change, ending) => {
    const project = await edited(source, change);
    expect(await project.refusal({ to: "leaf" })).toMatch(/wrong place in another repo.*It would work with --to base/s);
    expect(await project.refusal({ as: "own" }, project.extract)).toContain("It would work with promote --to base");
    await project.promote({ to: "base" });
    expect((await project.fresh({ name: "web", docs: false })).f.slice(-ending.length)).toBe(ending);
  });

  it("goes into a patch with --literal, which the refusal offers", async () => {
    const project = await edited("a: {{ name }}\nb: {{ name }}\n", swap("b:", "new\nb:"));
    expect(await project.refusal({ to: "leaf" })).toContain("With --literal");
    await project.promote({ to: "leaf", literal: true });
    expect(await project.fresh({ name: "api" })).toEqual({ f: "a: api\nnew\nb: api\n" });
  });

  const run = "1\n2\n3\n4\n5\n6\n7\n";
  it.each([
    ["at the top", `{{ name }}\n${more}b\n`, swap(/^/, "new\n"), "new\nweb\nmore\nmore\nb\n"],
    ["just below a condition", `a\n${more}b\nc\n`, swap("b", "B"), "a\nmore\nmore\nB\nc\n"],
    [
      "in one of two blocks that are alike",
      `${more}{{ name }}\na\n${run}b\n${run}`,
      swap("b\n1\n2\n3\n4", "b\n1\n2\n3\nfour"),
      `more\nmore\nweb\na\n${run}b\n${run.replace("4", "four")}`,
    ],
  ])("does not keep a patch from landing %s", async (_, source, change, expected) => {
    const project = await edited(source, change);
    await project.promote({ to: "leaf" });
    expect(await project.fresh({ name: "web", docs: false })).toEqual({ f: expected });
  });

  it("is pointed out in a new line", async () => {
    const project = await edited("a\n", () => "a\nbuild api\n");
    await project.promote();
    expect(project.warnings).toEqual([expect.stringContaining('"api", this repo\'s value of name')]);
  });

  it("reaches no other repo unasked, if it is not the default", async () => {
    const project = await linked({ "base/treelay.json": { variables }, "base/f.tmpl": "a\n" }, { name: "billing" });
    project.write({ "app/f": "a\nbuild billing\n" });
    expect(await project.refusal()).toMatch(/"billing", this repo's value of name.*--templatize.*--literal/s);
    const asked = await project.promote({ to: "base", dryRun: true, ask: answering("yes") });
    expect(asked.templatized).toMatchObject([{ name: "name" }]);
    await project.promote({ literal: true });
    expect(await project.fresh({ name: "web" })).toEqual({ f: "a\nbuild billing\n" });
  });

  it("becomes a placeholder where the review agrees, also in a file that was plain", async () => {
    const project = await edited("a\n", () => "a\nbuild api rapid\nthe api docs\n", {
      more: { "base/p": "{{ x }}\n" },
    });
    project.write({ "app/p": "{{ x }}\napi\n" });
    await project.promote({ to: "base", templatize: true, ask: answering("yes", "no", "yes") });
    expect(await project.fresh({ name: "web" })).toEqual({
      f: "a\nbuild web rapid\nthe api docs\n",
      p: "{{ x }}\nweb\n",
    });
  });
});

describe("a secret", () => {
  const token = "s3cret-t0ken";
  const withSecret = () =>
    linked(
      {
        "base/treelay.json": { name: "base", variables: { token: { secret: true } } },
        "base/env.tmpl": "TOKEN={{ token }}\nA=1\n",
        "base/notes": "a\n",
      },
      { token },
    );

  it.each([
    ["base", {}],
    ["base", { token }],
    ["leaf", {}],
    ["leaf", { token }],
  ])("stays out of %s when the next line is promoted, given %o", async (to, set) => {
    const project = await withSecret();
    project.write({ "app/env": `TOKEN=${token}\nA=2\n` });
    const report = await project.promote({ to, set });
    const { "app/env": _, ...rest } = project.everything();
    expect(JSON.stringify([rest, report])).not.toContain(token);
    expect((await project.fresh({ token: "other" })).env).toBe("TOKEN=other\nA=2\n");
    expect(await project.changes()).toEqual([]);
  });

  it.each([{}, { token }])("is refused in any file, even with --literal, given %o", async (set) => {
    const project = await withSecret();
    for (const edit of [{ "app/notes": `a\n${token}\n` }, { "app/notes": "a\n", "app/env": `KEY=${token}\nA=1\n` }]) {
      project.write(edit);
      const message = await project.refusal({ literal: true, to: "leaf", set });
      expect(message).toMatch(/a secret never goes into a layer/);
      expect(message).not.toContain(token);
    }
  });
});
