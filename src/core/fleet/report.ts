import type { Problem } from "../errors.js";
import type { FileChange } from "../update/plan.js";

export type Status =
  | "in-sync"
  | "would-update"
  | "opened"
  | "pending"
  | "updated"
  | "conflict"
  | "declined"
  | "skipped"
  | "deferred"
  | "failed";

export interface SatelliteReport {
  id: string;
  stack: string;
  at: string;
  status: Status;
  branch: string | null;
  url: string | null;
  error: string | null;
  files: FileChange[];
  /** The parts of `error`, with their files and lines. */
  problems?: readonly Problem[];
}

export interface FleetReport {
  /** Nothing was written, on request or because the policy tree is not fit to write from. */
  dryRun: boolean;
  satellites: SatelliteReport[];
}
