import { paragraphs } from "./markdown.js";

/** A fleet run and an audit share one issue. Each rewrites its own part, and keeps the other's. */
export type DashboardPart = "run" | "audit";

/** Matched only as a whole line, which escaped text from a repo can never be. */
const DIVIDER = "<!-- stagefreight:audit -->";
const AUDIT_SHARE = 0.4;

/** The text with one part replaced, in at most `limit` bytes. */
export function withDashboardPart(
  present: string,
  part: DashboardPart,
  render: (limit: number) => string,
  limit: number,
): string {
  const [run = "", audit] = present.split(new RegExp(`^${DIVIDER}\r?$`, "m")).map((text) => text.trim());
  const room = limit - DIVIDER.length - "\n\n\n\n\n".length;
  const auditRoom = Math.floor(room * AUDIT_SHARE);
  if (part === "run" && audit === undefined) return render(limit);
  if (part === "run") return paragraphs(render(room - auditRoom).trim(), DIVIDER, cutToFit(audit ?? "", auditRoom));
  return paragraphs(cutToFit(run, room - auditRoom), DIVIDER, render(auditRoom).trim());
}

/** A run's part fills the whole issue until the first audit, which may have to cut it. The cut is at a line end. */
function cutToFit(text: string, limit: number): string {
  if (Buffer.byteLength(text) <= limit) return text;
  const start = Buffer.from(text).toString("utf8", 0, limit);
  return start
    .slice(0, Math.max(start.lastIndexOf("\n"), 0))
    .replace(/<details>(?!.*<\/details>).*/s, "")
    .trim();
}
