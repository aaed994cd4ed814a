import type { SourceRepo } from "./copies.js";
import { type Setting } from "./settings.js";
export type ValuesByRepo = ReadonlyMap<SourceRepo, string>;
export interface Variable {
    /** Its preferred name, before any suffix or prefix that makes it unique. */
    meaning: string;
    values: Map<SourceRepo, string>;
}
/** The variables of one stack. */
export declare class Variables {
    #private;
    private readonly reserved;
    readonly byName: Map<string, Variable>;
    /** `reserved` names are taken by the spellings of the repo's name. */
    constructor(reserved: readonly string[]);
    /** The name of the variable for these values: one that has them already, or a new one. */
    use(meaning: string, path: string, values: ValuesByRepo): string;
}
/** A value that each repo has for itself, such as a port, gets no default: a new repo must give its own. */
export declare function defaultOf({ values }: Variable, isNeeded: boolean): string | undefined;
/** One repo's line for a line of the template. */
export interface Counterpart {
    repo: SourceRepo;
    line: string;
    literal: string;
}
/** Each repo's value, if this setting is worth a variable. */
export declare function variableValues(path: string, name: string, own: Setting, others: readonly Counterpart[], holders: number): Map<SourceRepo, string> | undefined;
