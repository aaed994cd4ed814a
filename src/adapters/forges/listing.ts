import type { Visibility } from "../../core/fleet/catalog/discover.js";
import type { StorePool } from "../git/store.js";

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
