export interface FileChange {
  path: string;
  /** `merged` kept edits of the repo's. `skipped` stays as it is, or deleted. `waiting` is held up by a conflict that is still open. */
  change: "added" | "updated" | "merged" | "deleted" | "skipped" | "conflict" | "waiting";
  layer: string;
  /** A sentence on why, where the kind of change does not say it all. */
  note?: string;
  /** For a conflict with no markers, the file that stands for it. */
  rej?: string;
  /** The repo's own text that `enforce` or `prefer` overruled, as the hunks of a unified diff. */
  replaced?: string;
  /** The versions that both sides changed. */
  races?: VersionRace[];
  /** The blocks that stay removed, though the template changed a version in them. */
  skipped?: Array<{ name: string; pointer: string }>;
}

/** Whether the update writes or deletes something for this file. */
export const isWritten = ({ change }: FileChange) => change !== "waiting" && change !== "skipped";

export interface VersionRace {
  /** What it is the version of, such as a package or an action. */
  name: string;
  /** The JSON pointer of its key, or "" in a file that merges by lines. */
  pointer: string;
  repo: string;
  template: string;
  winner: "repo" | "template";
  reason: "higher-version" | "own-version";
}

/** One way in which a repo differs from what its template last gave it. */
export interface LocalChange {
  /** The path in the repo. */
  path: string;
  /** Modified, added (a file of the repo's own) or deleted. */
  kind: "M" | "A" | "D";
  /** The layer that produced the file. An added file has none. */
  layer?: string;
  /** The names of all layers whose work is in the file, lowest first. */
  producedBy?: string[];
  /** The template's path for a file that the repo has moved. */
  movedFrom?: string;
}

export interface UpdateReport {
  dryRun: boolean;
  /** Whether anything was written, or would be. The state alone may have changed. */
  changed: boolean;
  files: FileChange[];
  conflicts: string[];
}
