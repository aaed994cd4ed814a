// Seeded pairs of edits to different keys of a realistic file, mostly close together, with the value that is right.
import fc from "fast-check";
import { printSample, SAMPLES } from "./samples.js";

/** Fields that say which item of a list this is. Changing one replaces the item, which is not an edit of a key. */
const NAMING = new Set(["name", "id", "repo", "module", "package-ecosystem", "directory", "path"]);

function slotsOf(holder, path = [], inItem = false) {
  return Object.entries(holder).flatMap(([key, value]) => [
    ...(inItem && NAMING.has(key) ? [] : [[...path, key]]),
    ...(typeof value === "object" ? slotsOf(value, [...path, key], Array.isArray(holder)) : []),
  ]);
}

function bumped(value, side) {
  if (typeof value !== "string") return typeof value === "number" ? value + 1 : !value;
  if (value.includes("\n")) return `${value}echo ${side}\n`;
  return /\d/.test(value) ? value.replace(/\d+(?=\D*$)/, (digits) => Number(digits) + 1) : `${value}-${side}`;
}

/** Finds an edit's target first, and gives a function that makes it, so that earlier edits do not move the target. */
function prepare(root, { path, kind, tag }) {
  const holder = path.slice(0, -1).reduce((value, key) => value[key], root);
  const key = path.at(-1);
  const value = holder[key];
  const inList = Array.isArray(holder);
  return () => {
    const place = inList ? holder.indexOf(value) : key;
    if (kind === "remove") return inList ? holder.splice(place, 1) : delete holder[key];
    if (kind === "change" && typeof value !== "object") return Object.assign(holder, { [place]: bumped(value, tag) });
    if (inList) return holder.splice(place + 1, 0, typeof value === "object" ? { name: tag, run: `make ${tag}` } : tag);
    const entries = Object.entries(holder);
    entries.splice(Object.keys(holder).indexOf(key) + 1, 0, [tag, kind === "add" ? tag : { enabled: true }]);
    for (const each of Object.keys(holder)) delete holder[each];
    return Object.assign(holder, Object.fromEntries(entries));
  };
}

function edited(sample, edits) {
  const value = structuredClone(sample);
  for (const make of edits.map((edit) => prepare(value, edit))) make();
  return value;
}

const overlap = (a, b) => a.every((key, index) => index >= b.length || key === b[index]);

export const disjointEdits = fc
  .record({
    path: fc.constantFrom(...Object.keys(SAMPLES)),
    step: fc.constantFrom("  ", "  ", "    "),
    flushLists: fc.boolean(),
    inlineLists: fc.boolean(),
    comments: fc.boolean(),
    start: fc.nat(9999),
    moves: fc.array(
      fc.record({ jump: fc.constantFrom(1, 1, 2, 3, 11), kind: fc.constantFrom("change", "change", "add", "remove") }),
      { minLength: 2, maxLength: 4 },
    ),
  })
  .map(({ path, start, moves, ...style }) => {
    const sample = SAMPLES[path];
    const slots = slotsOf(sample);
    const edits = [];
    let at = start;
    for (const { jump, kind } of moves) {
      at += jump;
      const isFree = () => edits.every((edit) => !overlap(edit.path, slots[at % slots.length]));
      while (!isFree() && at < start + 2 * slots.length) at++;
      const side = (start + edits.length) % 2 === 0 ? "repo" : "template";
      // What is left of a map that both sides empty is a matter of taste, so one case removes one thing.
      const action = kind === "remove" && edits.some((edit) => edit.kind === kind) ? "change" : kind;
      if (isFree()) edits.push({ path: slots[at % slots.length], kind: action, side, tag: `${side}${edits.length}` });
    }
    const format = path.split(".").at(-1).replace("yml", "yaml");
    const text = (sides) =>
      printSample(
        edited(
          sample,
          edits.filter(({ side }) => sides.includes(side)),
        ),
        format,
        style,
      );
    const texts = { base: text([]), repo: text(["repo"]), template: text(["template"]) };
    return { path, format, ...texts, expected: text(["repo", "template"]) };
  });
