import * as v from "valibot";
import { type ErrorCode, type Problem, ReconcileError } from "../errors.js";
import { suggest } from "../suggest.js";
import { type DataNode, type DataPath, isNull, nodeAt, positionOf } from "./node.js";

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

/**
 * Validates `node`, reporting every problem with its file and line. A key with no value counts as absent.
 * `name` is the path that messages give to `node`, where it is a part of a file.
 */
export function check<Schema extends v.GenericSchema>(
  schema: Schema,
  node: DataNode,
  code: ErrorCode,
  name: DataPath = [],
): v.InferOutput<Schema> {
  const result = v.safeParse(schema, inputOf(node) ?? {});
  const checked = { node, name };
  const lists: DataPath[] = [];
  const output = restore(result.output, node, [], lists);
  if (result.success && lists.length === 0) return output as v.InferOutput<Schema>;
  const issues = (result.issues ?? []).flatMap((issue) => leavesOf(issue, []));
  const isInList = (path: DataPath) => lists.some((list) => list.every((key, index) => path[index] === key));
  throw new ReconcileError(code, [
    ...lists.map((path) => ({
      ...positionOf(node, ...path),
      message: `${nameOf([...name, ...path])} must be a map of keys, but is a list.`,
      hint: 'Write "key: value" lines, without a leading "-".',
    })),
    ...issues.filter(({ path }) => !isInList(path)).map(({ issue, path }) => problemOf(issue, path, checked)),
  ]);
}

// Valibot drops keys such as `constructor`, and takes a list for a map. So those keys get a prefix on the way in,
// and the output is compared with the input to find such lists.
const PREFIX = "\0";
const escapeKey = (key: string) => (key in Object.prototype || key === "prototype" ? PREFIX + key : key);
const unescapeKey = (key: string) => (key.startsWith(PREFIX) ? key.slice(1) : key);

function inputOf(node: DataNode): unknown {
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(inputOf);
  const input: Record<string, unknown> = {};
  for (const [key, value] of node.entries) if (!isNull(value)) input[escapeKey(key)] = inputOf(value);
  return input;
}

/** Valibot's output without the key prefixes. Adds to `lists` the path of each list that was read as a map. */
function restore(output: unknown, node: DataNode | undefined, path: DataPath, lists: DataPath[]): unknown {
  if (typeof output !== "object" || output === null || node === undefined) return output;
  const inner = (value: unknown, key: string | number) =>
    typeof value === "object" ? restore(value, nodeAt(node, key), [...path, key], lists) : value;
  if (Array.isArray(output)) return output.map(inner);
  if (node.kind === "list") lists.push(path);
  if (node.kind !== "map") return output;
  return Object.fromEntries(
    Object.entries(output).map(([key, value]) => [unescapeKey(key), inner(value, unescapeKey(key))]),
  );
}

/** In a union, the branch whose shape fits has the useful complaints. */
function leavesOf(issue: v.GenericIssue, prefix: DataPath): Array<{ issue: v.GenericIssue; path: DataPath }> {
  const keys = (issue.path ?? []).map(({ key }) => (typeof key === "string" ? unescapeKey(key) : (key as number)));
  const path = [...prefix, ...keys];
  const inner = issue.issues?.filter((each) => each.path || each.kind === "validation") ?? [];
  const fitting = inner.filter(({ path }) => !(path?.[0].type === "object" && Array.isArray(path[0].input)));
  return fitting.length > 0 ? fitting.flatMap((each) => leavesOf(each, path)) : [{ issue, path }];
}

const nameOf = (path: DataPath) => (path.length > 0 ? `"${path.join(".")}"` : "The file");

const NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  boolean: "true or false",
  Array: "a list",
  Object: "a map of keys",
};

function problemOf(issue: v.GenericIssue, within: DataPath, checked: { node: DataNode; name: DataPath }): Problem {
  const at = positionOf(checked.node, ...within);
  const path = [...checked.name, ...within];
  const key = String(path.at(-1));
  const name = nameOf(path);
  const parent = path.length > 1 ? ` in "${path.slice(0, -1).join(".")}"` : "";
  if (issue.message.startsWith(KNOWN_KEYS)) {
    const known = issue.message.slice(KNOWN_KEYS.length).split(" ");
    return { ...at, message: `Unknown key "${key}"${parent}.`, hint: suggest(key, known) };
  }
  if (issue.input === undefined) return { ...at, message: `"${key}" is missing${parent}.`, hint: "Add it." };
  if (issue.kind === "validation" || issue.type === "never") {
    return { ...at, message: `${name} is not valid.`, hint: issue.message };
  }
  const choices = (issue.expected ?? "").replace(/[()"]/g, "").split(" | ");
  if (issue.type === "picklist") {
    return { ...at, message: `${name} cannot be ${issue.received}.`, hint: suggest(String(issue.input), choices) };
  }
  const expected = [...new Set(choices.map((choice) => NAMES[choice] ?? choice))].join(", or ");
  const isQuoted = typeof issue.input === "string" && /^(\d+|true|false)$/.test(issue.input);
  const quotable = choices.includes("string") && typeof issue.input !== "object";
  return {
    ...at,
    message: `${name} must be ${expected}, but is ${NAMES[issue.received] ?? issue.received}.`,
    hint: quotable ? "Put the value in quotes." : isQuoted ? "Write it without quotes." : "Change the value.",
  };
}
