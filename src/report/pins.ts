import { PIN_FILE } from "../core/paths.js";
import { type Drift, type PinChange, shortRevision } from "../core/pins/lock.js";
import { code, didNotFit, fit, tableSection } from "./markdown.js";
import { count } from "./text.js";

export type PinStatus = Drift["status"] | PinChange["change"];

export interface PinRow {
  status: PinStatus;
  ref: string;
  from?: string;
  to?: string;
  reason?: string;
}

export const changeRow = ({ change, ...rest }: PinChange): PinRow => ({ status: change, ...rest });

export function revisions({ from, to }: PinRow): string {
  return [...new Set([from, to])].flatMap((revision) => (revision ? shortRevision(revision) : [])).join(" → ");
}

export function pinsPage(lead: string, rows: readonly PinRow[], end: string | undefined, limit: number): string {
  const cells = rows.map((row) => [code(row.ref), row.status, code(`${revisions(row)} ${row.reason ?? ""}`.trim())]);
  return fit(limit, lead, tableSection(["Ref", "Status", "Revision"], cells, didNotFit("pin")), end);
}

export function bumpBody(changes: readonly PinChange[], conflicts: readonly string[], limit: number): string {
  const lead = `This brings ${count(changes.length, "pin")} in ${code(PIN_FILE)} up to date with upstream.`;
  const end = "Commits that you add here are kept. Close this to decline it until upstream moves again.";
  const stuck = `The base branch changed ${conflicts.map(code).join(", ")} too, so merge it into this branch first.`;
  return pinsPage(conflicts.length > 0 ? `${lead}\n\n${stuck}` : lead, changes.map(changeRow), end, limit);
}
