/** The first item that fits. No later page is asked for. */
export async function find<T>(items: AsyncIterable<T>, fits: (item: T) => boolean): Promise<T | undefined> {
  for await (const item of items) if (fits(item)) return item;
  return undefined;
}

export async function* mapItems<T, U>(items: AsyncIterable<T>, convert: (item: T) => U): AsyncGenerator<U> {
  for await (const item of items) yield convert(item);
}

/** GitHub's search ends there, and the other forges are held to the same for what is merged. */
export const MOST_FOUND = 1000;
