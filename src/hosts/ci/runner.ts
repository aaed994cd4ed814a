import type { Job } from "../../operations/context.js";
import type { Finding } from "../../report/findings.js";

/** Why the job runs. `other` is any event that says nothing of the policy, such as a merge queue or a comment. */
export type Trigger = "pull-request" | "push" | "schedule" | "manual" | "other";

/** What a finished task leaves behind. No secret is in it. */
export interface Outcome {
  /** JSON text. */
  report: string;
  /** Markdown of at most `summaryBytes`. */
  summary: string;
  outputs: Record<string, string>;
}

/** A CI platform, as the engine sees it. */
export interface Runner {
  job: Job;
  trigger: Trigger;
  /** The directory that annotations name files from. */
  workspace: string;
  summaryBytes: number;
  /** Trimmed, and empty if not given. */
  input(name: string): string;
  /** `text` may be anyone's, and must not act as a command. */
  log(text: string): void;
  mask(secret: string): void;
  /** True if this also put the finding in the log. */
  annotate(finding: Finding): boolean;
  finish(outcome: Outcome): Promise<void>;
}
