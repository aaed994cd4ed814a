import type { Job } from "../../operations/context.js";
import type { Finding } from "../../report/findings.js";
import type { Trigger } from "../job/trigger.js";

/** What a finished task leaves behind. No secret is in it. */
export interface TaskOutput {
  /** JSON text. */
  report: string;
  /** Markdown of at most `summaryBytes`. */
  summary: string;
  /** A page to leave beside the report. Its path is the output `html`. */
  html?: string;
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
  finish(outcome: TaskOutput): Promise<void>;
}
