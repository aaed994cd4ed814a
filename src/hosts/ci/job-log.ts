import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { portablePath } from "../../adapters/disk/paths.js";
import { describeProblem, type Problem } from "../../core/errors.js";
import { redact } from "../../core/redact.js";
import type { Finding } from "../../report/findings.js";
import { type Line, problemLines, renderLines } from "../../report/text.js";
import type { Runner } from "./runner.js";

const PROGRESS_INTERVAL_MS = 15_000;

/** A task's log lines, warnings and annotations all pass through here, and have secrets redacted. */
export class JobLog {
  readonly warnings: Problem[] = [];
  readonly #secrets = new Set<string>();
  #lastProgress = Date.now();

  constructor(private readonly runner: Runner) {}

  readonly mask = (secret: string): void => {
    if (this.#secrets.has(secret)) return;
    this.#secrets.add(secret);
    this.runner.mask(secret);
  };

  redact(text: string): string {
    return redact(text, this.#secrets);
  }

  log(lines: readonly Line[]): void {
    if (lines.length > 0) this.runner.log(this.redact(renderLines(lines, false)));
  }

  readonly progress = (done: number, total: number, what: string): void => {
    if (Date.now() - this.#lastProgress < PROGRESS_INTERVAL_MS) return;
    this.#lastProgress = Date.now();
    this.log([`${done}/${total} ${what}`]);
  };

  readonly warn = (problem: Problem): void => {
    if (this.warnings.some((each) => describeProblem(each) === describeProblem(problem))) return;
    this.warnings.push(problem);
    this.report("warning", problem);
  };

  /** Annotates a problem, and logs it unless the annotation already appears in the log. */
  report(level: Finding["level"], problem: Problem): void {
    if (!this.annotate(level, problem)) this.log(problemLines(level, problem));
  }

  annotate(level: Finding["level"], problem: Problem): boolean {
    const file = problem.file && this.#inWorkspace(problem.file);
    const message = this.redact(describeProblem(file ? { ...problem, file: undefined } : problem));
    return this.runner.annotate({ level, message, ...(file && { file, line: problem.line }) });
  }

  /** The file's path in the workspace. A problem's path is relative to the `path` input, or belongs to another repo. */
  #inWorkspace(file: string): string | undefined {
    const absolute = resolve(this.runner.input("path"), file);
    const path = portablePath(this.runner.workspace, absolute);
    if (path.startsWith("../") || isAbsolute(path)) return undefined;
    return existsSync(absolute) ? path : undefined;
  }
}
