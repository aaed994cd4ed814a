import type { Composition, OutputFile } from "../../layers/compose/compose.js";
import { gather } from "../../need.js";
import { entryAt, MODE, sameEntry, type Tree, withMode } from "../../tree.js";
import type { State } from "../state/state.js";
import type { BaselineFile } from "../state/state-index.js";
import { NO_UNDO, type Undo } from "../state/undo-record.js";
import type { RepoView } from "./checkout.js";
import { baselineOf, isMandatory, type Ownership, ownershipOf } from "./ownership.js";
import { isOccupied } from "./path-collisions.js";

/** One managed file, followed through renames on either side. */
export interface TrackedFile {
  /** Its path in the template. */
  path: string;
  /** Its path in the baseline. */
  basePath: string;
  /** Its path in the repo. */
  at: string;
  base: BaselineFile | undefined;
  template: OutputFile | undefined;
  /** The baseline row for `template`. */
  next: BaselineFile | undefined;
  ownership: Ownership;
  /** The repo is known to have deleted it. */
  gone: boolean;
  /** This run has guessed that an unmanaged file is the moved one. */
  isGuessed?: boolean;
  /** It is missing, and the repo has similar files, but none that is surely it. */
  mayHaveMoved?: boolean;
}

export interface UpdateSides extends RepoView {
  /** The state in `repo`. Without one, the update is an adoption. */
  state: State | undefined;
  composition: Composition;
  /** Paths that are handed over to the repo: forgotten, and neither written nor deleted. */
  isExcluded?(path: string): boolean;
  /** The pointers of keys that are handed over in the same way. */
  excludedKeys?(path: string): readonly string[];
}

/** Whether the template has changed this file in a way that the repo should get. */
export function templateChanged({ base, next, ownership }: TrackedFile): boolean {
  return base && ownership.once && !base.onlyBlocks ? false : !sameEntry(base, next);
}

/** Where the repo keeps a managed file: at its own path, unless it is known to have moved. */
export function pathInRepo(repo: Tree, path: string, { movedTo }: BaselineFile): string {
  return movedTo !== undefined && !entryAt(repo, path) && entryAt(repo, movedTo) ? movedTo : path;
}

/** Where the repo had a file before the template dropped it, unless another file has taken that place. */
function pathBeforeDrop(repo: Tree, path: string, { movedTo, last }: Undo = NO_UNDO): string {
  if (movedTo === undefined || entryAt(repo, path)) return path;
  const wasKept = last?.after !== undefined;
  return wasKept || !isOccupied(repo, movedTo, new Set()) ? movedTo : path;
}

/** On a disk with no modes, a layer has only plain files. That does not mean that the template changed a mode. */
function withKnownMode(file: OutputFile, base: BaselineFile): OutputFile {
  const isHidden = file.entry.mode === MODE.file && (base.mode === MODE.executable || base.id === file.entry.id);
  return isHidden ? { ...file, entry: withMode(file.entry, base.mode) } : file;
}

/** Every file that the template or the baseline has, in path order. */
export function listTrackedFiles({ repo, checkout, state, composition, isExcluded }: UpdateSides): TrackedFile[] {
  const paths = [...new Set([...(state?.files.keys() ?? []), ...composition.files.keys()])].sort();
  return gather(
    paths.filter((path) => !isExcluded?.(path)),
    (path): TrackedFile => {
      const base = state?.files.get(path);
      let template = composition.files.get(path);
      if (template && base && checkout?.hasModes === false) template = withKnownMode(template, base);
      const ownership = template
        ? ownershipOf(composition, path)
        : { once: base?.once === true, enforced: false, keys: [] };

      let at = base ? pathInRepo(repo, path, base) : pathBeforeDrop(repo, path, state?.undo.get(path));
      if (isMandatory(ownership)) at = path;
      // The template now has a file of its own where the repo had moved this one.
      if (template && composition.files.has(at)) at = path;
      const gone = base?.gone === true && !entryAt(repo, path);
      return {
        path,
        basePath: path,
        at,
        base,
        template,
        next: template && baselineOf(composition, path, ownership, template.entry.mode),
        ownership,
        gone,
      };
    },
  );
}
