import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { entryOf, MODE } from "../../../src/core/tree.js";
import {
  build,
  composeWith,
  compositionOf,
  graphOf,
  nodesOf,
  plainOf,
  problemsOf,
  stack,
} from "../../support/layers.js";

const render = async (text, given, inputs) => (await build({ "leaf/a.tmpl": text }, given, inputs)).a;

describe("what is rendered", () => {
  it("is only what has the layer's own suffix", async () => {
    const files = stack(
      { "a.tmpl": "{{ n }}", b: "{{ n }}" },
      { "c.j2": "{{ n }}", "d.tmpl": "{{ n }}" },
      { templateSuffix: ".j2" },
    );
    expect(await build(files, { n: 1 })).toEqual({ a: "1", b: "{{ n }}", c: "1", "d.tmpl": "{{ n }}" });
  });

  it("is every text file under all-text", async () => {
    const leaf = { a: "{{ n }}", "b.tmpl": "{{ n }}", png: "\0{{ n }}", raw: "{{ n }}" };
    const output = await build(stack({}, leaf, { render: "all-text", verbatim: ["raw"] }), { n: 1 });
    expect(output).toEqual({ a: "1", b: "1", png: "\0{{ n }}", raw: "{{ n }}" });
  });

  it.each([
    [Buffer.from("\xe9 {{ 1 }}", "latin1"), "not UTF-8"],
    [Buffer.from("{{ 1 }}", "utf16le"), "binary file"],
  ])("is never text that it would damage", async (bytes, message) => {
    expect(await problemsOf(render(bytes))).toEqual([expect.stringContaining(message)]);
  });
});

describe("text", () => {
  it.each([
    ["${{ matrix.os }} {{ n }}", "${{ matrix.os }} R&D's <b>"],
    ["${{ format('{{Hi {0}}}', x) }} {{ 1 }}", "${{ format('{{Hi {0}}}', x) }} 1"],
    ["{% if true %}${{ a }}{% endif %}{% if false %}${{ b }}{% endif %}", "${{ a }}"],
    ["${{ secrets.{{ 'key' | upcase }} }}", "${{ secrets.KEY }}"],
    ["{{ \"${{\" }} ref == '{{ 1 }}' }}", "${{ ref == '1' }}"],
    ["${{{ 'HOME' }}}", "${HOME}"],
    ["{% raw %}{{ a }} ${{ b }}{% endraw %}", "{{ a }} ${{ b }}"],
    ["\ufeff{{ 1 }}\r\nb\r\n", "\ufeff1\r\nb\r\n"],
    ["{{ map.a }} {{ map | json }} {% if map.b %}b{% endif %}{{ map.b | default: 2 }}", '1 {"a":1} 2'],
  ])("renders %j", async (text, expected) => {
    expect(await render(text, { n: "R&D's <b>", map: { a: 1 } })).toBe(expected);
  });

  it.each([
    ["\n{{ licnese }}", 'leaf/a.tmpl:2: Undefined variable "licnese". Did you mean "license"?'],
    ["\n\n{% if licnese %}x{% endif %}", 'leaf/a.tmpl:3: Undefined variable "licnese"'],
    ["{{ map.nmae }}", 'Undefined variable "map.nmae". Did you mean "name"?'],
    ["{{ map }}", "leaf/a.tmpl:1: A map cannot be printed"],
    ["{{ license | upcaes }}", "leaf/a.tmpl:1: Bad Liquid: undefined filter: upcaes."],
    ["\n{% if true %}", "leaf/a.tmpl:2: Bad Liquid: "],
    ["{{ constructor }}", 'Undefined variable "constructor"'],
    ["{{ map.constructor }}", 'Undefined variable "map.constructor"'],
    ["{{ process.env.HOME }}", 'Undefined variable "process"'],
  ])("refuses %j", async (text, message) => {
    expect(await problemsOf(render(text, { license: "MIT", map: { name: 1 } }))).toEqual([
      expect.stringContaining(message),
    ]);
  });

  it("gives text or a placed error for any input", async () => {
    const pieces = [
      "{{",
      "}}",
      "${{",
      "{%",
      "%}",
      "'",
      " ",
      "\n",
      "n",
      "|",
      "if ",
      "endif",
      "raw",
      "for x in ",
      "include ",
      "(1..2)",
      "date",
      ".",
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14, size: "max" }).map((list) => list.join(""));
    for (const text of fc.sample(texts, { seed: 1, numRuns: 1000 })) {
      const result = await render(text, { n: 1 }).catch((error) => error);
      if (typeof result === "string") expect(result, text).not.toContain("\ufdd0");
      else expect(result, text).toMatchObject({ problems: [{ file: "leaf/a.tmpl", line: expect.any(Number) }] });
    }
  });

  it("takes any name for a variable", async () => {
    expect(
      await render(
        "{{ constructor }}{{ __proto__ }}{{ size }}",
        JSON.parse('{"constructor":1,"__proto__":2,"size":3}'),
      ),
    ).toBe("123");
  });

  it("filters a list by a key that some items lack", async () => {
    const list = [{ name: "a", on: true }, { name: "b" }];
    expect(await render("{{ list | where: 'on' | map: 'name' | join }}", { list })).toBe("a");
  });
});

