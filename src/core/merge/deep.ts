import { parseJson } from "../data/json.js";
import { mergeNodes, toPlain } from "../data/node.js";
import { parseYaml, printYaml } from "../data/yaml.js";
import type { Format } from "./format.js";

/** A structured file's text, and its name for messages. */
export interface Source {
  text: string;
  file: string;
}

export interface DeepMergeOptions {
  format: Format;
  arrays?: "replace" | "concat" | "by-key";
  arrayKeys?: readonly string[];
}

/** Merges `upper` into `lower`. A side that does not parse is an error with its file and line. */
export function deepMerge(lower: Source, upper: Source, { format }: DeepMergeOptions): string {
  const parse = ({ text, file }: Source) => (format === "json" ? parseJson : parseYaml)(text, { file }, "layer");
  const merged = mergeNodes(parse(lower), parse(upper));
  return format === "json" ? `${JSON.stringify(toPlain(merged), null, 2)}\n` : printYaml(merged);
}
