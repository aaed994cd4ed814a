import { resolve } from "node:path";
import { pathsMeant } from "../../adapters/disk/paths.js";
import { hasUnfinishedWrites, recoverWrites } from "../../adapters/disk/write.js";
import { ReconcileError } from "../../core/errors.js";
import { gather, runWithLoads } from "../../core/need.js";
import { type Edit, readEdits } from "../../core/reflux/edits.js";
import { suggest } from "../../core/suggest.js";
import { entryAt } from "../../core/tree.js";
import { localChanges, managedChanges } from "../../core/update/changes.js";
import type { RepoView } from "../../core/update/files/checkout.js";
import type { LocalChange } from "../../core/update/report.js";
import type { State } from "../../core/update/state/state.js";
import type { Context } from "../context.js";
import { type Destination, type DestinationOptions, openDestination } from "../directory/destination.js";
import { notLinked } from "../directory/directory.js";
import type { EditOptions } from "../options.js";

/** What `promote` and `extract` both take. */
export interface RefluxParams extends EditOptions, Pick<DestinationOptions, "set" | "answers" | "prompt" | "cacheDir"> {
  dest: string;
  /** Files or directories. Default: every edit to a managed file. */
  files?: readonly string[];
}

/** A destination, with the edits that were asked for. */
export interface Session extends Omit<Destination, "checkout">, RepoView {
  state: State;
  /** The command that lists its changes, if that is not `status`. */
  listedBy?: string;
  edits: Edit[];
}

/** With `takesNew`, the default also takes the files that were added and are not yet committed as the repo's own. */
export async function openSession(options: RefluxParams, takesNew: boolean, context: Context): Promise<Session> {
  const { dest, set, answers, cacheDir, dryRun } = options;
  // A secret is not needed: the repo's own file shows where it stands.
  const destination = await openDestination(
    dest,
    { set, answers, cacheDir, samples: true, willWrite: !dryRun },
    context,
  );
  const { state, graph } = destination;
  if (!state) throw notLinked(dest, destination.directory);
  const halfWritten = graph.layers.flatMap(({ dir }) => dir.directory ?? []).filter(hasUnfinishedWrites);
  if (!dryRun && halfWritten.length > 0) {
    for (const directory of halfWritten) await recoverWrites(directory);
    return openSession(options, takesNew, context);
  }
  return withEdits({ ...destination, state }, options.files, takesNew, context);
}

export async function withEdits(
  linked: Omit<Session, "edits">,
  files: RefluxParams["files"],
  takesNew: boolean,
  context: Context,
): Promise<Session> {
  const { state } = linked;
  const edits = await runWithLoads(() => {
    if (files) return readEdits(linked, namedChanges(linked, files, context));
    const isTaken = ({ kind, path }: LocalChange) =>
      kind !== "A" || !(linked.checkout?.isCommitted(path) || linked.isExcluded(path));
    return readEdits(linked, takesNew ? localChanges(linked, state).filter(isTaken) : managedChanges(linked, state));
  });
  return { ...linked, edits };
}

function namedChanges(linked: Omit<Session, "edits">, files: readonly string[], { cwd }: Context): LocalChange[] {
  const { directory, state, isExcluded, listedBy = "status" } = linked;
  // A create-once file belongs to the repo, but its edit can still be offered by name.
  const rows = new Map([...state.files].map(([path, row]) => [path, { ...row, once: false }]));
  const managed = managedChanges(linked, { ...state, files: rows });
  const edited = new Set(managed.flatMap(({ kind, path }) => (kind === "M" ? resolve(directory, path) : [])));
  // The repo's own files are listed by git, which need not run for edits to managed ones.
  const areEdits = files.every((file) => edited.has(resolve(directory, file)));
  const changes = areEdits ? managed : localChanges(linked, { ...state, files: rows });
  const named = gather(files, (file) => {
    const paths = pathsMeant(file, directory, cwd);
    for (const path of paths) {
      const isNamed = (each?: string) => path === "." || each === path || each?.startsWith(`${path}/`);
      const found = changes.filter((change) => isNamed(change.path) || isNamed(change.movedFrom));
      if (found.length > 0) return found;
    }
    const changed = changes.map(({ path }) => path);
    const isThere = entryAt(linked.repo, paths[0]) !== undefined;
    const hint =
      isThere || changed.length === 0 ? `\`stagefreight ${listedBy}\` lists the changes.` : suggest(file, changed);
    throw new ReconcileError("usage", { message: `"${file}" has no local change.`, hint });
  });
  const excluded = named.flat().find(({ path }) => isExcluded(path) && linked.composition.files.has(path));
  if (!excluded) return [...new Set(named.flat())];
  const message = "The catalog excludes it, so it is the repo's own and not an edit of the template's file.";
  throw new ReconcileError("refused", { file: excluded.path, message, hint: "Edit the layer by hand." });
}
