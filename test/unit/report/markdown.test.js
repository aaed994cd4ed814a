import { expect, it } from "vitest";
import { prose } from "../../../src/report/markdown.js";

it.each([
  ["Run `stagefreight lock --update`, then retry.", "Run `stagefreight lock --update`, then retry."],
  ['Give it "credentials: HUB".', 'Give it `"credentials: HUB"`.'],
  ["`a\n/merge @all`", "`a /merge @all`"],
  ["`open @all", "`` `open `` `@all`"],
  ['"a ` @all"', '``"a ` @all"``'],
  ["`a`@all `b`", "`` `a`@all `` `b`"],
])("keeps a command or quotation whole, and all signs in code: %j", (text, markdown) => {
  expect(prose(text)).toBe(markdown);
});
