import { parseJson } from "../data/json.js";
import type { DataNode } from "../data/node.js";
import type { ErrorCode, Position } from "../errors.js";
import { onDemand } from "../need.js";

const yaml = onDemand(() => import("../data/yaml.js"));

/** Parses a manifest, sidecar or value. The YAML parser loads only if some input is YAML. */
export function parseData(format: "json" | "yaml", text: string, origin: Position, code: ErrorCode): DataNode {
  return (format === "json" ? parseJson : yaml().parseYaml)(text, origin, code);
}
