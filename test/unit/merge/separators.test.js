// Deep merges of short YAML texts that are thrown together line by line, so that every kind of line meets every other.
import fc from "fast-check";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { attempt } from "../../../src/core/errors.js";
import { deepMerge } from "../../../src/core/merge/layering/deep-merge.js";
import { deepMerged } from "./oracle.js";

const LINES = [
  ...["a:", "b:", "c:", "a:", "b:", "c:", "a: 1", "b: 2  ", "d: x", "e: 1 # t", "a: # r", "- 1", "- a: 1", "-", "t"],
  ...["# one", "# two", "", "  ", "---", "c: |", "f: |+", "b: |2", "c: >-", "a: | # h", "- |"],
  ...["a: [1]", "b: {x: 1}", "a: {}", "c: []", "b: [", "1,", "]", 'a: "q', 'r"'],
];

const texts = fc
  .tuple(
    fc.constantFrom(" ", "  ", "    "),
    fc.array(fc.tuple(fc.nat(2), fc.constantFrom(...LINES)), { minLength: 1, maxLength: 6 }),
  )
  .map(([step, lines]) => lines.map(([depth, line], index) => `${step.repeat(index && depth)}${line}\n`).join(""));

const merge = (lower, upper, arrays) =>
  attempt(() => deepMerge({ text: lower, file: "a" }, { text: upper, file: "b" }, { format: "yaml", arrays }));

function isMap(text) {
  try {
    return parse(text, { logLevel: "error" })?.constructor === Object && merge(text, text) === text;
  } catch {
    return false;
  }
}

const maps = fc.constantFrom(...fc.sample(texts, { seed: 1, numRuns: 4000 }).filter(isMap));
const holds = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 5000 });

it("changes no value by what comes to stand beside it", () => {
  holds(maps, maps, (lower, upper) => {
    expect(parse(merge(lower, upper))).toEqual(deepMerged(parse(lower), parse(upper), "yaml"));
  });
});
