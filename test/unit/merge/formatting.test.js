import fc from "fast-check";
import { expect, it } from "vitest";
import { clean, merge } from "./merging.js";

it.each([
  ["a.ts", "f('a', [1, 2])\n", 'f("a", [\n  1,\n  2,\n])\n', "f('b', [1, 2])\n"],
  ["a.go", "x  = 1\n", "\tx = 1\n\n", "x  = 2\n"],
  ["a.py", "if a:\n    f(x,y)\n", "if a:\n    f(\n        x,\n        y,\n    )\n", "if a:\n    f(x,z)\n"],
  ["a.sh", "make  all\n", "  make all \n", "make  test\n"],
  ["a.md", "Old words\n", "Old words \n", "New words\n"],
  ["a.md", "- Old\n  words, and\n  more\n", "- Old words, and more\n", "- New\n  words, and\n  more\n"],
  ["a.md", "# Old\ntext\n", "# Old\n\ntext\n", "# New\ntext\n"],
  ["LICENSE", "Use it\nas it\nis.\n", "Use it as it is.\n", "Use it\nas it\nis.\nOr not.\n"],
  ["Makefile", "IMAGE ?= a\n", "IMAGE      ?= a\n", "IMAGE ?= a\nTAG ?= b\n"],
])("lets an edit to %s through a change of formatting, from either side", async (path, base, formatted, edited) => {
  expect(await merge(path, base, formatted, edited)).toEqual(clean(edited));
  expect(await merge(path, base, edited, formatted)).toEqual(clean(edited));
});

it.each([
  ["indentation in Python", "a.py", "if a:\n    b\n    c(1)\n", "if a:\n    b\nc(1)\n"],
  ["the comma of a tuple", "a.py", "x = (1,)\n", "x = (1)\n"],
  ["space in a string", "a.js", "f('a b', 1)\n", "f('a  b', 1)\n"],
  ["space in a pattern", "a.js", "f(/, /, 1)\n", "f(/,/, 1)\n"],
  ["space in a long string", "a.js", "x = `\n a 1\n`\n", "x = `\n   a 1\n`\n"],
  ["space in a here document", "a.sh", "cat <<EOF\n a 1\nEOF\n", "cat <<EOF\n   a 1\nEOF\n"],
  ["space between two signs", "a.js", "a + +b + 1\n", "a ++b + 1\n"],
  ["a line break after return", "a.js", "return f(1)\n", "return\nf(1)\n"],
  ["quotes in a shell", "a.sh", "echo '$a' 1\n", 'echo "$a" 1\n'],
  ["quotes in Groovy", "a.gradle", "f('$a', 1)\n", 'f("$a", 1)\n'],
  ["a tab in a Makefile", "Makefile", "a:\n  b 1\n", "a:\n\tb 1\n"],
  ["space after a value in a Makefile", "Makefile", "A = 1\n", "A = 1 \n"],
  ["a line break in a list of names", "a.txt", "a 1\nb\n", "a 1 b\n"],
  ["a line break after a heading", "a.md", "# a 1\nb\n", "# a 1 b\n"],
  ["a line break between two items", "a.md", "- a 1\n- b\n", "- a 1 - b\n"],
  ["a line break in fenced code", "a.md", "~~~\na 1\nb\n~~~\n", "~~~\na 1 b\n~~~\n"],
  ["a line break in indented code", "a.md", "    a 1\nb\n", "    a 1 b\n"],
  ["the end of a paragraph", "a.md", "a 1\n\nb\n", "a 1 b\n"],
  ["a hard break in Markdown", "a.md", "a 1\n", "a 1  \n"],
])("takes %s for an edit", async (_, path, base, repo) => {
  expect((await merge(path, base, repo, base.replace("1", "2"))).kind).toBe("conflict");
});

it("takes the template's edit to a call however the repo laid it out", () => {
  const style = fc.record({
    quote: fc.constantFrom("'", '"'),
    gap: fc.constantFrom("", " ", "\n  "),
    comma: fc.constantFrom("", ","),
  });
  const call = (words, { quote, gap, comma }) =>
    `use([${gap}${words.map((word) => quote + word + quote).join(`,${gap}`)}${comma}${gap}]);\n`;
  const words = fc.array(fc.constantFrom("a", "b c", "d,]"), { minLength: 1, maxLength: 4 });
  const usual = { quote: "'", gap: " ", comma: "" };
  return fc.assert(
    fc.asyncProperty(words, style, async (list, own) => {
      const template = call([...list, "new"], usual);
      expect(await merge("a.js", call(list, usual), call(list, own), template)).toEqual(clean(template));
    }),
    { seed: 1, numRuns: 60 },
  );
});
