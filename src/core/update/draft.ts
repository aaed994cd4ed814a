import { gather } from "../need.js";
import { type Entry, entryAt, MODE, sameEntry, type Writes, withMode } from "../tree.js";
import { behindSinceAdoption } from "./adopt-file.js";
import { repoEntry } from "./files/checkout.js";
import { ownMapsSinceAdoption } from "./files/own-keys.js";
import { describeObstacle, isOccupied, type Obstacle, obstacleAt, refusal } from "./files/path-collisions.js";
import { storedForm } from "./files/secrets.js";
import type { TrackedFile } from "./files/tracked-files.js";
import type { UpdateInput } from "./plan.js";
import type { FileResult } from "./plan-file.js";
import { rejected, rejPath } from "./rej.js";
import type { FileChange } from "./report.js";
import type { ConflictRecord } from "./state/state-files.js";
import type { BaselineFile } from "./state/state-index.js";
import type { Undo } from "./state/undo-record.js";
import { exactRevert, type FilePlan } from "./undo.js";

interface PlannedFile {
  tracked: TrackedFile;
  result: FileResult | undefined;
}

/** The template renamed the file, and the repo still has it under the old name. */
const isMoving = ({ path, basePath, at }: TrackedFile) => path !== basePath && at === basePath;

const layerOf = ({ template, base }: TrackedFile) => template?.layer ?? base?.layer ?? "";

/** Collects the plans of single files into writes, report rows and the next state, and settles where paths collide. */
export class Draft {
  readonly files: FileChange[] = [];
  /** The conflicts that are open after this update, by path in the repo. */
  readonly conflicts: Map<string, ConflictRecord>;
  readonly baseline = new Map<string, BaselineFile>();
  readonly undo: Map<string, Undo>;
  /** The content that `baseline` and `undo` refer to, by id. */
  readonly contents = new Map<string, Entry>();

  constructor(
    private readonly input: UpdateInput,
    readonly writes: Writes,
    /** Files that are deleted or moved away. */
    readonly vacated: Set<string>,
    open: readonly ConflictRecord[],
  ) {
    const { state, isExcluded } = input;
    this.conflicts = new Map(open.map((conflict) => [conflict.path, conflict]));
    this.undo = new Map([...(state?.undo ?? [])].filter(([path]) => !isExcluded?.(path) && !vacated.has(path)));
  }

  /** Returns the files to plan. One with an open conflict keeps its baseline, so newer changes come once it is resolved. */
  holdBackConflicted(trackedFiles: readonly TrackedFile[]): TrackedFile[] {
    const layers = new Map<string, string>();
    const ready = trackedFiles.filter((tracked) => {
      const conflict = this.conflicts.get(tracked.at) ?? this.conflicts.get(tracked.basePath);
      if (!conflict) return true;
      if (tracked.ownership.enforced || exactRevert(this.input, tracked)) {
        this.conflicts.delete(conflict.path);
        if (conflict.rej !== undefined) this.writes.set(conflict.rej, undefined);
        return true;
      }
      layers.set(conflict.path, layerOf(tracked));
      if (tracked.base) this.baseline.set(tracked.basePath, tracked.base);
      return false;
    });
    for (const { path, rej } of this.conflicts.values()) {
      const note = "An earlier conflict is still open.";
      this.files.push({ path, change: "waiting", layer: layers.get(path) ?? "", note, rej });
    }
    return ready;
  }

  recordUndo(tracked: TrackedFile, { undo, contents }: FilePlan): void {
    const { path, basePath, at, template } = tracked;
    const movedTo = template || at === path ? undefined : at;
    const ownMaps = this.input.source.kind === "policy" ? ownMapsSinceAdoption(this.input, tracked) : undefined;
    this.undo.delete(basePath);
    this.undo.set(path, { ...undo, movedTo, behind: behindSinceAdoption(this.input, tracked), ownMaps });
    for (const entry of contents) this.contents.set(entry.id, entry);
  }

