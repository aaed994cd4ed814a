import { type Mode } from "../tree.js";
import type { Copies, SourceRepo } from "./copies.js";
import type { Variables } from "./variables.js";
/** A file of the template. */
export interface DraftFile {
    path: string;
    /** With placeholders. */
    text: string;
    mode: Mode;
    /** The repos that get it. */
    holders: readonly SourceRepo[];
}
/** What the copies of one file have in common, with variables where they differ in a value. The `distant` get it too. */
export declare function draftFile(path: string, { versions, distant }: Copies, variables: Variables): DraftFile | undefined;
