import { sha256 } from "../core/tree.js";
import { visible } from "./text.js";

/** A problem as a CI annotation. */
export interface Finding {
  level: "error" | "warning";
  /** Includes the position when `file` is absent. */
  message: string;
  /** Relative to the job's workspace, with `/` separators. */
  file?: string;
  line?: number;
}

/** GitLab's Code Quality report. It wants a file for every entry, so findings without one go to `fallback`. */
export function codeQuality(findings: readonly Finding[], fallback: string): unknown[] {
  return findings.map(({ level, message, file = fallback, line = 1 }) => ({
    description: visible(message),
    check_name: "stagefreight",
    // The line is left out, so that a finding which only moved is not shown as fixed and new.
    fingerprint: sha256(`${file}\0${message}`),
    severity: level === "error" ? "major" : "minor",
    location: { path: file, lines: { begin: line } },
  }));
}
