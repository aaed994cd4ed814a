import { parseJson } from "../data/json.js";
import type { DataNode } from "../data/node.js";
import { parseYaml } from "../data/yaml.js";
import type { ErrorCode, Position } from "../errors.js";

/** Parses a manifest, sidecar or value. */
export function parseData(format: "json" | "yaml", text: string, origin: Position, code: ErrorCode): DataNode {
  return (format === "json" ? parseJson : parseYaml)(text, origin, code);
}
