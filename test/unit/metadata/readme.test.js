import fc from "fast-check";
import { micromark } from "micromark";
import { expect, it } from "vitest";
import { rewriteLinks } from "../../../src/core/metadata/links.js";
import { cutToBytes, readReadme, withAbsoluteLinks } from "../../../src/core/metadata/readme.js";
import { runWithLoads } from "../../../src/core/need.js";
import { entryOf, MODE, overlay } from "../../../src/core/tree.js";

const PAGE = "https://x.example/acme/api/blob/main";
const RAW = "https://x.example/acme/api/raw/main";

function absolute(text, { path = "README.md", provider = "github", warn = expect.unreachable, ...more } = {}) {
  const forge = { provider, url: "https://x.example/" };
  return runWithLoads(() =>
    withAbsoluteLinks({ path, text }, { forge, location: "acme/api", branch: "main", prefix: "", ...more }, warn),
  );
}

it.each([
  ['[a](docs/use.md#top "Title")', `[a](${PAGE}/docs/use.md#top "Title")`],
  ["[![a](./logo.png)](LICENSE)", `[![a](${RAW}/logo.png)](${PAGE}/LICENSE)`],
  ["[a](<my file.md>) [b](a\\(1\\).md)", `[a](<${PAGE}/my%20file.md>) [b](${PAGE}/a%281%29.md)`],
  ["[a](my%20file.md?x=1&amp;y=2)", `[a](${PAGE}/my%20file.md?x=1&amp;y=2)`],
  ["[a](../../issues)", "[a](https://x.example/acme/api/issues)"],
  ["[a][use]\r\n\r\n[use]:  docs/use.md  'T'\r\n", `[a][use]\r\n\r\n[use]:  ${PAGE}/docs/use.md  'T'\r\n`],
  ["![a][The  Logo]\n\n[the logo]: l.png", `![a][The  Logo]\n\n[the logo]: ${RAW}/l.png`],
  ["![a][] ![b]\n\n[a]: a.png\n[b]: b.png", `![a][] ![b]\n\n[a]: ${RAW}/a.png\n[b]: ${RAW}/b.png`],
  ["![a](a.png) [a]\n\n[a]: a.md", `![a](${RAW}/a.png) [a]\n\n[a]: ${PAGE}/a.md`],
  ["😀\t<a HREF='a.md'><img\n  src=a.png></a>", `😀\t<a HREF='${PAGE}/a.md'><img\n  src=${RAW}/a.png></a>`],
  ['> <p>\n> <img\n> src="a.png">', `> <p>\n> <img\n> src="${RAW}/a.png">`],
  ['<source srcset="a.png 1x, b.png 2x">', `<source srcset="${RAW}/a.png 1x, ${RAW}/b.png 2x">`],
  ["| a |\n|---|\n| [b](b.md) |", `| a |\n|---|\n| [b](${PAGE}/b.md) |`],
])("makes %j absolute", async (text, expected) => {
  expect(await absolute(text)).toBe(expected);
});

it.each([
  "```md\n[a](a.md)\n<img src='a.png'>\n```\n",
  "- item\n\n  ~~~\n  [a]: a.md\n  ~~~\n",
  "    [a](a.md)\n",
  "`[a](a.md)` and ``<img src=`a`>``",
  "[a](#top) [b](https://y.example/b) [c](//y.example) [d](mailto:a@y.example) [e]() \\[f](f.md)",
  '<!-- <img src="a.png"> -->\n\n<p title="src=\'a\'" data-src="a">href="a"</p>',
  "Text[^1]\n\n[^1]: Ibid.\n",
])("leaves %j alone", async (text) => {
  expect(await absolute(text)).toBe(text);
});

it("starts from the README's own directory, or from the top after a slash", async () => {
  const options = { path: "docs/hub.md", prefix: "app/", branch: "release/#1" };
  const top = "https://x.example/acme/api/blob/release/%231";
  expect(await absolute("[a](a.md) [b](../b.md) [c](/c.md)", options)).toBe(
    `[a](${top}/app/docs/a.md) [b](${top}/app/b.md) [c](${top}/c.md)`,
  );
});

it.each([
  ["gitlab", "-/blob", "-/raw"],
  ["forgejo", "src/branch", "raw/branch"],
])("uses the addresses of %s", async (provider, page, raw) => {
  expect(await absolute("[a](a) ![b](b)", { provider })).toBe(
    `[a](https://x.example/acme/api/${page}/main/a) ![b](https://x.example/acme/api/${raw}/main/b)`,
  );
});

it("says so when a plain git remote leaves links relative", async () => {
  const warnings = [];
  expect(await absolute("[a](a.md)", { provider: "git", warn: (each) => warnings.push(each) })).toBe("[a](a.md)");
  expect(warnings).toMatchObject([{ file: "README.md", message: expect.stringContaining("no web address") }]);
});

it("changes nothing but the addresses that a renderer finds, in any mix of Markdown", () => {
  const pieces = [
    "[a](f)",
    "![a](f)",
    "[r]",
    "\n[r]: f\n",
    "`",
    "\n```\n",
    "\n",
    "\r\n",
    "\t",
    "> ",
    "- ",
    "é😀",
    "[",
    "]",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => parts.join(""));
  const holds = (text) => {
    const rewritten = rewriteLinks(text, (address) => `https://x/${address}`);
    expect(rewritten.replaceAll("https://x/", "")).toBe(text);
    expect(micromark(rewritten)).toBe(micromark(text).replace(/(href|src)="/g, '$1="https://x/'));
  };
  fc.assert(fc.property(texts, holds), { seed: 5, numRuns: 300 });
});

it("cuts between characters", () => {
  expect([1, 2, 3, 6, 7].map((limit) => cutToBytes("aé😀", limit))).toEqual(["a", "a", "aé", "aé", "aé😀"]);
});

const tree = overlay(
  new Map([
    ["Readme.md", entryOf("docs/real.md", MODE.symlink)],
    ["docs/real.md", entryOf("\ufeff# Real")],
    ["out.md", entryOf("../secret", MODE.symlink)],
    ["git.md", entryOf(".git/config", MODE.symlink)],
    [".git/config", entryOf("token")],
  ]),
);
const named = (path) => ({ path, at: { file: "c.yml", line: 3 } });

it("finds the README in any letter case, through a symlink and without its BOM", () => {
  expect(readReadme(tree, undefined)).toEqual({ path: "docs/real.md", text: "# Real" });
});

it.each(["../secret", "/etc/hostname", ".git/config", ".GIT/config", "out.md", "git.md"])("refuses %s", (path) => {
  expect(() => readReadme(tree, named(path))).toThrow(/^c\.yml:3: .*not a plain path inside the repo/);
});

it("names the nearest file to one that is missing", () => {
  expect(() => readReadme(tree, named("docs/reel.md"))).toThrow(/c\.yml:3: There is no README.*"real\.md"/);
});
