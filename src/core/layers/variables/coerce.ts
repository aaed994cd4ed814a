import { type DataNode, type ScalarNode, spelt } from "../../data/node.js";
import { orNothing, type Position, type ReconcileError } from "../../errors.js";
import { normalPath } from "../../paths.js";
import { parseData } from "../parse.js";

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Text from a command line, prompt or render, read as a config file would read it without quotes. */
export function fromText(text: string, at: Position = {}): ScalarNode {
  const value = /^(true|false)$/i.test(text) ? /^t/i.test(text) : DECIMAL.test(text) ? Number(text) : text;
  return { kind: "scalar", value, text, at };
}

/** Converts `node` to this type. `refuse` builds the error from a hint that says what was expected. */
export function coerce(node: DataNode, type: string | undefined, refuse: (hint: string) => ReconcileError): unknown {
  const isData = type === "json" || type === "yaml";
  if (node.kind !== "scalar") {
    if (isData || type === undefined) return spelt(node);
    throw refuse(`Give one ${type}, or declare the variable with the type json.`);
  }
  const text = node.text.trim();
  if (isData && typeof node.value === "string") return spelt(parseValue(type, node.text, refuse));
  switch (type) {
    case "string":
      return node.text;
    case "path":
      return text === "" ? "" : normalPath(text.replaceAll("\\", "/"));
    case "number": {
      const number = DECIMAL.test(text) ? Number(text) : node.value;
      if (Number.isFinite(number) && Math.abs(number as number) <= Number.MAX_SAFE_INTEGER) return number;
      throw refuse("Give a number.");
    }
    case "boolean":
      if (/^(true|yes|y|on|1|false|no|n|off|0)$/i.test(text)) return /^(t|y|on|1)/i.test(text);
      throw refuse("Give true or false.");
    default:
      return spelt(node);
  }
}

function parseValue(format: "json" | "yaml", text: string, refuse: (hint: string) => ReconcileError): DataNode {
  const node = orNothing(() => parseData(format, text, {}, "variable"));
  if (node) return node;
  throw refuse(`Give valid ${format.toUpperCase()}.`);
}
