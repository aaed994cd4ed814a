import fc from "fast-check";
import jsonPatch from "fast-json-patch";
import { expect, it } from "vitest";
import { fromPlain } from "../../../src/core/data/node.js";
import { attempt } from "../../../src/core/errors.js";
import { deepMerge } from "../../../src/core/merge/layering/deep-merge.js";
import { applyJsonPatch } from "../../../src/core/merge/layering/json-patch.ts";
import { keyValues } from "../../../src/core/merge/layering/take-keys.js";
import { disjointEdits } from "./edits.js";
import { clean, merge } from "./merging.js";
import { MESSY, scribbled, scribbles } from "./messy.js";
import { deepMerged, parsed, reformattedLines, resolvedTo } from "./oracle.js";
import { printSample, SAMPLES } from "./samples.js";

const holds = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 1, numRuns });
const source = (text) => ({ text, file: "file" });
const messy = fc.constantFrom(...MESSY);

function isValid(text, format) {
  try {
    parsed(text, format);
    return true;
  } catch {
    return false;
  }
}

it("gives one side's exact bytes when the other changed nothing", () =>
  holds(200, messy, fc.nat(99), scribbles, async (file, place, edits) => {
    const edited = scribbled(file, place, edits, "ours");
    expect(await merge(file.path, file.text, edited, file.text)).toEqual(clean(edited));
    expect(await merge(file.path, file.text, file.text, edited)).toEqual(clean(edited));
    expect(await merge(file.path, file.text, file.text.replaceAll("\n", "\r\n"), edited)).toEqual(
      clean(edited.replaceAll("\n", "\r\n")),
    );
  }));

it("merges edits to different keys, and touches no other line", () =>
  holds(600, disjointEdits, async (example) => {
    const { path, format, base, repo, template, expected } = example;
    const { kind, text } = await merge(path, base, repo, template);
    expect(kind).toBe("clean");
    expect(parsed(text, format)).toEqual(parsed(expected, format));
    if (text !== expected) expect(reformattedLines(example, text)).toEqual([]);
    // Offered the same change again, the result stays as it is.
    expect(await merge(path, base, text, template)).toEqual(clean(text));
  }));

it("leaves a valid file whichever side of the conflicts is taken, and loses no edit", () =>
  holds(500, messy, fc.nat(99), scribbles, scribbles, async (file, place, ours, theirs) => {
    const sides = { repo: scribbled(file, place, ours, "ours"), template: scribbled(file, place, theirs, "theirs") };
    fc.pre(Object.values(sides).every((text) => isValid(text, file.format)));
    const { text } = await merge(file.path, file.text, sides.repo, sides.template);
    for (const [side, own] of Object.entries(sides)) {
      const resolved = resolvedTo(side, text);
      expect(isValid(resolved, file.format)).toBe(true);
      // The template's comments go with a key that the repo removed.
      const kept = side === "repo" ? own : JSON.stringify(parsed(own, file.format));
      for (const word of kept.match(/(ours|theirs)[xyz]/g) ?? []) expect(resolved).toContain(word);
    }
  }));

const key = fc.constantFrom("a", "b", "name", "x.y", "two words", "3", "true");
const { value: plainValue } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.integer(), fc.boolean(), fc.string({ unit: fc.constantFrom(..."ab1 \n\t#:,-'\"[{&*|\\é") })),
    fc.array(tie("value"), { maxLength: 3 }),
    fc.dictionary(key, tie("value"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));

const pointersOf = (value, pointer = "") =>
  Object.entries(typeof value === "object" && value ? value : {}).flatMap(([step, inner]) => {
    const path = `${pointer}/${jsonPatch.escapePathComponent(step)}`;
    return [path, ...pointersOf(inner, path)];
  });

it("patches a text as fast-json-patch patches its value", () => {
  const files = fc.constantFrom(...MESSY.filter(({ text }) => !text.includes("<<")));
  return holds(
    600,
    files,
    fc.nat(999),
    fc.constantFrom("add", "replace", "remove"),
    plainValue,
    async ({ text, format }, place, op, value) => {
      const before = parsed(text, format);
      const pointers = pointersOf(before).filter((pointer) => !/^\/\d$/.test(pointer));
      const operations = [{ op, path: pointers[place % pointers.length], value }];
      const after = applyJsonPatch(source(text), fromPlain(operations), format);
      expect(parsed(after, format)).toEqual(jsonPatch.applyPatch(before, operations).newDocument);
    },
  );
});

it("deep-merges texts of any layout as their values merge", () => {
  const style = fc.record({
    step: fc.constantFrom("  ", "    "),
    flushLists: fc.boolean(),
    inlineLists: fc.boolean(),
    comments: fc.boolean(),
  });
  return holds(
    300,
    disjointEdits,
    style,
    fc.constantFrom(...Object.values(SAMPLES)),
    async ({ format, repo, template }, layout, sample) => {
      const uppers = [
        printSample(parsed(template, format), format, layout),
        ...(format === "yaml" ? [printSample(sample, format, layout)] : []),
      ];
      for (const upper of uppers) {
        const merged = deepMerge(source(repo), source(upper), { format });
        expect(parsed(merged, format)).toEqual(deepMerged(parsed(repo, format), parsed(upper, format)));
      }
      expect(deepMerge(source(repo), source(repo), { format })).toBe(repo);
    },
  );
});

it("deep-merges awkward files as their values merge, in either order", () => {
  const files = fc.constantFrom(...MESSY.filter(({ text }) => !/<<|^---/m.test(text)));
  return holds(400, files, fc.nat(99), scribbles, scribbles, async (file, place, ours, theirs) => {
    const { format } = file;
    const texts = [scribbled(file, place, ours, "ours"), scribbled(file, place, theirs, "theirs")];
    fc.pre(texts.every((text) => isValid(text, format)));
    for (const [lower, upper] of [texts, texts.toReversed()]) {
      const merged = deepMerge(source(lower), source(upper), { format });
      expect(parsed(merged, format)).toEqual(deepMerged(parsed(lower, format), parsed(upper, format), format));
    }
  });
});

const pieces = (...parts) => fc.array(fc.constantFrom(...parts), { maxLength: 12 }).map((list) => list.join(""));

it("answers any text with a result or an error of its own", () => {
  const noise = pieces(
    ..."\n\n  \t\r{}[],:=\"'#-?|>.!\\/\uFEFF",
    "a",
    "1",
    "a: ",
    "- ",
    "a = ",
    "&a ",
    "*a",
    "<<: ",
    "---",
    "...",
    "/*",
    '"""',
    "[a]\n",
  );
  return holds(
    3000,
    fc.constantFrom("json", "yaml", "toml"),
    noise,
    noise,
    noise,
    async (format, base, repo, template) => {
      expect(["clean", "conflict"]).toContain((await merge(`a.${format}`, base, repo, template)).kind);
      const merged = attempt(() => deepMerge(source(repo), source(template), { format, arrays: "by-key" }));
      // What a deep merge gives can be read again.
      if (typeof merged === "string") expect(attempt(() => keyValues(source(merged), format))).toBeInstanceOf(Map);
    },
  );
});
