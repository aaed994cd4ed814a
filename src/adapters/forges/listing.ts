import * as v from "valibot";
import type { Visibility } from "../../core/fleet/catalog/discover.js";
import type { StorePool } from "../git/store.js";
import { HttpError, retrying } from "../http/api.js";

export interface RepoTraits {
  visibility: Visibility;
  topics: readonly string[];
}

/** The files to look for on each repo's default branch. */
export interface FileRequest {
  paths: readonly string[];
  /** One whose text is read too. */
  text: string;
}

export interface FoundFiles {
  paths: readonly string[];
  text: string | undefined;
}

export interface ListedRepo extends RepoTraits {
  location: string;
  /** It is archived, a fork or a mirror, or has no code that the token can read. */
  isInactive: boolean;
  /** Costs a request, or a read of a repo on this machine, where the listing could not bring the answer along. */
  files(stores: StorePool): Promise<FoundFiles>;
}

export interface Lister {
  /** The repos of a group and its subgroups, as far as the token sees them. Nothing if it sees no such group. */
  list(group: string, request: FileRequest): Promise<ListedRepo[] | undefined>;
  /** Nothing if the token sees no such repo. */
  describe(location: string): Promise<RepoTraits | undefined>;
}

export const PageInfo = v.object({ hasNextPage: v.boolean(), endCursor: v.nullable(v.string()) });

interface Page<T> {
  nodes: T[];
  pageInfo: v.InferOutput<typeof PageInfo>;
}

/** The most that GitHub and GitLab allow, and the least that is worth trying. */
const PAGE_SIZES = { most: 100, least: 25 };

/** Every node of a GraphQL connection, unless there is none. Pages shrink when the server gives up on one. */
export async function allNodes<T>(
  ask: (page: { first: number; after: string | null }) => Promise<Page<T> | undefined>,
): Promise<T[] | undefined> {
  const nodes: T[] = [];
  const next = { first: PAGE_SIZES.most, after: null as string | null };
  const shrink = (error: unknown): never => {
    if (error instanceof HttpError && error.isTransient) next.first = Math.max(PAGE_SIZES.least, next.first / 2);
    throw error;
  };
  for (;;) {
    const page = await retrying(() => ask(next).catch(shrink));
    if (!page) return undefined;
    nodes.push(...page.nodes);
    if (!page.pageInfo.hasNextPage) return nodes;
    next.after = page.pageInfo.endCursor;
  }
}
