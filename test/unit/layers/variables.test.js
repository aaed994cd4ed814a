import { describe, expect, it } from "vitest";
import { createContext } from "../../../src/operations/context.js";
import { collectValues } from "../../../src/operations/template/collect-values.js";
import { directoryWith } from "../../support/files.js";
import { build, compositionOf, graphOf, nodesOf, plainOf, problemsOf, stack } from "../../support/layers.js";

const declaring = (variables, files = {}) => stack({}, files, { variables });

async function collect(variables, request = {}, context = {}, files = {}) {
  const graph = await graphOf(declaring(variables, files));
  const values = await collectValues(graph, request, createContext({ env: {}, ...context }));
  const { now: _, ...rest } = Object.getOwnPropertyDescriptors(values.scope);
  return { scope: { ...Object.defineProperties({}, rest) }, answers: plainOf(values.answers()) };
}

/** A person who gives these answers in turn. */
function person(...answers) {
  const asked = [];
  const warned = [];
  const ask = async (question) => answers[asked.push(question) - 1];
  return { asked, warned, ask, warn: ({ message, hint }) => warned.push(hint ?? message) };
}

describe("declarations", () => {
  it("merge key by key, so a child can change only a default", async () => {
    const base = {
      "treelay.json": { variables: { v: { type: "string", default: "a", choices: ["a", 1] } } },
      "a.tmpl": "{{ v | json }}",
    };
    const files = stack(base, {}, { variables: { v: { default: 1 } } });
    expect(await build(files)).toEqual({ a: '"1"' });
    expect(await problemsOf(build(files, { v: "z" }))).toEqual(['"v" cannot be "z". Use one of: a, 1.']);
  });

  it("are worked out in the order that they depend on each other", async () => {
    const variables = {
      c: { default: "{{ b }}!", computed: true },
      b: { type: "number", default: "{{ a | plus: 1 }}" },
      a: { default: 1 },
    };
    expect(await collect(variables)).toEqual({ scope: { a: 1, b: 2, c: "2!" }, answers: {} });
  });

  it("show a cycle, and every variable that has no value", async () => {
    expect(await problemsOf(collect({ a: { default: "{{ b }}" }, b: { default: "{{ a }}" }, c: {}, d: {} }))).toEqual([
      expect.stringContaining("Variables form a cycle: a → b → a."),
      expect.stringMatching(/^leaf\/treelay.json:\d+: "c" has no value/),
      expect.stringContaining('"d" has no value'),
    ]);
  });

  it("have no value when `when` is false: a condition may test that, and printing it is an error", async () => {
    const variables = { on: { default: false }, host: { when: "{{ on }}" }, port: { when: "{{ host }}", default: 1 } };
    const files = (text) => declaring(variables, { "a.tmpl": text });
    expect(await build(files("{% if host or port %}x{% endif %}"), { host: "h" })).toEqual({ a: "" });
    expect(await build(files("{{ host }}:{{ port }}"), { on: true, host: "h" })).toEqual({ a: "h:1" });
    expect(await problemsOf(build(files("{{ host }}")))).toEqual([expect.stringContaining('"host" has no value here')]);
  });

  it.each(["{{ a }}, y", '["{{ a }}", "y"]', "- {{ a }}\n- y", ["{{ a }}", "y"]])(
    "take the choices %j",
    async (choices) => {
      const variables = { a: { default: "x" }, v: { choices } };
      expect((await collect(variables, { set: { v: "x" } })).scope.v).toBe("x");
      expect(await problemsOf(collect(variables, { set: { v: "z" } }))).toEqual([
        expect.stringContaining("Use one of: x, y."),
      ]);
    },
  );

  it("validate a value by its name or as `value`", async () => {
    const variables = { v: { validate: "{% if v.size < 2 or value == 'no' %} Say more. {% endif %}" } };
    expect((await collect(variables, { set: { v: "ok" } })).scope.v).toBe("ok");
    for (const v of ["x", "no"])
      expect(await problemsOf(collect(variables, { set: { v } }))).toEqual([`"v" cannot be "${v}". Say more.`]);
  });
});

