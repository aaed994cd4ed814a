import { type SourceRepo } from "./copies.js";
/** Repos that one template can serve. */
export interface RepoFamily {
    name: string;
    repos: SourceRepo[];
}
export declare const comparedPaths: (repos: readonly SourceRepo[]) => string[];
/**
 * Groups repos by the files that they have alike. A repo's features are the variants of files that it shares with
 * others. Repos of one ecosystem are clustered by those, and each that is left joins the nearest cluster or is a stray:
 *
 *   api, web     package.json, .eslintrc.yml   ->  family "node"
 *   cli, agent   go.mod, Makefile              ->  family "go"
 *   site         mkdocs.yml                    ->  stray
 */
export declare function findFamilies(repos: readonly SourceRepo[]): {
    families: RepoFamily[];
    strays: SourceRepo[];
};
