import type { Problem } from "../../core/errors.js";
import { redact } from "../../core/redact.js";
import type { Context } from "../../operations/context.js";
import { type Line, problemLines, renderLines, visible, visibleLines } from "../../report/text.js";

const CLEAR_LINE = "\r\u001b[K";
let progressShown = false;

const secrets = new Set<string>();

function write(stream: NodeJS.WriteStream, text: string): void {
  if (progressShown) process.stderr.write(CLEAR_LINE);
  progressShown = false;
  stream.write(redact(text, secrets));
}

/** Escapes what an Actions runner would execute: a leading `::`, and `##[` anywhere. The escapes are valid in JSON. */
function withoutCommands(text: string): string {
  if (!process.env.GITHUB_ACTIONS) return text;
  return text.replace(/^([^\S\n]*):(?=:)/gm, "$1\\u003a").replaceAll("##[", "##\\u005b");
}

/** A string is exact text, such as a patch. A pipe gets it unchanged, and a terminal with control codes escaped. */
export function print(stream: NodeJS.WriteStream, content: readonly Line[] | string): void {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb");
  if (typeof content !== "string") write(stream, withoutCommands(renderLines(content, colour)));
  else write(stream, stream.isTTY ? visibleLines(content) : content);
}

/** `JSON.stringify` leaves some control characters as they are. */
export function printJson(value: unknown, indent = 2): void {
  write(process.stdout, withoutCommands(visibleLines(`${JSON.stringify(value, null, indent)}\n`)));
}

export function printErrors(problems: readonly Problem[]): void {
  print(process.stderr, problemLines("error", problems));
}

/** Fails the run if output is lost, as on a full disk. A closed pipe, as from `head`, is not a failure. */
export function watchOutput(): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE") return;
    printErrors([{ message: `Cannot write the output: ${error.message}.` }]);
    process.once("exit", () => {
      process.exitCode ||= 1;
    });
  });
}

/** Connects an operation's warnings, prompts and progress to the terminal. */
export function terminalContext(): Partial<Context> {
  return {
    mask: (secret) => secrets.add(secret),
    warn: (problem) => print(process.stderr, problemLines("warning", problem)),
    ...(process.stderr.isTTY &&
      process.stdin.isTTY && { ask: async (question) => (await import("./prompt.js")).ask(question) }),
    progress(done, total, what) {
      if (!process.stderr.isTTY) return;
      // A terminal that was given no size has 0 columns.
      const width = process.stderr.columns || 80;
      process.stderr.write(CLEAR_LINE + `${done}/${total} ${visible(what)}`.slice(0, width - 1));
      progressShown = true;
    },
  };
}
