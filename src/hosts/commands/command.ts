import { ReconcileError } from "../../core/errors.js";
import type { Context } from "../../operations/context.js";
import type { View } from "../../report/view.js";

/** An option, declared once for CLI flags, action inputs, component inputs and the reference. */
export interface Option {
  /** A `list` is a flag that repeats, or one value per line in CI. */
  type: "string" | "boolean" | "list";
  help: string;
  /** The value's placeholder in help, such as `glob`. */
  value?: string;
  choices?: readonly string[];
}

type ValueOf<O extends Option> = O extends { choices: readonly (infer Choice)[] }
  ? Choice
  : { string: string; boolean: boolean; list: string[] }[O["type"]];

export type OptionValues<Options extends Record<string, Option>> = { [Name in keyof Options]?: ValueOf<Options[Name]> };

export interface Command<Options extends Record<string, Option> = Record<string, Option>> {
  /** The words after `stagefreight`. */
  name: string;
  summary: string;
  /** `<required>`, `[optional]` and `[rest...]`. */
  args?: readonly string[];
  options: Options;
  /** Whole command lines for `--help`. */
  examples: readonly string[];
  /** Must import its operation lazily, since start-up is most of a small run's time. */
  run(args: readonly string[], values: OptionValues<Options>, context: Context): Promise<View>;
}

export function defineCommand<const Options extends Record<string, Option>>(command: Command<Options>): Command {
  return command as Command;
}

/** Options that several commands take. */
export const common = {
  path: { type: "string", value: "dir", help: "The repo's directory. Default: the current one." },
  "dry-run": { type: "boolean", help: "Show what would change, and write nothing." },
  "frozen-lockfile": {
    type: "boolean",
    help: "Fail on a ref that treelay.lock does not pin, and never write the lock.",
  },
  set: { type: "list", value: "name=value", help: "Give a template variable." },
} as const satisfies Record<string, Option>;

export function parseAssignments(pairs: readonly string[] = [], flag = "--set"): Record<string, string> {
  const entries = pairs.map((pair) => {
    const equals = pair.indexOf("=");
    if (equals > 0) return [pair.slice(0, equals), pair.slice(equals + 1)];
    throw new ReconcileError("usage", {
      message: `${flag} "${pair}" has no value.`,
      hint: `Write ${flag} name=value.`,
    });
  });
  return Object.fromEntries(entries);
}
