import { ReconcileError } from "../../core/errors.js";
import { gather } from "../../core/need.js";
import { suggest } from "../../core/suggest.js";
import type { Option } from "../commands/command.js";

export interface Input extends Option {
  default?: string | boolean;
}

export type InputValues = Record<string, string | boolean | string[] | undefined>;

function parse(name: string, { type, choices }: Input, text: string): string | boolean | string[] {
  if (type === "list") return text.split("\n").flatMap((line) => line.trim() || []);
  const allowed = type === "boolean" ? ["true", "false"] : choices;
  const value = type === "boolean" ? text.toLowerCase() : text;
  if (allowed && !allowed.includes(value)) {
    const message = `The input "${name}" cannot be "${text}".`;
    throw new ReconcileError("usage", { message, hint: suggest(value, allowed) });
  }
  return type === "boolean" ? value === "true" : value;
}

/** Parses the text of a runner's inputs. An empty input takes its default. */
export function readTaskInputs(inputs: Record<string, Input>, read: (name: string) => string): InputValues {
  const entries = gather(Object.entries(inputs), ([name, input]) => {
    const text = read(name);
    return [name, text === "" ? input.default : parse(name, input, text)] as const;
  });
  return Object.fromEntries(entries);
}
