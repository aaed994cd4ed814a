import { inspect } from "node:util";
import { createContext } from "../../operations/context.js";
import type { Line } from "../../report/text.js";
import { describeFailure, exitCodeOf } from "../exit-code.js";
import { detectJob } from "../job/detect.js";
import { print, printErrors, printJson, terminalContext, watchOutput } from "../terminal/terminal.js";
import { commandHelp, familyHelp, overview } from "./help.js";
import { familyOf, findCommand, parseCommandLine } from "./parse.js";

const HELP_FLAGS = ["--help", "-h"];

function show(lines: Line[]): number {
  print(process.stdout, lines);
  return 0;
}

async function run(argv: readonly string[], version: string): Promise<number> {
  const [first] = argv;
  if (first === "help" && argv.length > 1) return run([...argv.slice(1), "--help"], version);
  if (first === undefined || ["help", ...HELP_FLAGS].includes(first)) return show(overview());
  if (first === "--version" || first === "-v") return show([version]);
  if (familyOf(first).length > 0 && argv.slice(1).every((word) => HELP_FLAGS.includes(word))) {
    return show(familyHelp(first));
  }
  const command = findCommand(argv);
  const { args, values } = parseCommandLine(command, argv);
  if (values.help) return show(commandHelp(command));
  const view = await command.run(args, values, createContext({ ...terminalContext(), job: detectJob(process.env) }));
  if (values.json) printJson(view.json);
  else print(process.stdout, view.text());
  return exitCodeOf(view);
}

export async function main(version: string): Promise<void> {
  const argv = process.argv.slice(2);
  watchOutput();
  try {
    process.exitCode = await run(argv, version);
  } catch (error) {
    const { problems, exitCode } = describeFailure(error);
    printErrors(problems);
    if (argv.includes("--verbose")) print(process.stderr, inspect(error).split("\n"));
    if (argv.includes("--json")) printJson({ problems });
    process.exitCode = exitCode;
  }
}
