import { parseArgs } from "node:util";
import { ReconcileError } from "../../core/errors.js";
import { suggest } from "../../core/suggest.js";
import type { Command, Option, OptionValues } from "../commands/command.js";
import { commands } from "../commands/index.js";

export const globalOptions = {
  json: { type: "boolean", help: "Print the report as JSON." },
  verbose: { type: "boolean", help: "Show the cause behind an error." },
  help: { type: "boolean", help: "Show this help." },
} as const satisfies Record<string, Option>;

/** The commands of two words that start with `word`, such as `config`. */
export function familyOf(word: string): Command[] {
  return commands.filter(({ name }) => name.startsWith(`${word} `));
}

export function findCommand(argv: readonly string[]): Command {
  const command = commands.find(({ name }) => name.split(" ").every((word, index) => argv[index] === word));
  if (command) return command;
  const [first = "", second = ""] = argv;
  if (first.startsWith("-")) {
    const hint = "Options come after the command. `stagefreight --help` lists the commands.";
    throw new ReconcileError("usage", { message: `${first} is not a command.`, hint });
  }
  const names = commands.map(({ name }) => name);
  const isPair = names.some((name) => name.startsWith(`${first} `) || name.endsWith(` ${second}`));
  const typed = isPair ? `${first} ${second}`.trim() : first;
  const whole = names.find((name) => name.endsWith(` ${first}`));
  const family = familyOf(first).map(({ name }) => name);
  const firstWords = [...new Set(names.map((name) => name.replace(/ .*/, "")))];
  const known = family.length > 0 ? family : isPair ? names : firstWords;
  const hint = whole ? `Did you mean "${whole}"?` : suggest(typed, known);
  throw new ReconcileError("usage", { message: `Unknown command "${typed}".`, hint });
}

export function parseCommandLine(command: Command, argv: readonly string[]) {
  const options: Record<string, Option> = { ...command.options, ...globalOptions };
  const usage = (message: string, hint = `See \`stagefreight ${command.name} --help\`.`) =>
    new ReconcileError("usage", { message, hint });
  const { tokens, values, positionals } = parseArgs({
    args: argv.slice(command.name.split(" ").length),
    options: Object.fromEntries(
      Object.entries(options).map(([name, { type }]) => [
        name,
        {
          type: type === "boolean" ? type : "string",
          multiple: type === "list",
          ...(name === "help" && { short: "h" }),
        },
      ]),
    ),
    strict: false,
    tokens: true,
  });

  for (const token of tokens) {
    if (token.kind !== "option") continue;
    const { rawName, value, inlineValue } = token;
    const option = Object.hasOwn(options, token.name) ? options[token.name] : undefined;
    const flags = Object.keys(options).map((name) => `--${name}`);
    if (!option) throw usage(`Unknown option ${rawName}.`, suggest(rawName, flags));
    if (option.type === "boolean") {
      if (value !== undefined) throw usage(`${rawName} takes no value.`);
      continue;
    }
    if (value === undefined || (!inlineValue && value.startsWith("--"))) throw usage(`${rawName} needs a value.`);
    if (option.choices?.includes(value) === false) {
      throw usage(`${rawName} cannot be "${value}".`, suggest(value, option.choices));
    }
  }

  const args = command.args ?? [];
  const missing = args.slice(positionals.length).find((name) => name.startsWith("<"));
  if (missing && !values.help) throw usage(`${missing} is missing.`);
  if (positionals.length > args.length && !args.at(-1)?.includes("...")) {
    throw usage(`Unexpected argument "${positionals[args.length]}".`);
  }
  return { args: positionals, values: values as OptionValues<typeof options> };
}
