import { type SourceRepo } from "./copies.js";
import { type DraftFile } from "./draft-file.js";
import { type RepoFamily } from "./families.js";
import { type LeftOutReason } from "./kinds.js";
import { type NameForm } from "./names.js";
import { Variables } from "./variables.js";
export interface DraftLayer {
    /** Its directory in `templates/`. */
    name: string;
    files: DraftFile[];
    /** The repos that get the layer. A repo that is not among a file's `holders` excludes that file. */
    repos: readonly SourceRepo[];
}
export interface DraftStack extends RepoFamily {
    template: DraftLayer;
    mixins: DraftLayer[];
    variables: Variables;
    forms: readonly NameForm[];
}
export interface PolicyDraft {
    stacks: DraftStack[];
    /** What several stacks have in common. Their templates inherit from it. */
    base: DraftLayer | undefined;
    /** `base`, then each stack's template and mixins. */
    layers: DraftLayer[];
    /** Paths that several repos have and no layer gives, and single copies that may hold a secret. */
    leftOut: Array<{
        path: string;
        reason: LeftOutReason;
        repo?: string;
    }>;
}
/** Drafts the stacks and layers that these repos could have been made from. */
export declare function draftPolicy(sources: readonly SourceRepo[]): PolicyDraft;
