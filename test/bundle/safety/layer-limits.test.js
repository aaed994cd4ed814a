import { expect, it } from "vitest";
import { directoryWith } from "../../support/files.js";
import { cli } from "../../support/run.js";

const tags = (amount) => "{{ 1 }}".repeat(amount);
const dottedKeys = () => Array.from({ length: 30_000 }, (_, i) => `k${i}${".a".repeat(150)} = 1\n`).join("");

it.each([
  ["a template of many tags", () => ({ "leaf/a.tmpl": tags(2_000_000) }), "a.tmpl: .* 100000 Liquid tags"],
  ["one that includes them", () => ({ "leaf/a.tmpl": '{% include "b" %}', "leaf/b": tags(2_000_000) }), "Liquid tags"],
  [
    "a patch to a huge file",
    () => ({ "base/a": "z\n".repeat(9e6), "leaf/a.patch": "@@ -1 +1 @@\n-q\n+r\n" }),
    "too large",
  ],
  [
    "a deep merge of many values",
    () => ({ "base/a.json": `[${"[],".repeat(5e6)}1]`, "leaf/a.json": "[]" }),
    "250000 values",
  ],
  ["one of many dotted keys", () => ({ "base/a.toml": dottedKeys(), "leaf/a.toml": "b = 1\n" }), "250000 values"],
])("refuses %s in a 512 MB heap", async (_, files, cause) => {
  const cwd = directoryWith({ "base/x": "", "leaf/treelay.json": '{"parents":["../base"]}', ...files() });
  const { code, stderr } = await cli(["compile", "leaf", "app"], {
    cwd,
    env: { NODE_OPTIONS: "--max-old-space-size=512" },
  });
  expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
});
