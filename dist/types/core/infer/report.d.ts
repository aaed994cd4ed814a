import type { PolicyDraft } from "./draft.js";
import type { LeftOutReason } from "./kinds.js";
/** What `init --from` found. */
export interface DraftReport {
    stacks: Array<{
        name: string;
        template: string;
        repos: string[];
    }>;
    layers: Array<{
        directory: string;
        /** How many repos get the layer. */
        repos: number;
        /** `repos` counts those that have the file. The others exclude it. `uses` names facts and variables. */
        files: Array<{
            path: string;
            repos: number;
            uses: string[];
        }>;
    }>;
    /** Paths that several repos have. With `repo`, only that repo's copy is left out. */
    leftOut: Array<{
        path: string;
        reason: LeftOutReason;
        repo?: string;
    }>;
    /** Repos that are not in the policy. */
    skipped: Array<{
        at: string;
        reason: string;
    }>;
    /** Entries whose location is made up, since their directory has no `origin`. */
    guessed: string[];
    /** It could not be found out whether the policy repo is public. */
    mayBePublic: boolean;
}
export declare function reportOf({ stacks, layers, leftOut }: PolicyDraft): Pick<DraftReport, "stacks" | "layers" | "leftOut">;
