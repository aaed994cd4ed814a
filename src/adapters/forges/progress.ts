import type { Checks } from "../../core/audit/report.js";
import { batchedInRequests } from "../batch.js";
import type { RepoAddress } from "./connection.js";
import type { Progress } from "./forge.js";
import { chunks } from "./survey.js";

export interface ProgressQuery {
  address: RepoAddress;
  number: number;
}

/** Batches the queries of one tick into requests of at most `size` pull requests. */
export function progressInBatches(size: number, ask: (queries: ProgressQuery[]) => Promise<Progress[]>) {
  const answerTo = batchedInRequests((queries: ProgressQuery[]) => chunks(queries, size), ask);
  return async (query: ProgressQuery): Promise<Progress> => (await answerTo(query)) ?? {};
}

const CHECKS: Record<string, Checks> = {
  success: "passing",
  warning: "passing",
  failure: "failing",
  failed: "failing",
  error: "failing",
  canceled: "failing",
  canceling: "failing",
  skipped: "none",
};

/** Any unlisted state counts as running: each forge has several names for that, and keeps adding more. */
export const checksOf = (state: string | undefined): Checks =>
  state ? (CHECKS[state.toLowerCase()] ?? "running") : "none";

export const utc = (time: string) => new Date(time).toISOString().replace(".000", "");
