import type { Problem } from "../core/errors.js";
import { fence, paragraphs } from "./markdown.js";
import { count, type Line, problemLines, renderLines } from "./text.js";
import type { View } from "./view.js";

const CUT_NOTE = "The rest is in the job's log.";
/** The largest share of a summary that its warnings may take. */
const WARNING_SHARE = 0.1;

export function viewLines(view: View): Line[] {
  const text = view.text();
  return typeof text === "string" ? text.replace(/\r?\n$/, "").split(/\r?\n/) : text;
}

/** As many of the first lines as fit in `limit` bytes, in a code block under the heading. */
function block(heading: string | undefined, lines: readonly Line[], limit: number): string {
  for (let kept = lines.length; kept > 0; ) {
    const text = fence(renderLines(lines.slice(0, kept), false));
    const markdown = paragraphs(heading, text, kept < lines.length && CUT_NOTE);
    const bytes = Buffer.byteLength(markdown);
    if (bytes <= limit) return markdown;
    kept = Math.floor(kept * 0.95 * (limit / bytes));
  }
  return paragraphs(heading, lines.length > 0 && CUT_NOTE);
}

/** The view of a command that threw, and so has no report. */
export function failureView(problems: readonly Problem[]): View {
  const lines = problemLines("error", problems);
  return {
    json: { problems },
    text: () => lines,
    markdown: (limit) => block(`### StageFreight stopped on ${count(problems.length, "problem")}`, lines, limit),
    needsPerson: true,
  };
}

/** The views and the run's warnings as one page of at most `limit` bytes, for a job summary or a comment. */
export function summaryOf(views: readonly View[], warnings: readonly Problem[], limit: number): string {
  const heading = `#### ${count(warnings.length, "warning")}`;
  const footer = warnings.length > 0 ? [block(heading, problemLines("warning", warnings), limit * WARNING_SHARE)] : [];
  const share = Math.floor((limit - Buffer.byteLength(footer.join(""))) / views.length) - 1;
  const parts = views.map((view) => view.markdown?.(share) ?? block(undefined, viewLines(view), share));
  return [...parts, ...footer].join("\n");
}
