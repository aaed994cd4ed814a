import type { FoundPullRequest, SearchedState } from "./forge.js";

/** The first matching item. Later pages are not requested. */
export async function find<T>(items: AsyncIterable<T>, fits: (item: T) => boolean): Promise<T | undefined> {
  for await (const item of items) if (fits(item)) return item;
  return undefined;
}

export async function* mapItems<T, U>(items: AsyncIterable<T>, convert: (item: T) => U): AsyncGenerator<U> {
  for await (const item of items) yield convert(item);
}

/** GitHub's search stops at this many results. The other forges' merged pull requests get the same cap. */
const MAX_MERGED = 1000;

export async function searchResults<T>(
  state: SearchedState,
  items: AsyncIterable<T>,
  convert: (item: T) => FoundPullRequest,
): Promise<FoundPullRequest[]> {
  const found: FoundPullRequest[] = [];
  for await (const item of items) {
    found.push(convert(item));
    if (state === "merged" && found.length === MAX_MERGED) break;
  }
  return found;
}
