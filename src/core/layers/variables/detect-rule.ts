import { posix } from "node:path";
import type { DataNode, ScalarNode } from "../../data/node.js";
import { type Position, ReconcileError } from "../../errors.js";
import { hasKeys } from "../../merge/formats/names.js";
import { checkInside } from "../../paths.js";
import type { Entry } from "../../tree.js";
import { splitRule } from "../graph/selector.js";

/** A variable's `detect`. */
export interface DetectRule {
  /** A glob. With a `pointer`, a plain path. */
  files: string;
  pointer?: string;
  at: Position;
}

/** By pointer, the value that the baseline supplied, as JSON. `null` means that the value is the repo's own. */
export type Supplied = Record<string, string | null>;

/** What one rule found in a repo. */
export interface Detection {
  /** For a glob, a boolean. Absent if the repo has no value of its own. */
  value: DataNode | undefined;
  /** What to record for this output file, so that the next run can tell the template's value from the repo's own. */
  suppliedIn(path: string, output: Entry): Supplied | undefined;
}

/** Detects values in one repo. Both methods may throw a `Need`. */
export interface Detector {
  /** Requests in one batch everything that these rules will read. */
  prepare(rules: readonly DetectRule[]): void;
  detect(rule: DetectRule): Detection;
}

export function parseDetectRule({ text, at }: ScalarNode, type: string | undefined): DetectRule {
  const refuse = (message: string, hint: string) => new ReconcileError("variable", { ...at, message, hint });
  const [written, pointer] = splitRule(text);
  const files = posix.normalize(written).replace(/^\//, "").replace(/\/$/, "/**");
  if (/^\.?$|^!|#/.test(files))
    throw refuse(
      `"${text}" is nothing to detect.`,
      'Write a glob such as "Dockerfile*", or "package.json#/engines/node".',
    );
  checkInside(files, at);
  if (!pointer && type !== undefined && type !== "boolean") {
    const hint = 'Give it the type boolean, or name a key, as in "package.json#/engines/node".';
    throw refuse(`A glob detects true or false, but this variable has the type ${type}.`, hint);
  }
  if (pointer && (/[*?{]/.test(files) || pointer.split("/").includes("*")))
    throw refuse(`"${text}" could name several values.`, "Name one key of one file.");
  if (pointer && !hasKeys(files))
    throw refuse(`"${files}" is not JSON, YAML or another format with keys.`, "Leave the key out to detect the file.");
  return { files, pointer, at };
}
