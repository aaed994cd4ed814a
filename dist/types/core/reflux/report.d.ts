export type PromotionMode = "rewrite" | "patch" | "create" | "tombstone";
/** A variable's value in a new line, which could be a placeholder. */
export interface PlaceholderOffer {
    path: string;
    line: string;
    name: string;
    value: string;
}
export interface Landed {
    path: string;
    mode: PromotionMode;
    /** The layer's id, and its name. */
    layer: string;
    name: string;
    /** The file of the layer that took the change. Absent if the layer had it already. */
    wrote?: string;
    /** All that changes in the layer. */
    patch: string;
}
/** The other layers, directories and repos that a change to a layer affects. */
export interface BlastRadius {
    /** The directories of layers that inherit from it, directly or not. */
    dependents: string[];
    /** The directories that were compiled from it or from one of those. */
    destinations: string[];
    /** In a governed fleet, the locations of the other satellites that would get it. */
    satellites: string[];
    /** False if the search of this machine stopped early, or could not see who uses a git layer. */
    complete: boolean;
}
export interface BranchReport {
    /** The repo's address. */
    repo: string;
    branch: string;
    /** Absent in a dry run. */
    commit?: string;
    pushed: boolean;
    /** The bare clone that holds a commit which was not pushed. */
    clone?: string;
    /** The address of the pull request. */
    url?: string;
}
export interface PromoteReport {
    dryRun: boolean;
    /** A fresh compile was checked to give the edited files. */
    verified: boolean;
    landed: Landed[];
    templatized: PlaceholderOffer[];
    blastRadius: BlastRadius;
    branches: BranchReport[];
    /** The paths whose edits count as the template's now. The others stay local until they flow back down. */
    rebaselined: string[];
    /** What the person at the terminal chose to put into a new layer. */
    extracted?: ExtractReport;
}
export interface ExtractReport {
    dryRun: boolean;
    /** The new layer's absolute path. */
    directory: string;
    /** How the template would name it. */
    ref: string;
    /** It is in the template's graph. Otherwise no baseline has moved, and the edits are still local. */
    wired: boolean;
    landed: Landed[];
    templatized: PlaceholderOffer[];
}
