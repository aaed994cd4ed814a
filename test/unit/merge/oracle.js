// What other parsers make of a file, so that the merge engine is never its own judge.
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