  /** New files go last, since only then is it known whether their paths are free. */
  apply(planned: readonly PlannedFile[]): void {
    for (const { tracked, result } of planned) {
      if (result?.change === "deleted" || isMoving(tracked)) this.vacated.add(tracked.at);
    }
    const isNew = ({ result }: PlannedFile) => result?.change === "added";
    for (const { tracked, result } of planned.filter((each) => !isNew(each))) this.#applyToExisting(tracked, result);
    gather(planned.filter(isNew), ({ tracked, result }) => this.#add(tracked, result as FileResult));
  }

  /** Reports what `remove` did. Its writes came first, since the rest of the plan builds on them. */
  recordRemovals(results: ReadonlyMap<string, FileResult>): void {
    for (const [path, result] of results) {
      const other = this.files.find((file) => file.path === path);
      if (!other) this.#record(undefined, path, result);
      else other.note = [other.note, result.note].filter(Boolean).join(" ");
    }
  }

  #advanceBaseline(tracked: TrackedFile, at: string, gone: boolean): void {
    const { path, base, template, next } = tracked;
    if (!template || !next) return;
    // A create-once file keeps the baseline that it was made from, in case the template manages it again later.
    const row = base && next.once && !base.onlyBlocks ? { ...base, once: true } : next;
    const movedTo = at === path ? undefined : at;
    this.baseline.set(path, row === next && at === path && !gone ? row : { ...row, movedTo, gone });
    this.contents.set(next.id, storedForm(this.input.composition, path));
  }

  #findObstacle(path: string): Obstacle | undefined {
    const obstacle = obstacleAt(this.input.repo, path, this.vacated);
    const leadsElsewhere = obstacle?.kind === "symlink" || obstacle?.kind === "submodule";
    // A link that the template itself is removing is only a conflict to wait for.
    if (leadsElsewhere && !this.conflicts.has(obstacle.path)) throw refusal(path, obstacle);
    return obstacle;
  }

  #applyToExisting(tracked: TrackedFile, planned: FileResult | undefined): void {
    const { path } = tracked;
    let { at } = tracked;
    let result = planned;
    if (isMoving(tracked) && this.#findObstacle(path)) this.vacated.delete(at);
    else if (isMoving(tracked)) {
      this.writes.set(at, undefined);
      this.files.push({
        path: at,
        change: "deleted",
        layer: layerOf(tracked),
        note: `The template moved it to ${path}.`,
      });
      result ??= { change: "merged", entry: repoEntry(this.input, at, tracked.base?.mode) };
      if (result.change === "skipped" && result.entry) result = { ...result, change: "merged" };
      result = { ...result, note: result.note ?? `Moved from ${at}, with its local edits.` };
      at = path;
    }
    this.#advanceBaseline(tracked, at, tracked.gone && !result?.entry);
    if (!result) return;
    const note = result.note ?? (at === path ? undefined : `The repo's place for ${path}.`);
    this.#record(tracked, at, { ...result, note }, this.#findObstacle(at));
  }

  #add(tracked: TrackedFile, result: FileResult): void {
    const path = tracked.base ? tracked.path : tracked.at;
    const obstacle = this.#findObstacle(path);
    if (!obstacle) {
      this.#advanceBaseline(tracked, path, false);
      this.#record(tracked, path, result);
      return;
    }
    // Until it is written or declined the file has no baseline, so it arrives as soon as its path is free.
    const note = describeObstacle(obstacle);
    const isDeclined = !tracked.base && this.input.state?.conflicts.some((conflict) => conflict.path === path);
    if (isDeclined) this.#advanceBaseline(tracked, path, true);
    else if (this.#isBeingRemoved(obstacle))
      this.files.push({ path, change: "waiting", layer: layerOf(tracked), note });
    else this.#record(tracked, path, rejected(undefined, result.entry, note), obstacle);
  }

  /** Whether the obstacle is, or holds, a conflict over a file that the template has removed. */
  #isBeingRemoved(obstacle: Obstacle): boolean {
    return [...this.conflicts.keys()].some(
      (each) => `${each}/`.startsWith(`${obstacle.path}/`) && !this.input.composition.files.has(each),
    );
  }

  #record(tracked: TrackedFile | undefined, path: string, result: FileResult, obstacle?: Obstacle): void {
    const { input, writes } = this;
    const { change, entry, note } = result;
    const { replaced, resolved }: Partial<FileResult> = tracked?.next?.secret || tracked?.base?.secret ? {} : result;
    const present = entryAt(input.repo, path);
    // The id of a file on disk costs a read, so it is asked for only if there are two to compare.
    if (entry && present ? !sameEntry(entry, present) : entry || present) writes.set(path, entry);

    let rej: string | undefined;
    if (result.rej) {
      const isTaken = (name: string) =>
        writes.has(name) || input.composition.files.has(name) || isOccupied(input.repo, name, this.vacated);
      rej = rejPath(path, obstacle, isTaken);
      // Git may ignore a file that holds a secret, but it will not ignore its `.rej` file.
      const content = tracked?.template?.holdsSecret ? storedForm(input.composition, tracked.path) : result.rej;
      writes.set(rej, withMode(content, MODE.file));
    }
    if (change === "conflict") this.conflicts.set(path, { path, rej });
    this.files.push({ path, change, layer: tracked ? layerOf(tracked) : "", note, rej, replaced, ...resolved });
  }
}