describe("types", () => {
  it.each([
    ["boolean", "false", false],
    ["boolean", "Yes", true],
    ["string", "3.10", "3.10"],
    ["string", "false", "false"],
    ["number", "8080", 8080],
    ["path", "./a/b/", "a/b"],
    ["json", '{"a": [1]}', { a: [1] }],
    ["json", '"text"', "text"],
    ["yaml", "[3.9, 3.10]", [3.9, "3.10"]],
    [undefined, "false", false],
    [undefined, "22", 22],
    [undefined, "3.10", "3.10"],
    [undefined, "12345678901234567890", "12345678901234567890"],
  ])("%s reads %s alike from --set, the environment, a file and the saved answer", async (type, text, v) => {
    const variables = { v: { type } };
    const cwd = directoryWith({ "a.yml": `v: ${type === "json" ? `'${text}'` : text}\n` });
    const expected = await collect(variables, { set: { v: text } });
    expect(expected.scope).toEqual({ v });
    expect(await collect(variables, {}, { env: { TREELAY_VAR_v: text } })).toEqual(expected);
    expect(await collect(variables, { answers: ["a.yml"] }, { cwd })).toEqual(expected);
    expect(await collect(variables, { saved: nodesOf(expected.answers) })).toEqual(expected);
  });

  it.each([
    ["number", "ten"],
    ["number", ""],
    ["boolean", "maybe"],
    ["json", "{"],
    ["string", ["a"]],
  ])("%s refuses %j", async (type, v) => {
    expect(await problemsOf(collect({ v: { type } }, { set: { v } }))).toEqual([
      expect.stringMatching(/^"v" cannot be .* Give /),
    ]);
  });
});

describe("sources", () => {
  it("rank from default to --set, and only what was given is saved", async () => {
    const from = (source, names) => Object.fromEntries([...names].map((name) => [name, source]));
    const cwd = directoryWith({
      "1.yml": "\ufeffc: one\r\nd: one\r\nb:\r\n",
      "2.json": JSON.stringify(from("two", "def")),
    });
    const request = {
      saved: nodesOf(from("saved", "bcg")),
      fixed: nodesOf(from("fixed", "gh")),
      answers: ["1.yml", "2.json"],
      set: { f: "set" },
    };
    const env = { TREELAY_VAR_a: "", TREELAY_VAR_E: "env", TREELAY_VAR_f: "env", TREELAY_VAR_other: "x" };
    const given = { b: "saved", c: "one", d: "two", e: "env", f: "set" };
    expect(await collect(from({ default: "default" }, "abcdefgh"), request, { cwd, env })).toEqual({
      scope: { a: "default", ...given, g: "fixed", h: "fixed" },
      answers: { ...given, g: "saved" },
    });
  });

  it("keep the spelling of an answer that is not in use yet", async () => {
    expect((await collect({ v: { type: "string", when: false } }, { set: { v: "3.10" } })).answers).toEqual({
      v: "3.10",
    });
  });

  it("refuse a --set that could have no effect", async () => {
    const variables = { name: { default: "x" }, sum: { default: "1", computed: true }, pinned: {} };
    const request = { set: { nmae: "y", sum: "2", pinned: "3" }, fixed: nodesOf({ pinned: 1 }) };
    expect(await problemsOf(collect(variables, request, {}, { a: "nmae" }))).toEqual([
      'The template has no variable "nmae". Did you mean "name"?',
      expect.stringContaining('"sum" is computed'),
      expect.stringContaining('The catalog gives "pinned"'),
    ]);
  });

  it("may give a variable that a template uses and does not declare", async () => {
    const { scope } = await collect(
      { host: { default: "{{ org }}.io" } },
      { set: { org: "acme", n: "1" } },
      {},
      { "a.tmpl": "{{-n-}}" },
    );
    expect(scope).toEqual({ host: "acme.io", org: "acme", n: 1 });
  });

  it("warn of an unknown name in an answers file, and refuse a file that is no map or is missing", async () => {
    const cwd = directoryWith({ "a.yml": "nmae: x\n", "list.yml": "- a\n" });
    const { warn, warned } = person();
    expect((await collect({ name: { default: "x" } }, { answers: ["a.yml"] }, { cwd, warn })).answers).toEqual({});
    expect(warned).toEqual(['Did you mean "name"?']);
    expect(await problemsOf(collect({}, { answers: ["list.yml", "gone.yml"] }, { cwd }))).toEqual([
      expect.stringMatching(/^list.yml:1: An answers file must be a map/),
      expect.stringMatching(/^gone.yml: The file does not exist/),
    ]);
  });
});

