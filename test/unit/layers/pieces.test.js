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

it("cuts at each output and each whole block", () => {
  const { pieces, after } = piecesOf("a {{ b }}\n{% if c %}{% for d in e %}{{ d }}{% endfor -%}{% endif %} f");
  expect(pieces).toEqual([
    { before: "a ", liquid: "{{ b }}", start: 2 },
    { before: "\n", liquid: "{% if c %}{% for d in e %}{{ d }}{% endfor -%}{% endif %}", start: 10 },
  ]);
  expect(after).toBe(" f");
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
    ...["{% for n in list %}{{ n }}{% endfor %}", "{% break %}", "{% assign b = 'B' %}", "{% increment n %}"],
    ...["{% raw %}", "{% endraw %}", "{% raw %}{{ {% endraw %}", "{% raw %}{% endif %}{% endraw %}"],
    ...["{% comment %}", "{% endcomment %}", "{% # if %}", "{% capture b %} c {% endcapture %}", "{% cycle 1, 2 %}"],
  );
  let cut = 0;
  const holds = fc.property(fc.array(parts, { maxLength: 7 }), (list) => {
    const text = list.join("");
    // A comment that trims reaches out, so nothing after it is cut.
    const whole = `{%- # whole %}${text}`;
    expect(piecesOf(whole)).toBeUndefined();
    if (piecesOf(text)?.pieces.length > 1) cut++;
    expect(render(text)).toEqual(render(whole));
  });
  fc.assert(holds, { seed: 1, numRuns: 5000 });
  expect(cut).toBeGreaterThan(500);
});
