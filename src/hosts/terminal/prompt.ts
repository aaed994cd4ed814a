import { isCancel, password, select, text, updateSettings } from "@clack/prompts";
import { ReconcileError } from "../../core/errors.js";
import type { Question } from "../../operations/context.js";
import { visible } from "../../report/text.js";
import { patchLines } from "../../report/views/diff.js";
import { print } from "./terminal.js";

// By default Ctrl+D closes the input with no answer, and the run would exit as if it had succeeded.
updateSettings({ aliases: { "\u0004": "cancel" } });

/** Asks on stderr, so that a report on stdout can still be piped. An empty answer takes the default. */
export async function ask({ message, default: fallback, choices, secret, patch }: Question): Promise<string> {
  if (patch) print(process.stderr, ["", ...patchLines(patch)]);
  const common = { message: visible(message), output: process.stderr };
  const shown = fallback && visible(fallback);
  const answer = await (secret
    ? password(common)
    : choices?.length
      ? select({
          ...common,
          initialValue: fallback,
          options: choices.map((value) => ({ value, label: visible(value) })),
        })
      : text({ ...common, placeholder: shown, defaultValue: shown }));
  if (isCancel(answer)) throw new ReconcileError("usage", { message: "Cancelled. Nothing was written." });
  return (answer === shown ? fallback : answer) ?? "";
}
