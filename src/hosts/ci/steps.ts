import type { Context } from "../../operations/context.js";
import type { View } from "../../report/view.js";
import type { Command, Option, OptionValues } from "../commands/command.js";
import { commands } from "../commands/index.js";
import type { Input, InputValues } from "./inputs.js";

/** One command of the command table, as a task runs it. */
export interface TaskStep {
  command: string;
  /**
   * The options that become inputs of the same name. Where the command has no such option, `path` is its argument,
   * and `check` is its dry run.
   */
  takes: readonly string[];
  /** The options that the task sets itself. */
  sets?(inputs: InputValues): InputValues;
  /** The command's arguments, where it takes more than the `path`. */
  args?(inputs: InputValues): string[];
  /** Where its JSON goes in the report. Default: the top. */
  key?: string;
  /** The `comment` input posts this step's result. */
  isPreview?: boolean;
}

function commandOf({ command: name }: TaskStep): Command {
  const command = commands.find((each) => each.name === name);
  if (!command) throw new Error(`There is no command "${name}".`);
  return command;
}

const pathInput: Input = { type: "string", help: "The repo's directory in the workspace. Default: the top." };
const checkInput: Input = { type: "boolean", help: "Write nothing, and fail if anything would change." };

export function inputsOf(step: TaskStep): Record<string, Input> {
  const options: Record<string, Input> = { check: checkInput, ...commandOf(step).options, path: pathInput };
  const entries = step.takes.map((name) => {
    const option = options[name];
    if (!option) throw new Error(`"${step.command}" has no option "${name}".`);
    return [name, option.type === "boolean" ? { ...option, default: false } : option];
  });
  return Object.fromEntries(entries);
}

export async function runStep(step: TaskStep, inputs: InputValues, context: Context): Promise<View> {
  const { options, run } = commandOf(step);
  const values = { ...Object.fromEntries(step.takes.map((name) => [name, inputs[name]])), ...step.sets?.(inputs) };
  const args = typeof values.path === "string" && !options.path ? [values.path] : [];
  const checksByDryRun = values.check === true && !options.check;
  if (checksByDryRun) values["dry-run"] = true;
  // Each value was read as the type of its option.
  const view = await run(step.args?.(inputs) ?? args, values as OptionValues<Record<string, Option>>, context);
  return checksByDryRun && view.changed ? { ...view, needsPerson: true } : view;
}
