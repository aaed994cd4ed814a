import { yamlEvents } from "../../data/yaml-events.js";
import { attempt, ReconcileError } from "../../errors.js";
import { Cursor } from "./cursor.js";
import type { Format } from "./format.js";
import type { Document, Syntax } from "./model.js";
import { checkJson, readJsonDocument } from "./read-json.js";
import { checkToml, readTomlDocument } from "./read-toml.js";
import { readYamlDocument } from "./read-yaml.js";

const READERS = { json: readJsonDocument, json5: readJsonDocument, yaml: readYamlDocument, toml: readTomlDocument };
const CHECKS = { json: checkJson, json5: checkJson, yaml: yamlEvents, toml: checkToml };

/** The one syntax in which to read all versions of a file. */
export function syntaxOf(format: Format, texts: readonly string[]): Syntax {
  if (format !== "json-or-yaml") return format;
  return texts.every((text) => /^\s*([{[/]|$)/.test(text)) ? "json" : "yaml";
}

/** Parses text from `normalize`. A syntax error is thrown with its file and line. */
export function readDocument(text: string, file: string, syntax: Syntax): Document {
  const cursor = new Cursor(text, file, syntax);
  return { ...READERS[syntax](cursor), isLax: cursor.isLax };
}

/** Whether a text parses, found without the cost of building its tree. */
export function isWellFormed(text: string, syntax: Syntax): boolean {
  return !(attempt(() => CHECKS[syntax](new Cursor(text, "", syntax))) instanceof ReconcileError);
}