describe("includes", () => {
  const withPartials = (files) => stack({ secret: "base" }, files, { ignore: ["_parts"] });

  it("reads files of the layer, from its root or beside the template", async () => {
    const files = {
      "d/a.tmpl": "{% include '_parts/one' %}|{% render '../_parts/two' %}",
      "_parts/one": "{{ n }} {% include './two' %}",
      "_parts/two": "${{ x }}{{ n }}",
    };
    expect((await build(withPartials(files), { n: 1 }))["d/a"]).toBe("1 ${{ x }}1|${{ x }}1");
  });

  it("names the line in the included file", async () => {
    const files = { "a.tmpl": "{% include '_parts/one' %}", "_parts/one": "\n{{ typo }}" };
    expect(await problemsOf(build(withPartials(files)))).toEqual([
      expect.stringMatching(/^leaf\/_parts\/one:2: .*through leaf\/a.tmpl/),
    ]);
  });

  it.each(["../base/secret", "/etc/hostname", "secret", "_parts/link", ".git/config"])(
    "cannot read %s",
    async (path) => {
      const files = { "_parts/link": entryOf("../../base/secret", MODE.symlink), ".git/config": "x" };
      for (const tag of ["include", "render", "layout"]) {
        const problems = await problemsOf(build(withPartials({ ...files, "a.tmpl": `{% ${tag} '${path}' %}` })));
        expect(problems).toEqual([expect.stringMatching(/^leaf\/a.tmpl:1: The (path|layer has no file)/)]);
      }
    },
  );
});

describe("limits", () => {
  it.each([
    ["a huge range", "{% for i in (1..999999999) %}{% endfor %}"],
    ["huge output", `{% for i in (1..20000) %}${"x".repeat(1000)}{% endfor %}`],
    ["doubling", "{% assign s = 'x' %}{% for i in (1..40) %}{% capture s %}{{ s }}{{ s }}{% endcapture %}{% endfor %}"],
    [
      "a long loop",
      "{% assign l = (1..9999) %}{% for a in l %}{% for b in l %}{% for c in l %}{% endfor %}{% endfor %}{% endfor %}",
    ],
    ["a file that includes itself", "{% include 'a.tmpl' %}"],
  ])("stops %s", async (_, text) => {
    await expect(render(text)).rejects.toMatchObject({ code: "limit", problems: [{ file: "leaf/a.tmpl" }] });
  });
});

describe("stable output", () => {
  const files = { "leaf/a.tmpl": "{{ now | date: '%Y' }} {{ 'now' | date: '%m' }} {{ 'today' | date_to_string }}" };

  it("saves now when a template asks for it, and keeps it", async () => {
    const { answers } = await compositionOf(files, {}, { now: new Date("2020-03-04T05:06:07Z") });
    expect(plainOf(answers)).toEqual({ now: "2020-03-04T05:06:07.000Z" });
    expect(await build(files, {}, { saved: answers, now: new Date("2030-01-01") })).toEqual({
      a: "2020 03 04 Mar 2020",
    });
  });

  it("saves now for each repo that shares a render, and for none that does not use it", async () => {
    const graph = await graphOf({ "leaf/a.tmpl": "{% if on %}{{ now }}{% endif %}" });
    const saves = async (on) => (await composeWith(graph, { on }, { now: new Date(0) })).answers.has("now");
    expect([await saves(true), await saves(true), await saves(false)]).toEqual([true, true, false]);
  });

  it("does not depend on the machine's time zone", async () => {
    vi.stubEnv("TZ", "Asia/Tokyo");
    const text = ["2020-01-02T03:00", "2020-01-02 03:00", "2020-01-02", "March 2, 2020"].map(
      (day) => `{{ '${day}' | date: '%d %H' }}`,
    );
    expect(await render(text.join()).finally(vi.unstubAllEnvs)).toBe("02 03,02 03,02 00,02 00");
  });

  it("refuses chance", async () => {
    expect(await problemsOf(render("{{ (1..9) | sample }}"))).toEqual([
      expect.stringContaining("another result on each run"),
    ]);
  });
});

describe("across many repos", () => {
  const facts = (slug, org) => ({ builtins: { facts: { slug, org: { id: org } } } });

  it("shares the entries whose inputs are equal, and only those", async () => {
    const base = {
      "a.json.tmpl": '{"org": "{{ facts.org.id }}"}',
      "b.tmpl": "{{ facts.slug }}",
      "c.tmpl": "{{ n | json }}",
    };
    const graph = await graphOf(stack(base, { "a.json": '{"b": 1}' }));
    const one = await composeWith(graph, { n: 1 }, facts("one", "acme"));
    const two = await composeWith(graph, { n: "1" }, facts("two", "acme"));
    expect(
      [...one.files].filter(([path, { entry }]) => entry === two.files.get(path).entry).map(([path]) => path),
    ).toEqual(["a.json"]);
  });

  it("gives what a first render would, whatever was rendered before", async () => {
    const files = {
      "leaf/{{ n }}.tmpl": "{% if m.a %}{{ m.a.b }}{% endif %}{% for x in m %}{{ x[0] }}{% endfor %}{{ l | join }}",
    };
    const graph = await graphOf(files);
    const maps = [{}, { a: { b: 1 } }, { a: { b: 2 } }, { z: 1 }, { a: false }];
    for (let i = 0; i < 90; i++) {
      const given = { n: i % 3, m: maps[i % 5], l: [i % 2] };
      const { entry } = (await composeWith(graph, {}, { saved: nodesOf(given) })).files.get(String(given.n));
      expect(entry.bytes.toString()).toBe((await build(files, given))[given.n]);
    }
  });
});
