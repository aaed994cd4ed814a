import { createHash } from "node:crypto";
import type { DataNode } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import type { Composition, OutputFile } from "../layers/compose.js";
import { hasMarkers, mergeFile } from "../merge/file.js";
import { gather } from "../need.js";
import { type Entry, entryAt, entryOf, isTree, lookup, MODE, sameEntry, type Tree, type Writes } from "../tree.js";
import { type BaselineFile, readBaseline, type State, type StateSource, stateWrites } from "./state.js";

export interface FileChange {
  path: string;
  /** `merged` kept edits of the repo's. `waiting` still has an earlier conflict. */
  change: "added" | "updated" | "merged" | "deleted" | "conflict" | "waiting";
  layer: string;
  /** A sentence on why, where the kind of change does not say it all. */
  note?: string;
}

export interface UpdateInput {
  /** The repo as it is: a directory or a commit. */
  repo: Tree;
  /** The state in `repo`. Without one, the update is an adoption. */
  state: State | undefined;
  wanted: Composition;
  /** What to record. */
  source: StateSource;
  lineage: string[];
  answers: ReadonlyMap<string, DataNode>;
  /** Paths that are handed over to the repo: forgotten, and neither written nor deleted. */
  isExcluded?(path: string): boolean;
  adopt?: "keep" | "take";
  onConflict?: "markers" | "rej";
}

export interface UpdatePlan {
  files: FileChange[];
  /** Paths that need a person, from this run or an earlier one. */
  conflicts: string[];
  /** A first run that met files of the repo's own. */
  adoption: boolean;
  /** Files and state alike. Empty when the repo is current. */
  writes: Writes;
}

/** Identifies all that a template wants of a repo, whichever layer or commit it came from. */
export function outputId(wanted: Composition, isExcluded?: UpdateInput["isExcluded"]): string {
  const lines = [...wanted.files]
    .filter(([path]) => !isExcluded?.(path))
    .map(([path, { entry }]) => `${path}\0${entry.mode} ${entry.id}\0`);
  return createHash("sha256").update(lines.sort().join("")).digest("hex");
}

/** Decides, file by file, how to bring the template's changes into the repo. May throw a `Need`. */
export function planUpdate(input: UpdateInput): UpdatePlan {
  const { repo, state, wanted } = input;
  const paths = [...new Set([...(state?.files.keys() ?? []), ...wanted.files.keys()])]
    .filter((path) => !input.isExcluded?.(path))
    .sort();
  const writes: Writes = new Map();
  const baseline = new Map<string, BaselineFile>();
  const contents = new Map<string, Entry>();

  const files = gather(paths, (path): FileChange[] => {
    const base = state?.files.get(path);
    const template = wanted.files.get(path);
    const layer = template?.layer ?? base?.layer ?? "";
    if (state?.conflicts.includes(path) && isUnresolved(repo, path)) {
      if (base) baseline.set(path, base);
      return [{ path, change: "waiting", layer }];
    }
    if (template) {
      baseline.set(path, { id: template.entry.id, mode: template.entry.mode, layer });
      contents.set(template.entry.id, template.entry);
    }
    const change = planFile(repo, path, base, template, writes);
    return change ? [{ path, change, layer }] : [];
  }).flat();

  const conflicts = files.filter(({ change }) => change === "conflict" || change === "waiting").map(({ path }) => path);
  const output = outputId(wanted, input.isExcluded);
  const source = state?.output === output && state.source.kind === "policy" ? state.source : input.source;
  const next = { source, lineage: input.lineage, output, conflicts, answers: input.answers, files: baseline };
  for (const [path, entry] of stateWrites(repo, state, next, contents)) writes.set(path, entry);
  return { files, conflicts, adoption: !state && paths.some((path) => entryAt(repo, path)), writes };
}

function isUnresolved(repo: Tree, path: string): boolean {
  const entry = entryAt(repo, path);
  return entryAt(repo, `${path}.rej`) !== undefined || (entry !== undefined && hasMarkers(entry.bytes));
}

function planFile(
  repo: Tree,
  path: string,
  base: BaselineFile | undefined,
  template: OutputFile | undefined,
  writes: Writes,
): FileChange["change"] | undefined {
  if (sameEntry(base, template?.entry)) return undefined;
  const ours = entryAt(repo, path);
  if (sameEntry(ours, template?.entry)) return undefined;
  if (sameEntry(ours, base)) {
    if (!ours) checkFree(repo, path);
    writes.set(path, template?.entry);
    return !template ? "deleted" : ours ? "updated" : "added";
  }
  if (ours && template && ours.mode !== MODE.symlink) {
    const stored = base && readBaseline(repo, base);
    const [repoBytes, baseBytes] = gather([ours, stored], (entry) => entry?.bytes) as [Buffer, Buffer | undefined];
    const { layer, entry } = template;
    const merged = mergeFile({ path, base: baseBytes, repo: repoBytes, template: entry.bytes, layer });
    if (merged.kind !== "binary") {
      writes.set(path, entryOf(merged.bytes, ours.mode === base?.mode ? entry.mode : ours.mode));
      return merged.kind === "clean" ? "merged" : "conflict";
    }
  }
  writes.set(`${path}.rej`, template?.entry ?? entryOf("The template removed this file.\n"));
  return "conflict";
}

/** Refuses a new file whose way is blocked by a directory, a file, a symlink or a submodule. */
function checkFree(repo: Tree, path: string): void {
  const names = path.split("/");
  const blocker = names
    .map((_, index) => names.slice(0, index + 1).join("/"))
    .find((prefix) => (prefix === path ? lookup(repo, prefix) : lookup(repo, prefix) && !isTree(lookup(repo, prefix))));
  if (blocker === undefined) return;
  const message = `"${blocker}" stands in the way of the template's "${path}".`;
  throw new ReconcileError("unsafe", { message, hint: "Move it, or exclude the path." });
}
