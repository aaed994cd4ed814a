import fc from "fast-check";
import { expect, it } from "vitest";
import { attempt } from "../../../src/core/errors.js";
import { LiquidTemplate } from "../../../src/core/layers/render/liquid.js";
import { piecesOf } from "../../../src/core/layers/render/pieces.js";

const render = (text, scope = { a: "A", list: [1, 2] }) => {
  const result = attempt(() => new LiquidTemplate(text, { file: "t" }, {}).render(scope));
  // Liquid quotes the text that follows a fault, which the comment below would change.
  return result.problems?.map(({ line, hint }) => ({ line, hint })) ?? result;
};

it("cuts at each output and each whole condition", () => {
  const block = "{% if c %}{% unless d %}{{ d }}{% endunless -%}{% endif %}";
  expect(piecesOf(`a {{ b }}\n${block} f`)).toEqual(["a ", "{{ b }}", "\n", block, " f"]);
});

it("renders a piece again for other values", () => {
  expect([1, 2, 1].map((k) => render("{{ m.k }}", { m: { k } }))).toEqual(["1", "2", "1"]);
});

it("holds all the pieces of a template to one limit", () => {
  const scope = { a: "x".repeat(1e6) };
  expect(render("{{ a }}", scope)).toBe(scope.a);
  expect(() => new LiquidTemplate("{{ a }}".repeat(9), { file: "t" }, {}).render(scope)).toThrow(/limit/);
});

it("names the line of the use that fails, in each template that has the piece", () => {
  expect(render("{{ a }}\n\n{{ b }}")).toMatchObject([{ line: 3 }]);
  expect(render("{{ b }}")).toMatchObject([{ line: 1 }]);
  expect(
    render("{{ m.k }}\n{% assign m = 1 %}\n{% if a %}\n{{ m.k }}{% endif %}", { a: 1, m: { k: 1 } }),
  ).toMatchObject([{ line: 4 }]);
});

it("renders a template in pieces as it does whole", () => {
  const parts = fc.constantFrom(
    ...["x", " ", "\n", "\n", "{", "}", "}}", "%}", "'", "{{", "{%", "${{ a }}"],
    ...["{{ a }}", "{{ b }}", "{{ n }}", "{{- a }}", "{{ a -}}", '{{ "}}" }}', "{{ '{% if a %}' }}", "{{ a | nope }}"],
    ...["{% if a %}", "{%- if b -%}", "{% else %}", "{% endif %}", "{% endif -%}", "{% if a %} y {%- endif %}"],
    ...["{{ a | upcase }}", "{{ b | default: a }}", "{% unless a %}u{% else %}{{ list }}{% endunless %}"],
    ...["{% for n in list %}{{ n }}{% endfor %}", "{% break %}", "{% assign b = 'B' %}", "{% increment n %}"],
    ...["{% raw %}", "{% endraw %}", "{% raw %}{{ {% endraw %}", "{% raw %}{% endif %}{% endraw %}"],
    ...["{% comment %}", "{% endcomment %}", "{% # if %}", "{% capture b %} c {% endcapture %}", "{% cycle 1, 2 %}"],
  );
  let cut = 0;
  const holds = fc.property(fc.array(parts, { maxLength: 7 }), (list) => {
    const text = list.join("");
    // A template with a comment is not cut.
    const whole = `{%- # whole %}${text}`;
    expect(piecesOf(whole)).toBeUndefined();
    if (piecesOf(text)?.length > 3) cut++;
    expect(render(text)).toEqual(render(whole));
  });
  fc.assert(holds, { seed: 1, numRuns: 5000 });
  expect(cut).toBeGreaterThan(100);
});
