import { OLD_YAML_VALUE } from "../../data/node.js";
import { isJson, type Syntax } from "./model.js";
import { isPlainString } from "./read-yaml.js";

const SAFE_PLAIN = /^(?:[\p{L}\p{N}_/$(.^]|-[\w-])(?:[\p{L}\p{N}\p{P}\p{S} ]*[^\s:\p{C}])?$/u;

/** A double-quoted string that means the same in all three syntaxes. */
export function quote(text: string): string {
  const escaped = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, escaped);
}

export function printString(text: string, syntax: Syntax): string {
  const isSafe = () => SAFE_PLAIN.test(text) && !/: | #|^(---|\.\.\.)/.test(text) && !OLD_YAML_VALUE.test(text);
  return syntax === "yaml" && isSafe() && isPlainString(text) ? text : quote(text);
}

export function printKey(key: string, syntax: Syntax): string {
  // A workflow's `on` is written bare. A bare `200` or `true` would be no string to YAML.
  const isBare = !isJson(syntax) && /^\w[\w-]*$/.test(key) && (syntax === "toml" || isPlainString(key));
  return isBare ? key : printString(key, syntax);
}

export function printHead(key: string, syntax: Syntax): string {
  return printKey(key, syntax) + (syntax === "toml" ? " =" : ":");
}
