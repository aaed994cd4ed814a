import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { diffLines } from "../../../src/core/merge/text/diff.js";
import { compareLines, takeSide } from "../../../src/core/merge/text/lines.js";
import { collapseUnchanged } from "../../../src/core/merge/three-way/collapse-unchanged.js";
import { clean, merge } from "./merging.js";
import { resolvedTo } from "./oracle.js";
import { lockfile } from "./samples.js";

function patched(before, after) {
  let result = before;
  for (const { from, to, start, end } of diffLines(before, after).reverse()) {
    result = [...result.slice(0, from), ...after.slice(start, end), ...result.slice(to)];
  }
  return result;
}

describe("the line diff", () => {
  it("turns one text into the other, however repetitive", () => {
    const block = fc.tuple(fc.nat(5), fc.constantFrom(1, 3, 30, 450), fc.constantFrom(1, 2, 7, 1000));
    const text = fc
      .array(block, { maxLength: 8 })
      .map((blocks) =>
        blocks.flatMap(([name, length, period]) => Array.from({ length }, (_, at) => `${name} ${at % period}`)),
      );
    fc.assert(
      fc.property(text, text, (before, after) => patched(before, after).join() === after.join()),
      { seed: 1, numRuns: 150 },
    );
  });

  it.each([
    ["scattered edits among equal lines", () => "x", (at) => (at % 50 ? "x" : `y${at}`)],
    ["a total rewrite", (at) => `a${at}`, (at) => `b${at}`],
    ["a shuffle of few different lines", (at) => `${(at * at) % 7}`, (at) => `${(at * at * at) % 11}`],
  ])("reads each line a bounded number of times in %s", (_, old, fresh) => {
    const readsFor = (length) => {
      let reads = 0;
      const counted = new Proxy(
        Array.from({ length }, (_, at) => old(at)),
        {
          get(lines, key) {
            reads++;
            return lines[key];
          },
        },
      );
      diffLines(
        counted,
        Array.from({ length }, (_, at) => fresh(at)),
      );
      return reads;
    };
    expect(readsFor(8000)).toBeLessThan(12 * readsFor(1000));
  });

  it("keeps edits among equal lines in their places", async () => {
    const text = (...places) =>
      Array.from({ length: 3000 }, (_, at) => (places.includes(at) ? `${at}\n` : "x\n")).join("");
    expect(await merge("a.txt", text(), text(100, 1500, 2900), text(700, 2800))).toEqual(
      clean(text(100, 700, 1500, 2800, 2900)),
    );
  });
});

describe.each(["json", "yaml", "toml"])("a %s lockfile", (format) => {
  const path = `lock.${format}`;
  const locked = (versions = {}) => lockfile(format, 6000, (index) => versions[index] ?? "1.0.0");

  it("is parsed only where it changed", () => {
    const regions = compareLines({ base: locked(), repo: locked({ 5: "2" }), template: locked({ 300: "2" }) });
    expect(takeSide(collapseUnchanged(regions, format).regions, "repo").length).toBeLessThan(locked().length / 20);
  });

  it("collapses new values for old keys too", () => {
    const bumped = (place) => lockfile(format, 6000, (index) => (index % 4 === place ? "2.0.0" : "1.0.0"));
    const regions = compareLines({ base: locked(), repo: bumped(0), template: bumped(2) });
    expect(takeSide(collapseUnchanged(regions, format).regions, "repo").length).toBeLessThan(locked().length / 20);
  });

  it("merges edits to neighbouring lines", async () => {
    const rehashed = (text) => text.replace(/(package-300-1\.0\.0\.tgz[\s\S]*?sha)512/, "$1256");
    const moved = (text) => text.replace("example.com/package-300/", "example.org/package-300/");
    const merged = await merge(path, locked(), rehashed(locked({ 5: "2" })), moved(locked({ 599: "3" })));
    expect(merged).toEqual(clean(moved(rehashed(locked({ 5: "2", 599: "3" })))));
  });

  it("marks the one entry that both changed", async () => {
    const { kind, text } = await merge(path, locked(), locked({ 5: "2", 300: "2" }), locked({ 300: "3", 400: "3" }));
    expect(kind).toBe("conflict");
    expect(resolvedTo("repo", text)).toBe(locked({ 5: "2", 300: "2", 400: "3" }));
    expect(resolvedTo("template", text)).toBe(locked({ 5: "2", 300: "3", 400: "3" }));
  });

  it("notices that both added one package, far apart", async () => {
    const named = (text, index) =>
      text.replace(new RegExp(`^(  |    "|name = ")package-${index}(":|:|"$)`, "m"), "$1new$2");
    const { kind } = await merge(path, locked(), named(locked({ 5: "2" }), 5), named(locked({ 400: "3" }), 400));
    expect(kind).toBe("conflict");
  });
});

it("does not give the edit of a removed entry to a neighbour that starts alike", async () => {
  const entry = (index, size = 1) => `[[file]]\nsize = ${size}\nmode = 1\nowner = 1\nname = "file-${index}"\n\n`;
  const base = Array.from({ length: 2500 }, (_, index) => entry(index)).join("");
  const merged = await merge("a.toml", base, base.replace(entry(900), entry(900, 2)), base.replace(entry(900), ""));
  expect(merged.kind).toBe("conflict");
});

describe("a shape that invites a search within a search", () => {
  const keys = (prefix, end = ",\n") => Array.from({ length: 30_000 }, (_, at) => `"${prefix}${at}": 1`).join(end);
  const renamed = (text, ...places) => places.reduce((all, at) => all.replace(`"k${at}"`, `"new${at}"`), text);

  it.each([
    ["a comment after every comma", `{\n${keys("k", ", // why\n")}\n}\n`],
    ["lists within lists", `${'[{"a":'.repeat(90)}{\n${keys("k")}\n}${"}]".repeat(90)}\n`],
  ])("merges with %s", async (_, base) => {
    const merged = await merge("a.json", base, renamed(base, 5), renamed(base, 6, 29_000));
    expect(merged).toEqual(clean(renamed(base, 5, 6, 29_000)));
  });

  it("conflicts where both replaced every key of a list's item", async () => {
    const [base, repo, template] = ["k", "r", "t"].map((prefix) => `[{\n${keys(prefix)}\n}]\n`);
    expect((await merge("a.json", base, repo, template)).kind).toBe("conflict");
  });
});
