import type { DiffReport } from "../../operations/directory/diff.js";
import { type Line, type Style, styled } from "../text.js";
import type { View } from "../view.js";

const STYLES: Record<string, Style> = { "+": "green", "-": "red", "@": "cyan" };

/** A patch, or its hunks alone, in colour. */
export function patchLines(patch: string, indent = ""): Line[] {
  let inHeader = false;
  return patch
    .split(/\r?\n/)
    .slice(0, -1)
    .map((line) => {
      inHeader = line.startsWith("diff ") || (inHeader && !line.startsWith("@@"));
      const style = inHeader ? "bold" : STYLES[line.charAt(0)];
      return [indent, style ? styled(style, line) : line];
    });
}

/** A terminal gets colour, with the files' control codes escaped. A pipe gets the exact patch. */
export function diffView(report: DiffReport, isTerminal: boolean): View {
  const patch = report.files.map((file) => file.patch).join("");
  return { json: report, text: () => (isTerminal ? patchLines(patch) : patch) };
}
