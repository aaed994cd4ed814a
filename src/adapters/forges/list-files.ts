import { groupBy } from "../../core/collections.js";
import { batchedInRequests } from "../batch.js";
import { isTransient } from "../http/api.js";
import type { RepoAddress } from "./connection.js";
import type { FileListings, FilesRequest } from "./forge.js";
import { chunks } from "./survey.js";

export interface FilesQuery extends FilesRequest {
  address: RepoAddress;
}

const REPOS_PER_QUERY = 50;

/**
 * Identical queries in one tick share a request. If that times out, the repos get no listing and are fetched instead.
 */
export function listingInBatches(
  maxDirectories: (query: FilesRequest) => number,
  ask: (queries: FilesQuery[]) => Promise<FileListings[]>,
) {
  const split = (queries: FilesQuery[]) => {
    const groups = groupBy(queries, ({ base, directories, isWhole }) => JSON.stringify([base, directories, isWhole]));
    return [...groups.values()].flatMap((group) => chunks(group, REPOS_PER_QUERY));
  };
  const answerTo = batchedInRequests(split, (batch) =>
    ask(batch).catch((error: unknown) => (isTransient(error) ? [] : Promise.reject(error))),
  );
  const list = async (query: FilesQuery) => [...((await answerTo(query)) ?? [])];
  return async (query: FilesQuery): Promise<FileListings> => {
    const parts = chunks(query.directories, maxDirectories(query)).map((directories) =>
      list({ ...query, directories }),
    );
    return new Map((await Promise.all(parts)).flat());
  };
}
