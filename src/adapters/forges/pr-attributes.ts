import { ReconcileError } from "../../core/errors.js";
import type { PullRequest } from "../../core/pull-request/proposal.js";
import { isTransient } from "../http/api.js";
import type { Connection } from "./connection.js";
import type { PullRequestAttributes } from "./forge.js";
import { NotReady, retryUntilReady } from "./not-ready.js";

// Each attribute of a pull request takes its own request, and a run may stop between any two. So the body lists the
// steps that remain, which distinguishes a label that was never added from one that a person removed:
//
//   opened               <!-- stagefreight:unfinished=labels,automerge -->
//   auto-merge timed out <!-- stagefreight:unfinished=automerge -->
//   after the next run   (no note)

const LISTS = { labels: "add the label", reviewers: "ask for a review from", assignees: "assign" };
type List = keyof typeof LISTS;
export type AttributeStep = List | "automerge";

/** Auto-merge is last, since it may merge at once. These names are a stored format. */
const STEPS: readonly AttributeStep[] = ["labels", "reviewers", "assignees", "automerge"];
const NOTE = /\n<!-- stagefreight:unfinished=([a-z,]+) -->/;

export const MERGE_BY_HAND = "Check that it has checks to wait for, or merge it by hand.";

export interface AttributeEndpoints {
  /** Each of these adds to what is there, and throws if it could not add all. */
  add: Record<List, (pullRequest: PullRequest, names: readonly string[]) => Promise<unknown>>;
  /** Throws `NotReady` while the forge is not ready. */
  enableAutoMerge(pullRequest: PullRequest, commit: string | undefined): Promise<void>;
  /** How long to retry `enableAutoMerge` after `NotReady`. */
  autoMergeTimeoutMs: number;
  editText(pullRequest: PullRequest, body: string): Promise<unknown>;
}

export function stepsLeftIn(body: string): AttributeStep[] {
  const listed = NOTE.exec(body)?.[1]?.split(",") ?? [];
  return STEPS.filter((step) => listed.includes(step));
}

export function withStepsLeft(body: string, steps: readonly AttributeStep[]): string {
  return body.replace(NOTE, "") + (steps.length > 0 ? `\n<!-- stagefreight:unfinished=${steps.join(",")} -->` : "");
}

export const MAX_NOTE_BYTES = withStepsLeft("", STEPS).length;

export function stepsOf(desired: PullRequestAttributes): AttributeStep[] {
  return STEPS.filter((step) => (step === "automerge" ? desired.automerge : desired[step]?.length));
}

function isRetryable(error: ReconcileError): boolean {
  return error instanceof NotReady || isTransient(error) || error.code === "unreachable" || error.code === "throttled";
}

export class AttributeWriter {
  constructor(
    private readonly forge: AttributeEndpoints,
    private readonly warn: Connection["warn"],
  ) {}

  /**
   * Runs the steps that the body lists, and removes them from it. One that may work later stays, unless `isLastTry`.
   */
  async finish(pullRequest: PullRequest, desired: PullRequestAttributes, isLastTry = false): Promise<PullRequest> {
    const listed = stepsLeftIn(pullRequest.body);
    const left: AttributeStep[] = [];
    for (const step of stepsOf(desired).filter((each) => listed.includes(each))) {
      const isSettled = await (step === "automerge"
        ? this.#merge(pullRequest, desired.commit)
        : this.add(step, pullRequest, desired[step]));
      if (!isSettled && !isLastTry) left.push(step);
    }
    if (left.length === listed.length) return pullRequest;
    const body = withStepsLeft(pullRequest.body, left);
    try {
      await this.forge.editText(pullRequest, body);
      return { ...pullRequest, body };
    } catch (error) {
      this.#warnOf(`mark ${pullRequest.url} as complete`, error);
      return pullRequest;
    }
  }

  /** Returns false if a retry may work. Forges reject a whole list for one bad name, so each is then tried alone. */
  async add(list: List, pullRequest: PullRequest, names: readonly string[] = []): Promise<boolean> {
    try {
      if (names.length > 0) await this.forge.add[list](pullRequest, names);
      return true;
    } catch (error) {
      const isRefusal = error instanceof ReconcileError && ["forge", "not-found", "denied"].includes(error.code);
      if (!isRefusal || names.length === 1) {
        return !isRetryable(this.#warnOf(`${LISTS[list]} ${names.join(", ")} on ${pullRequest.url}`, error));
      }
      const settled: boolean[] = [];
      for (const name of names) settled.push(await this.add(list, pullRequest, [name]));
      return settled.every(Boolean);
    }
  }

  async #merge(pullRequest: PullRequest, commit: string | undefined): Promise<boolean> {
    try {
      await retryUntilReady(this.forge.autoMergeTimeoutMs, () => this.forge.enableAutoMerge(pullRequest, commit));
      return true;
    } catch (error) {
      return !isRetryable(this.#warnOf(`set ${pullRequest.url} to auto-merge`, error));
    }
  }

  #warnOf(what: string, error: unknown): ReconcileError {
    if (!(error instanceof ReconcileError)) throw error;
    this.warn({ message: `Could not ${what}: ${error.problems[0]?.message}`, hint: error.problems[0]?.hint });
    return error;
  }
}
