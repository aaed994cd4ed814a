import { type SourceRepo } from "./versions.js";
/** Repos that one template can serve. */
export interface Family {
    name: string;
    repos: SourceRepo[];
}
export declare const comparedPaths: (repos: readonly SourceRepo[]) => string[];
/** Groups repos by the files that they have alike. The `strays` are like no other. */
export declare function findFamilies(repos: readonly SourceRepo[]): {
    families: Family[];
    strays: SourceRepo[];
};
