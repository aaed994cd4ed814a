import { ReconcileError } from "../../core/errors.js";
import { type Entry, entryOf, lazyEntry, type Mode } from "../../core/tree.js";
import { batchedInRequests } from "../batch.js";
import { isTransient, retrying } from "../http/api.js";
import type { Address } from "./connection.js";
import type { BranchPulls, Survey, SurveyRequest } from "./forge.js";

export interface SurveyQuery extends SurveyRequest {
  address: Address;
}

interface ReportedBlob {
  id: string;
  mode: Mode;
  content(): Buffer | string | null | undefined;
}

/**
 * A survey's `files`. `lookUp` gets each of the request's `ids` and then its `texts`. It returns `null` for a file that
 * does not exist, and `undefined` if the forge did not say.
 */
export function surveyedFiles(
  { ids, texts }: SurveyRequest,
  lookUp: (path: string, index: number) => ReportedBlob | null | undefined,
): Survey["files"] {
  const files = new Map<string, Entry | undefined>();
  for (const [index, path] of [...ids, ...texts].entries()) {
    const blob = lookUp(path, index);
    if (blob === null) files.set(path, undefined);
    if (!blob) continue;
    const unread = () => {
      throw new Error(`The survey did not read the blob ${blob.id}.`);
    };
    const entry = texts.includes(path)
      ? entryOf(blob.content() ?? "", blob.mode)
      : lazyEntry(blob.id, blob.mode, unread);
    // The ids differ if the forge truncated or re-encoded the text, or followed a symlink.
    if (entry.id === blob.id) files.set(path, entry);
  }
  return files;
}

/** How many merged pull requests of a branch are read. Only a revert of one of these is recognised. */
export const RECENT_MERGES = 5;

export const requestedBranches = ({ branch, others = [] }: SurveyRequest) => [branch, ...others];

/** A survey's pull requests, given those of each branch. */
export function pullsByBranch(request: SurveyRequest, read: (branch: string, index: number) => BranchPulls) {
  const pullsOf = (branch: string, index: number): BranchPulls => {
    const { closed, merged = [], ...rest } = read(branch, index);
    const last = Math.max(0, ...merged.map(({ number }) => number));
    return { ...rest, closed: closed.filter(({ number }) => number > last), merged: merged.slice(0, RECENT_MERGES) };
  };
  const others = new Map(request.others?.map((branch, index) => [branch, pullsOf(branch, index + 1)]));
  return { ...pullsOf(request.branch, 0), others };
}

interface Batching<A> {
  /** Cuts the questions of one tick into requests. */
  split(questions: SurveyQuery[]): SurveyQuery[][];
  /** Makes one request, and gives one answer for each question, in order. */
  ask(questions: SurveyQuery[]): Promise<Array<A | ReconcileError>>;
}

/** A batch that is too much for the server fails as an outage does, so halving has to stop somewhere. */
const MOST_HALVINGS = 3;

export const fileCount = ({ texts, ids }: Pick<SurveyRequest, "texts" | "ids">) => texts.length + ids.length;

/** The answer to this tells of no file, so whoever needs one fetches the repo. */
export const withoutFiles = (question: SurveyQuery): SurveyQuery => ({ ...question, texts: [], ids: [] });

/**
 * Asks the questions of one tick in few requests. A batch that times out is halved, and in the end asked without its
 * files. Each question fails alone.
 */
export function inBatches<A>({ split, ask }: Batching<A>): (question: SurveyQuery) => Promise<A> {
  const halving = async (questions: SurveyQuery[], left: number): Promise<Array<A | ReconcileError>> => {
    const canHalve = left > 0 && questions.length > 1;
    const canShrink = canHalve || questions.some(fileCount);
    try {
      return await (canShrink ? ask(questions) : retrying(() => ask(questions)));
    } catch (error) {
      if (!(error instanceof ReconcileError)) throw error;
      if (!(canShrink && isTransient(error))) return questions.map(() => error);
      if (!canHalve) return halving(questions.map(withoutFiles), 0);
      const halves = chunks(questions, Math.ceil(questions.length / 2));
      return (await Promise.all(halves.map((half) => halving(half, left - 1)))).flat();
    }
  };
  const answerTo = batchedInRequests(split, (batch) => halving(batch, MOST_HALVINGS));
  return async (question) => {
    const answer = await answerTo(question);
    if (answer instanceof ReconcileError) throw answer;
    return answer as A;
  };
}

/** Fills one batch after another, in order, for as long as `fits` holds. */
export function fillBatches(questions: SurveyQuery[], fits: (batch: SurveyQuery[]) => boolean): SurveyQuery[][] {
  const batches: SurveyQuery[][] = [];
  for (const question of questions) {
    const last = batches.at(-1);
    if (last && fits([...last, question])) last.push(question);
    else batches.push([question]);
  }
  return batches;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
