import type { Problem } from "../core/errors.js";
import type { Line } from "./text.js";

/** A report, and each way to show it. Hosts choose among them. */
export interface View {
  /** What `--json` prints and the `report` output holds. */
  json: unknown;
  /** Lines for a person, or exact text (a diff, a config) for a pipe. */
  text(): Line[] | string;
  /** For job summaries and comments, in at most `limit` bytes. Default: the text in a code block. */
  markdown?(limit: number): string;
  /** A page that a job leaves beside its report. */
  html?(): Promise<string>;
  /** For annotations and Code Quality. `text` shows them in its own way. */
  problems?: readonly Problem[];
  /** Something changed, or would change. */
  changed?: boolean;
  /** The URLs of the open pull requests. */
  pullRequests?: readonly string[];
  /** Further step outputs. */
  outputs?: Readonly<Record<string, string>>;
  /** Something needs a person: exit 1. */
  needsPerson?: boolean;
  /** The report lists faults in what the user wrote: exit 2. */
  isBadInput?: boolean;
}
