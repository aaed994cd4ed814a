import type { ValueParams } from "../../operations/template/collect-values.js";
import { common, type Option, type OptionValues, parseAssignments } from "./command.js";

/** The options that set template variables, for commands that never prompt. */
export const valueOptions = {
  set: common.set,
  answers: { type: "list", value: "file", help: "Take template variables from a JSON or YAML file." },
} as const satisfies Record<string, Option>;

/** The same, for commands that prompt on a terminal. */
export const promptOptions = {
  ...valueOptions,
  "no-prompt": { type: "boolean", help: "Never ask for a variable: use its default, or fail." },
} as const satisfies Record<string, Option>;

export function readValueOptions(values: OptionValues<typeof promptOptions>): ValueParams {
  return { set: parseAssignments(values.set), answers: values.answers, prompt: !values["no-prompt"] };
}
