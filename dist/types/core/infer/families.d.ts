import { type SourceRepo } from "./copies.js";
/** Repos that one template can serve. */
export interface RepoFamily {
    name: string;
    repos: SourceRepo[];
}
export declare const comparedPaths: (repos: readonly SourceRepo[]) => string[];
/** Groups repos by the files that they have alike. The `strays` are like no other. */
export declare function findFamilies(repos: readonly SourceRepo[]): {
    families: RepoFamily[];
    strays: SourceRepo[];
};
