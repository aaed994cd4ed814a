import { groupBy } from "../../core/collections.js";
import { batched } from "../batch.js";
import { HttpError } from "../http/api.js";
import type { Address } from "./connection.js";
import type { FileListings, FilesRequest } from "./forge.js";
import { chunks } from "./survey.js";

export interface FilesQuery extends FilesRequest {
  address: Address;
}

const REPOS_PER_QUERY = 50;

/** Repos that are asked the same in one turn share a request. If that times out, they get no listing, and are fetched. */
export function listingInBatches(
  mostDirectories: (question: FilesRequest) => number,
  ask: (questions: FilesQuery[]) => Promise<FileListings[]>,
) {
  const start = batched(async (questions: FilesQuery[]) => {
    const groups = groupBy(questions, ({ base, directories, isWhole }) => JSON.stringify([base, directories, isWhole]));
    const answers = new Map<FilesQuery, FileListings | undefined>();
    const answer = async (batch: FilesQuery[]) => {
      const listings = await ask(batch).catch((error: unknown) => {
        if (error instanceof HttpError && error.isTransient) return [];
        throw error;
      });
      for (const [index, question] of batch.entries()) answers.set(question, listings[index]);
    };
    await Promise.all([...groups.values()].flatMap((group) => chunks(group, REPOS_PER_QUERY)).map(answer));
    return answers;
  });
  const list = async (question: FilesQuery) => [...((await start(question)).get(question) ?? [])];
  return async (question: FilesQuery): Promise<FileListings> => {
    const parts = chunks(question.directories, mostDirectories(question)).map((directories) =>
      list({ ...question, directories }),
    );
    return new Map((await Promise.all(parts)).flat());
  };
}