describe("prompts", () => {
  it("ask in the order of need, and only what is open", async () => {
    const variables = {
      image: { prompt: "Image for {{ name }}?", default: "{{ name }}:1" },
      name: { prompt: "Name?" },
      docker: { prompt: "Docker?", default: true },
      host: { prompt: "Host?", when: "{{ docker }}" },
      old: { prompt: "Old?" },
      quiet: { default: 1 },
      sum: { prompt: "Sum?", default: 1, computed: true },
    };
    const user = person("api", "api:1", "false");
    const { answers } = await collect(variables, { saved: nodesOf({ old: "x" }) }, user);
    expect(user.asked).toMatchObject([
      { message: "Name?", default: undefined },
      { message: "Image for api?", default: "api:1" },
      { message: "Docker?", default: "true", choices: ["true", "false"] },
    ]);
    expect(answers).toEqual({ old: "x", name: "api", image: "api:1", docker: false });
  });

  it("ask again after a bad or an empty answer", async () => {
    const user = person("ten", "", "10");
    expect((await collect({ n: { type: "number", prompt: "N?" } }, {}, user)).scope).toEqual({ n: 10 });
    expect(user.warned).toEqual(["Give a number.", "An answer is needed."]);
  });

  it("stay silent when told to", async () => {
    const user = person();
    expect((await collect({ n: { prompt: "N?", default: 1 } }, { prompt: false }, user)).scope).toEqual({ n: 1 });
    expect(user.asked).toEqual([]);
  });

  it("neither show nor save a secret, or a default made from one", async () => {
    const user = person("hunter2", "");
    const masked = [];
    const variables = { key: { prompt: "Key?", secret: true }, url: { prompt: "URL?", default: "x:{{ key }}" } };
    const result = await collect(variables, {}, { ...user, mask: (text) => masked.push(text) });
    expect(result).toEqual({ scope: { key: "hunter2", url: "x:hunter2" }, answers: {} });
    expect(user.asked).toMatchObject([{ secret: true }, { secret: true, default: undefined }]);
    expect(masked).toEqual(["hunter2", "x:hunter2"]);
  });
});

describe("secrets", () => {
  const variables = {
    key: { secret: true, default: "" },
    encoded: { computed: true, default: "{{ key | base64_encode }}" },
  };

  it("mark each file that is made from one, until something replaces it", async () => {
    const base = {
      "a.tmpl": "{{ encoded }}",
      "b.tmpl": "{{ key }}\n",
      "c.tmpl": "{{ key }}",
      "d.tmpl": "{{ 1 }}",
      e: "",
    };
    const leaf = { "b.append": "x", c: "clean", "e.treelay": "op: append\nrender: true\ncontent: '{{ key }}'" };
    const marked = async (given) => {
      const { files, answers } = await compositionOf(stack(base, leaf, { variables }), given);
      expect(plainOf(answers)).toEqual({});
      return [...files].filter(([, file]) => file.holdsSecret).map(([path]) => path);
    };
    expect(await marked({ key: "hunter2" })).toEqual(["a", "b", "e"]);
    expect(await marked({})).toEqual([]);
  });

  it("are dropped from answers that were saved before the variable became secret", async () => {
    expect((await collect(variables, { saved: nodesOf({ key: "hunter2" }) })).answers).toEqual({});
  });

  it.each([
    [{ "{{ encoded }}": "" }, {}],
    [{ "{{ key }}": "" }, {}, "../hunter2"],
    [{}, { type: "number" }],
    [{}, { validate: "{{ key }} is weak" }],
    [{ "a.tmpl": "{% include key %}" }, {}],
    [{ "a.json.treelay.tmpl": "op: {{ key }}" }, {}],
  ])("stay out of file names and messages: %j %j", async (files, rules, key = "hunter2") => {
    const problems = await problemsOf(
      build(declaring({ ...variables, key: { secret: true, ...rules } }, files), { key }),
    );
    expect(problems.join()).not.toMatch(/hunter2|aHVudGVyMg/);
  });
});
