import { ReconcileError } from "../../core/errors.js";
import { type Entry, entryOf, lazyEntry, type Mode } from "../../core/tree.js";
import { batchedInRequests } from "../batch.js";
import { isTransient, retrying } from "../http/api.js";
import type { RepoAddress } from "./connection.js";
import type { BranchPulls, Survey, SurveyRequest } from "./forge.js";

export interface SurveyQuery extends SurveyRequest {
  address: RepoAddress;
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

/** Builds a survey's pull request fields, calling `read` for each requested branch. */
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
  /** Splits the queries of one tick into requests. */
  split(queries: SurveyQuery[]): SurveyQuery[][];
  /** Sends one request, and returns one result for each query, in order. */
  ask(queries: SurveyQuery[]): Promise<Array<A | ReconcileError>>;
}

/** An oversized batch and an outage fail in the same way, so the halving needs a limit. */
const MAX_HALVINGS = 3;

export const fileCount = ({ texts, ids }: Pick<SurveyRequest, "texts" | "ids">) => texts.length + ids.length;

/** Drops the files from a query. A caller that needs one then fetches the repo. */
export const withoutFiles = (query: SurveyQuery): SurveyQuery => ({ ...query, texts: [], ids: [] });

/**
 * Batches the queries of one tick. An error fails only the queries of its request. A request that keeps timing out
 * shrinks: 50 repos, then 25, 13 and 7, then those 7 without their files.
 */
export function surveyInBatches<A>({ split, ask }: Batching<A>): (query: SurveyQuery) => Promise<A> {
  const halving = async (queries: SurveyQuery[], left: number): Promise<Array<A | ReconcileError>> => {
    const canHalve = left > 0 && queries.length > 1;
    const canShrink = canHalve || queries.some(fileCount);
    try {
      return await (canShrink ? ask(queries) : retrying(() => ask(queries)));
    } catch (error) {
      if (!(error instanceof ReconcileError)) throw error;
      if (!(canShrink && isTransient(error))) return queries.map(() => error);
      if (!canHalve) return halving(queries.map(withoutFiles), 0);
      const halves = chunks(queries, Math.ceil(queries.length / 2));
      return (await Promise.all(halves.map((half) => halving(half, left - 1)))).flat();
    }
  };
  const answerTo = batchedInRequests(split, (batch) => halving(batch, MAX_HALVINGS));
  return async (query) => {
    const answer = await answerTo(query);
    if (answer instanceof ReconcileError) throw answer;
    return answer as A;
  };
}

/** Fills one batch after another, in order, for as long as `fits` holds. */
export function fillBatches(queries: SurveyQuery[], fits: (batch: SurveyQuery[]) => boolean): SurveyQuery[][] {
  const batches: SurveyQuery[][] = [];
  for (const query of queries) {
    const last = batches.at(-1);
    if (last && fits([...last, query])) last.push(query);
    else batches.push([query]);
  }
  return batches;
}

export function chunks<T>(items: readonly T[], size: number): T[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));
}
