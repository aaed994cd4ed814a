import * as v from "valibot";
import { type ErrorCode, type Problem, ReconcileError } from "../errors.js";
import { suggest } from "../suggest.js";
import { type DataNode, type DataPath, positionOf, toPlain } from "./node.js";

const KNOWN_KEYS = "known-keys:";

/** A map that refuses unknown keys. Unlike `v.strictObject` alone, its issues carry the keys to suggest. */
export function strictMap<const Entries extends v.ObjectEntries>(entries: Entries) {
  return v.objectWithRest(entries, v.never(KNOWN_KEYS + Object.keys(entries).join(" ")));
}

/** What `strictMap` gives, without the index signature that stands for the refused keys. */
export type Fields<Schema extends { entries: v.ObjectEntries }> = v.InferOutput<
  v.ObjectSchema<Schema["entries"], undefined>
>;

/** A field with the help text that editors and the reference show. */
export function field<const Schema extends v.GenericSchema>(schema: Schema, help: string) {
  return v.optional(v.pipe(schema, v.description(help)));
}

/** Validates `node`, reporting every problem with its file and line. A key with no value counts as absent. */
export function check<Schema extends v.GenericSchema>(
  schema: Schema,
  node: DataNode,
  code: ErrorCode,
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, toPlain(node, true) ?? {});
  if (result.success) return result.output;
  const problems = result.issues.flatMap((issue) => problemsOf(issue, [], node));
  throw new ReconcileError(code, problems);
}

const NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  Array: "a list",
  Object: "a map of keys",
};

function problemsOf(issue: v.GenericIssue, prefix: DataPath, root: DataNode): Problem[] {
  const path = [...prefix, ...(issue.path ?? []).map((step) => step.key as string | number)];
  // In a union, the branch whose shape fits has the useful complaints.
  const inner = issue.issues?.filter((each) => each.path || each.kind === "validation") ?? [];
  if (inner.length > 0) return inner.flatMap((each) => problemsOf(each, path, root));

  const at = positionOf(root, ...path);
  const key = String(path.at(-1));
  const name = path.length > 0 ? `"${path.join(".")}"` : "The file";
  const parent = path.length > 1 ? ` in "${path.slice(0, -1).join(".")}"` : "";
  if (issue.message.startsWith(KNOWN_KEYS)) {
    const known = issue.message.slice(KNOWN_KEYS.length).split(" ");
    return [{ ...at, message: `Unknown key "${key}"${parent}.`, hint: suggest(key, known) }];
  }
  if (issue.input === undefined) return [{ ...at, message: `"${key}" is missing${parent}.`, hint: "Add it." }];
  if (issue.kind === "validation" || issue.type === "never") {
    return [{ ...at, message: `${name} is not valid.`, hint: issue.message }];
  }
  const choices = (issue.expected ?? "").replace(/[()"]/g, "").split(" | ");
  if (issue.type === "picklist") {
    return [{ ...at, message: `${name} cannot be ${issue.received}.`, hint: suggest(String(issue.input), choices) }];
  }
  const expected = [...new Set(choices.map((choice) => NAMES[choice] ?? choice))].join(", or ");
  const quotable = choices.includes("string") && typeof issue.input !== "object";
  return [
    {
      ...at,
      message: `${name} must be ${expected}, but is ${NAMES[issue.received] ?? issue.received}.`,
      hint: quotable ? "Put the value in quotes." : "Change the value.",
    },
  ];
}
