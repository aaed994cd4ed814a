import { inspect } from "node:util";
import { createContext } from "../../operations/context.js";
import { problemLines } from "../../report/text.js";
import { detectJob } from "../ci/detect.js";
import { describeFailure } from "../failure.js";
import { commandHelp, overview } from "./help.js";
import { findCommand, parseCommandLine } from "./parse.js";
import { print, terminalContext } from "./terminal.js";

async function run(argv: readonly string[], version: string): Promise<number> {
  const [first] = argv;
  if (first === "help" && argv.length > 1) return run([...argv.slice(1), "--help"], version);
  if (first === undefined || ["help", "--help", "-h", "--version"].includes(first)) {
    print(process.stdout, first === "--version" ? [version] : overview());
    return 0;
  }
  const command = findCommand(argv);
  const { args, values } = parseCommandLine(command, argv);
  if (values.help) {
    print(process.stdout, commandHelp(command));
    return 0;
  }
  const view = await command.run(args, values, createContext({ ...terminalContext(), job: detectJob(process.env) }));
  print(process.stdout, values.json ? `${JSON.stringify(view.json, null, 2)}\n` : view.text());
  return view.isBadInput ? 2 : view.needsPerson ? 1 : 0;
}

export async function main(version: string): Promise<void> {
  const argv = process.argv.slice(2);
  // A reader such as `head` may stop listening.
  process.stdout.on("error", () => {});
  try {
    process.exitCode = await run(argv, version);
  } catch (error) {
    const { problems, exitCode } = describeFailure(error);
    print(
      process.stderr,
      problems.flatMap((problem) => problemLines("error", problem)),
    );
    if (argv.includes("--verbose")) print(process.stderr, inspect(error).split("\n"));
    if (argv.includes("--json")) print(process.stdout, `${JSON.stringify({ problems }, null, 2)}\n`);
    process.exitCode = exitCode;
  }
}
