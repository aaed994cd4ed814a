import type { Visibility } from "../../core/fleet/catalog/discover.js";
import type { StorePool } from "../git/store.js";

export interface RepoTraits {
  visibility: Visibility;
  topics: readonly string[];
}

/** The files to look for on each repo's default branch. */
export interface FileRequest {
  paths: readonly string[];
  /** The path of a file whose content is read too. */
  text: string;
}

export interface FoundFiles {
  paths: readonly string[];
  text: string | undefined;
}

export interface ListedRepo extends RepoTraits {
  location: string;
  /** The repo is archived, a fork or a mirror, or has no code that the token can read. */
  isInactive: boolean;
  /** Free if the listing included the files. Otherwise it costs a request, or a read of a local repo. */
  files(stores: StorePool): Promise<FoundFiles>;
}

export interface Lister {
  /** The repos of a group and its subgroups that the token can see. `undefined` if it cannot see the group. */
  list(group: string, request: FileRequest): Promise<ListedRepo[] | undefined>;
  /** `undefined` if the token cannot see the repo. */
  describe(location: string): Promise<RepoTraits | undefined>;
}
