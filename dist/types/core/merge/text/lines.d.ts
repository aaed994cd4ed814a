import { type Hunk } from "./diff.js";
export interface Sides<T> {
    base: T;
    repo: T;
    template: T;
}
export type Side = keyof Sides<unknown>;
export declare const SIDES: Sides<Side>;
/** A merged text: settled stretches, and stretches where the sides disagree. */
export type Region = string | Sides<string>;
export type Change = Hunk & {
    side: "repo" | "template";
};
export declare function mapSides<T, R>({ base, repo, template }: Sides<T>, map: (value: T) => R): Sides<R>;
/** The template's version of something that the repo left alone, and otherwise the repo's. */
export declare function changed<T>(base: T | undefined, repo: T, template: T): T;
/** Whether a change that starts right where another ends must be decided with it. */
type Binds = (earlier: Change, later: Change) => boolean;
/** Two sides that add lines in one place leave their order open. Other neighbours have only one way to combine. */
export declare const bothGrow: Binds;
/** Both sides' changes to the base, in order and the template's first, grouped where they overlap, or touch and bind. */
export declare function changeGroups(sides: Sides<readonly string[]>, binds?: Binds): {
    from: number;
    to: number;
    changes: Change[];
}[];
/** The base cut into stretches that no side changed, and the three versions of each that one did. */
export declare function compareLines(sides: Sides<string>, binds?: Binds): Region[];
/** A merge as git makes it: changes that overlap or touch are a conflict, unless they are the same. */
export declare function mergeLines(sides: Sides<string>): Region[];
export declare function resolveLines(compared: readonly Region[]): Region[];
/** With no base to say who changed what, every difference is a conflict. */
export declare function differencesAsConflicts(repo: string, template: string): Region[];
export declare function isClean(regions: readonly Region[]): boolean;
/** The text with every conflict settled for one side. */
export declare function takeSide(regions: readonly Region[], side: Side): string;
export {};
