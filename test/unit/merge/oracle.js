// What other parsers make of a file, so that the merge engine is never its own judge.
import { isDeepStrictEqual } from "node:util";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parseAllDocuments } from "yaml";

const PARSERS = {
  json(text) {
    const errors = [];
    const value = parseJsonc(text, errors, { allowTrailingComma: true });
    if (errors.length > 0) throw new Error(`Invalid JSON at offset ${errors[0].offset}`);
    return value;
  },
  yaml(text) {
    const documents = parseAllDocuments(text, { merge: true, logLevel: "error" });
    for (const { errors } of documents) if (errors.length > 0) throw errors[0];
    const values = documents.map((document) => document.toJS()).filter((value) => value !== null);
    return values.length === 1 ? values[0] : values;
  },
  toml: (text) => parseToml(text, { integersAsBigInt: "asNeeded" }),
};

/** The plain value of a text. Throws if it is not valid, or repeats a key. */
export function parsed(text, format) {
  const value = PARSERS[format](text.replace(/^\uFEFF/, ""));
  return JSON.parse(JSON.stringify(value, (_, each) => (typeof each === "bigint" ? String(each) : each)));
}

/** Lines that all three inputs have and the result lacks, and lines of the result that no input has. */
export function reformattedLines({ base, repo, template }, result) {
  // A comma comes and goes with the neighbours of its line.
  const linesOf = (text) => new Set(text.split("\n").map((line) => line.replace(/,(?=\s*(#.*|\/\/.*)?$)/, "")));
  const [old, ours, theirs, merged] = [base, repo, template, result].map(linesOf);
  const lost = [...old].filter((line) => ours.has(line) && theirs.has(line) && !merged.has(line));
  // Two edits to one bracketed line can only give a new line.
  const invented = [...merged].filter((line) => !ours.has(line) && !theirs.has(line) && !/[[{].*[\]}]/.test(line));
  return [...lost, ...invented].filter((line) => line.trim() !== "");
}

export const CONFLICT = Symbol("conflict");

/** The three-way merge of plain values, in which a list is one value. */
export function mergedValue(base, repo, template) {
  if (isDeepStrictEqual(repo, template) || isDeepStrictEqual(base, template)) return repo;
  if (isDeepStrictEqual(base, repo)) return template;
  const isMap = (value) => value?.constructor === Object;
  if (![base, repo, template].every(isMap)) return CONFLICT;
  const entries = Object.keys({ ...repo, ...template }).map((key) => [
    key,
    mergedValue(base[key], repo[key], template[key]),
  ]);
  if (entries.some(([, value]) => value === CONFLICT)) return CONFLICT;
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** A conflicted text as a person leaves it who takes one side of every conflict. */
export function resolvedTo(side, text) {
  const conflict = /^<{7} repo\n([\s\S]*?)^\|{7} base\n[\s\S]*?^={7}\n([\s\S]*?)^>{7} .*\n/gm;
  return text.replace(conflict, side === "repo" ? "$1" : "$2");
}

/** What a deep merge of two values must give, where lists replace. */
export function deepMerged(lower, upper, format) {
  if (upper === null && format === "yaml") return lower ?? null;
  if (lower?.constructor !== Object || upper?.constructor !== Object) return upper;
  const entries = Object.entries(upper).map(([name, value]) => [name, deepMerged(lower[name], value, format)]);
  return { ...lower, ...Object.fromEntries(entries) };
}
