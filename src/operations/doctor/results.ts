import type { DoctorCheck, DoctorReport, DoctorSection } from "../../core/doctor/report.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { redact } from "../../core/redact.js";

export const passed = (check: string, message: string): DoctorCheck => ({ status: "ok", check, message });

export function failed(check: string, { problems }: ReconcileError): DoctorCheck[] {
  return problems.map((problem) => ({ status: "failed", check, ...problem }));
}

/** Downgrades a failed check of something that a run does not need. */
export function atMostWarning(each: DoctorCheck): DoctorCheck {
  return each.status === "failed" ? { ...each, status: "warning" } : each;
}

export type Heading = Omit<DoctorSection, "checks">;

export const SETUP: Heading = { kind: "setup" };

/** Collects checks under their headings, each once, and with no secret: a server may quote the one that it refuses. */
export class DoctorResults {
  readonly #sections = new Map<string, { heading: Heading; checks: Map<string, DoctorCheck> }>();
  satellites = { checked: 0, total: 0 };
  #isBadInput = false;

  constructor(private readonly secrets: ReadonlySet<string>) {}

  add(heading: Heading, checks: readonly DoctorCheck[]): void {
    const section = remember(this.#sections, `${heading.kind} ${heading.id}`, () => ({ heading, checks: new Map() }));
    for (const each of checks) {
      const check = { ...each, message: redact(each.message, this.secrets) };
      const key = JSON.stringify([check.at, check.file, check.line, check.message]);
      if (!section.checks.has(key) || check.status === "failed") section.checks.set(key, check);
    }
  }

  has({ kind, id }: Heading): boolean {
    return this.#sections.has(`${kind} ${id}`);
  }

  /**
   * Runs `step`. An expected failure is recorded as a failed check and gives `undefined`, so that other checks still
   * run.
   */
  async attempt<T>(check: string, step: () => Promise<T>): Promise<T | undefined> {
    const result = await attemptAsync(step());
    if (!(result instanceof ReconcileError)) return result;
    if (result.code === "usage") throw result;
    this.#isBadInput ||= result.isBadInput;
    this.add(SETUP, failed(check, result));
    return undefined;
  }

  get report(): DoctorReport {
    const sections = [...this.#sections.values()].map(({ heading, checks }) => ({
      ...heading,
      checks: [...checks.values()],
    }));
    const ok = sections.every(({ checks }) => checks.every(({ status }) => status !== "failed"));
    return { ok, isBadInput: this.#isBadInput, satellites: this.satellites, sections };
  }
}
