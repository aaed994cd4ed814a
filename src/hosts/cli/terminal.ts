import type { Context } from "../../operations/context.js";
import { type Line, problemLines, renderLines, visible } from "../../report/text.js";

const CLEAR_LINE = "\r\u001b[K";
let progressShown = false;

export function print(stream: NodeJS.WriteStream, content: readonly Line[] | string): void {
  if (progressShown) process.stderr.write(CLEAR_LINE);
  progressShown = false;
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const colour = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : stream.isTTY === true && TERM !== "dumb");
  stream.write(typeof content === "string" ? content : renderLines(content, colour));
}

/** How an operation speaks to the person at the terminal. */
export function terminalContext(): Partial<Context> {
  return {
    warn: (problem) => print(process.stderr, problemLines("warning", problem)),
    ...(process.stdin.isTTY &&
      process.stderr.isTTY && { ask: async (question) => (await import("./prompt.js")).ask(question) }),
    progress(done, total, what) {
      if (!process.stderr.isTTY) return;
      process.stderr.write(CLEAR_LINE + `${done}/${total} ${visible(what)}`.slice(0, process.stderr.columns - 1));
      progressShown = true;
    },
  };
}
