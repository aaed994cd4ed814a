import type { Job } from "../../operations/context.js";
import type { Finding } from "../../report/findings.js";
import type { Trigger } from "../job/trigger.js";

/** The results of a task, with secrets redacted. */
export interface TaskOutput {
  /** JSON text. */
  report: string;
  /** Markdown of at most `summaryBytes`. */
  summary: string;
  /** A page to leave beside the report. Its path is the output `html`. */
  html?: string;
  outputs: Record<string, string>;
}

/** What `runTask` needs from a CI platform. */
export interface Runner {
  job: Job;
  trigger: Trigger;
  /** The directory that the paths in annotations are relative to. */
  workspace: string;
  summaryBytes: number;
  /** Trimmed, and empty if not given. */
  input(name: string): string;
  /** `text` is untrusted, and must not be run as a workflow command. */
  log(text: string): void;
  mask(secret: string): void;
  /** True if this also put the finding in the log. */
  annotate(finding: Finding): boolean;
  finish(outcome: TaskOutput): Promise<void>;
}
