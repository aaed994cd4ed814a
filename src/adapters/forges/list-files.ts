import { remember } from "../../core/memo.js";
import { batched } from "../batch.js";
import { HttpError } from "../http/api.js";
import type { Address } from "./connection.js";
import type { FileListings, FilesRequest } from "./forge.js";

export interface FilesQuestion extends FilesRequest {
  address: Address;
}

const REPOS_PER_QUERY = 50;

/** Repos that are asked the same in one turn share a request. If that times out, they get no listing, and are fetched. */
export function listingInBatches(ask: (questions: FilesQuestion[]) => Promise<FileListings[]>) {
  const start = batched(async (questions: FilesQuestion[]) => {
    const groups = new Map<string, FilesQuestion[][]>();
    for (const question of questions) {
      const batches = remember(groups, JSON.stringify([question.base, question.directories]), () => [[]]);
      if (batches.at(-1)?.length === REPOS_PER_QUERY) batches.push([]);
      batches.at(-1)?.push(question);
    }
    const answers = new Map<FilesQuestion, FileListings | undefined>();
    const answer = async (batch: FilesQuestion[]) => {
      const listings = await ask(batch).catch((error: unknown) => {
        if (error instanceof HttpError && error.isPassing) return [];
        throw error;
      });
      for (const [index, question] of batch.entries()) answers.set(question, listings[index]);
    };
    await Promise.all([...groups.values()].flat().map(answer));
    return answers;
  });
  return async (question: FilesQuestion): Promise<FileListings> => (await start(question)).get(question) ?? new Map();
}
