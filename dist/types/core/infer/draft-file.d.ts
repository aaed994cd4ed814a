import { type Mode } from "../tree.js";
import type { Copies, SourceRepo } from "./copies.js";
import { type Variables } from "./variables.js";
/** A file of the template. */
export interface DraftFile {
    path: string;
    /** With placeholders. */
    text: string;
    mode: Mode;
    /** The repos that get it. */
    holders: readonly SourceRepo[];
}
/**
 * Drafts a template file from its copies. The lines or keys that most copies share stay, a value that differs becomes a
 * variable, and a version takes its most common spelling:
 *
 *   api              web              cli              template
 *   name: api        name: web        name: cli        name: {{ facts.slug }}
 *   port: 8080       port: 3000       port: 9000       port: {{ port }}
 *   uses: build@v4   uses: build@v4   uses: build@v3   uses: build@v4
 *   debug: true
 *
 * `undefined` if the copies share too little. The `distant` copies give values but no lines.
 */
export declare function draftFile(path: string, { versions, distant }: Copies, variables: Variables): DraftFile | undefined;
