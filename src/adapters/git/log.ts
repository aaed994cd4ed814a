import type { LogEntry } from "../../core/fleet/policy-history.js";

/** How many commits of a history are read. */
export const LOG_DEPTH = 1000;

/** Lists commits for `parseLog`, whatever the clone's config says. A merge is one commit with all its changes. */
export const LOG = [
  ...["log", "--first-parent", "-m", "--root", "--raw", "--no-renames", "--no-abbrev", "--no-relative", "--no-color"],
  ...["--no-show-signature", "--encoding=UTF-8", "-z", "--format=%H%x00%an%x00%s", `--max-count=${LOG_DEPTH}`],
];

export function parseLog(output: string): LogEntry[] {
  const entries: LogEntry[] = [];
  const fields = output.split("\0").values();
  const next = () => fields.next().value ?? "";
  for (let field = next().trim(); field !== ""; field = next().trim()) {
    // A commit's id, or `:<old mode> <new mode> <old blob> <new blob> <status>` before a path.
    const [, , blob, , status] = field.split(" ");
    const before = status === "A" ? undefined : blob;
    if (blob === undefined) entries.push({ id: field, author: next(), subject: next(), files: [] });
    else entries.at(-1)?.files.push({ path: next(), before, isDeleted: status === "D" });
  }
  return entries;
}
