import { groupBy } from "../../core/collections.js";
import { batchedInRequests } from "../batch.js";
import { isTransient } from "../http/api.js";
import type { Address } from "./connection.js";
import type { FileListings, FilesRequest } from "./forge.js";
import { chunks } from "./survey.js";

export interface FilesQuery extends FilesRequest {
  address: Address;
}

const REPOS_PER_QUERY = 50;

/**
 * Identical queries in one tick share a request. If that times out, the repos get no listing and are fetched instead.
 */
export function listingInBatches(
  mostDirectories: (question: FilesRequest) => number,
  ask: (questions: FilesQuery[]) => Promise<FileListings[]>,
) {
  const split = (questions: FilesQuery[]) => {
    const groups = groupBy(questions, ({ base, directories, isWhole }) => JSON.stringify([base, directories, isWhole]));
    return [...groups.values()].flatMap((group) => chunks(group, REPOS_PER_QUERY));
  };
  const answerTo = batchedInRequests(split, (batch) =>
    ask(batch).catch((error: unknown) => (isTransient(error) ? [] : Promise.reject(error))),
  );
  const list = async (question: FilesQuery) => [...((await answerTo(question)) ?? [])];
  return async (question: FilesQuery): Promise<FileListings> => {
    const parts = chunks(question.directories, mostDirectories(question)).map((directories) =>
      list({ ...question, directories }),
    );
    return new Map((await Promise.all(parts)).flat());
  };
}
