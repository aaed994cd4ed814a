import type { SourceRepo } from "./copies.js";
export type ValuesByRepo = ReadonlyMap<SourceRepo, string>;
export interface Variable {
    /** What it would be called if no other had that name. */
    meaning: string;
    values: Map<SourceRepo, string>;
}
/** The variables of one stack. */
export declare class Variables {
    #private;
    private readonly reserved;
    readonly byName: Map<string, Variable>;
    /** `reserved` names mean something else already. */
    constructor(reserved: readonly string[]);
    /** The name of the variable for these values: one that has them already, or a new one. */
    use(meaning: string, path: string, values: ValuesByRepo): string;
}
/** A value that each repo has for itself, such as a port, gets no default: a new repo must give its own. */
export declare function defaultOf({ values }: Variable, isNeeded: boolean): string | undefined;
