export type Role = "mount" | "parent" | "mixin" | "self";
/** What chose a file's strategy. Under `default` and `glob` the source is a plain file with the output's name. */
export type ChosenBy = "default" | "glob" | "suffix" | "sidecar";
export interface LayerRow {
    id: string;
    name: string;
    role: Role;
    /** From 1, lowest precedence first. */
    position: number;
    /** Whether an edit can be promoted into it. */
    writable: boolean;
    mount?: string;
    /** The commit or package version in use. */
    revision?: string;
}
export interface ContributionRow {
    layer: string;
    /** Its path in the layer. */
    source: string;
    strategy: "create" | "replace" | "deep-merge" | "append" | "prepend" | "patch" | "merge" | "block" | "delete";
    chosenBy: ChosenBy;
    rendered: boolean;
    /** A later step replaced or deleted the file, so this one has no effect. */
    overridden: boolean;
    /** What it changed, as unified diff hunks. */
    patch?: string;
}
export interface FileOrigin {
    present: boolean;
    /** The highest layer that contributed to it. */
    winner?: string;
    strategy?: ContributionRow["strategy"];
    /** The lower layers whose content is still in it. */
    patchedFrom: string[];
    contributions: ContributionRow[];
    /** Files of layers that would act on it, but for a `when` in the manifest or in the sidecar itself. */
    skipped?: Array<{
        layer: string;
        source: string;
        by: "manifest" | "sidecar";
    }>;
    /** For a structured file: the layer that set each key, by JSON pointer. A secret's value is left out. */
    keys?: Array<{
        pointer: string;
        layer: string;
        value?: string;
    }>;
}
export interface ExplainReport {
    layers: LayerRow[];
    files: Record<string, FileOrigin>;
}
