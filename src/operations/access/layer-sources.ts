import { writePinFile } from "../../adapters/disk/pin-file.js";
import { compareText } from "../../core/collections.js";
import { attempt, type Position, type Problem, ReconcileError } from "../../core/errors.js";
import { isAbsolutePath, isLocalUrl } from "../../core/git-address.js";
import { fileIn, type LayerDirectory, revisionOf } from "../../core/layer-directory.js";
import type { OpenRef } from "../../core/layers/graph/graph.js";
import { once, remember } from "../../core/memo.js";
import { onDemand, runWithLoads } from "../../core/need.js";
import { PIN_FILE } from "../../core/paths.js";
import { differsInArchive, integrityOf } from "../../core/pins/integrity.js";
import {
  comparePins,
  type Drift,
  driftTo,
  type Lock,
  lockOf,
  type Pin,
  type PinChange,
  type Pins,
  readPins,
  shortRevision,
} from "../../core/pins/lock.js";
import { type LocalRef, packageNamed, parseRef, type Ref, type RemoteRef, refKey } from "../../core/pins/ref.js";
import { driftProblem } from "../../report/drift.js";
import { count } from "../../report/text.js";
import type { Context } from "../context.js";
import type { GitSources } from "./git-sources.js";

export interface SourcesOptions {
  /** Refuse a ref that the lock does not pin. */
  frozen?: boolean;
  /** Move each pin to what its ref names now. */
  update?: boolean;
  /** Neither read nor write a lock. */
  noLock?: boolean;
  /** Drop unused pins. Only for a run that opens every ref that the lock covers. */
  prune?: boolean;
  /** The root is a change under review, which may use only those local paths and repos that `base` has opened. */
  untrusted?: boolean;
  /** The sources of the change's base. May throw a `Need`. */
  base?: () => Sources | undefined;
}

interface Used {
  pin: Pin;
  /** The revision that the run used. For a package this is the installed version, whatever the pin says. */
  revision: string;
  requestedBy: Set<string>;
  /** Where a local layer names the ref. */
  at?: Position;
}

const loadPackages = async () => new (await import("../../adapters/npm/installed-packages.js")).InstalledPackages();

/** The layers of one template or policy repo, at the revisions that the lock in `root` pins. */
export class Sources {
  readonly #locked = once((): Pins => (this.options.noLock ? new Map() : readPins(this.root)));
  readonly #packages = onDemand(loadPackages);
  readonly #used = new Map<string, Used>();
  readonly #failed = new Map<string, ReconcileError>();
  private readonly machinePaths = new Set<string>();

  constructor(
    readonly root: LayerDirectory,
    private readonly git: GitSources,
    private readonly context: Context,
    private readonly options: SourcesOptions = {},
  ) {
    if (options.frozen && options.update) {
      throw new ReconcileError("usage", {
        message: "A frozen lock cannot be updated.",
        hint: "Ask for one of the two.",
      });
    }
  }

  readonly open: OpenRef = (text, from, at) => {
    const ref = parseRef(text, at);
    this.#checkReach(ref, from, at);
    const dir = attempt(() =>
      ref.kind === "local" ? this.#openLocal(ref, from, at) : this.#openPinned(ref, from, at),
    );
    if (!(dir instanceof ReconcileError)) return dir;
    if (ref.kind !== "local") this.#failed.set(refKey(ref), dir);
    const problems = dir.problems.map((problem) => ({ ...(problem.file === undefined && at), ...problem }));
    throw new ReconcileError(dir.code, problems, { cause: dir.cause });
  };

  /** The lock as it should be after the refs opened so far. May throw a `Need`, if the root is a commit. */
  get lock(): Lock {
    return lockOf(this.#pins());
  }

  /** How `lock` differs from the file. May throw a `Need`, if the root is a commit. */
  get changes(): PinChange[] {
    return comparePins(this.#locked(), this.#pins());
  }

  /** The packages that are installed at another version than their pin. */
  get reinstalled(): PinChange[] {
    const others = [...this.#used].filter(([, { pin, revision }]) => pin.resolved !== revision);
    return others.map(([ref, { pin, revision }]) => ({ ref, change: "moved", from: pin.resolved, to: revision }));
  }

  /** Writes changed pins beside a local root, with a warning. Dry runs and read-only commands must not call this. */
  async saveLock(): Promise<void> {
    const { root, options, context } = this;
    if (root.directory === undefined || options.noLock || options.frozen) return;
    const changes = await runWithLoads(() => this.changes);
    if (changes.length === 0) return;
    const { directory } = root;
    const failure = attempt(() => writePinFile(directory, this.lock));
    if (failure instanceof ReconcileError) {
      const hint = "Until it is written, each run takes the newest revisions.";
      return context.warn({ ...(failure.problems[0] as Problem), hint });
    }
    const message = `Wrote ${PIN_FILE} in ${root.directory}: ${count(changes.length, "pin")} changed.`;
    context.warn({ message, hint: "Commit it, so that others build from the same revisions." });
  }

  /** Whether a remote ref failed to open. The run then does not know which refs that layer uses. */
  get hasFailed(): boolean {
    return this.#failed.size > 0;
  }

  /** Asks upstream about each pin in use. It fetches no files, and changes nothing. */
  async drift(): Promise<Drift[]> {
    const pins = [...(await runWithLoads(this.#locked))].filter(([ref]) => this.hasFailed || this.#used.has(ref));
    const rows = await Promise.all(pins.map(([ref, pin]) => this.#driftOf(ref, pin)));
    return rows.sort((a, b) => compareText(a.ref, b.ref));
  }

  /** Warns of each git pin that moved or could not be checked. A package's drift is reported when it is opened. */
  async warnOfDrift(): Promise<void> {
    const hint = "This run uses the pin. Run `stagefreight lock --update` in the template to move it.";
    for (const row of await this.drift()) {
      if (row.status === "unknown") this.context.warn(driftProblem(row));
      if (row.status === "moved" && !row.ref.startsWith("npm:")) this.context.warn({ ...driftProblem(row), hint });
    }
  }

  async #driftOf(ref: string, pin: Pin): Promise<Drift> {
    const pinned = { ref, requested: pin.requested, locked: pin.resolved, at: this.#used.get(ref)?.at };
    const unknown = (reason: string): Drift => ({ ...pinned, status: "unknown", reason });
    const failure = this.#failed.get(ref)?.message;
    if (pin.kind === "npm") {
      const installed = this.#used.get(ref)?.revision;
      return installed ? driftTo(installed, pinned) : unknown(failure ?? "No layer that could be opened names it.");
    }
    // After a failure, pins that no layer opened are checked too, so they have not passed `#checkReach` yet.
    const refusal = await runWithLoads(() => attempt(() => this.#checkReach(parseRef(ref, {}), this.root, {})));
    if (refusal instanceof ReconcileError) return unknown(refusal.message);
    const row = await this.git.drift(pin.source, pinned, pin.tag);
    // A pin that failed to open is not reported as unchanged, even if its ref has not moved.
    return row.status === "unchanged" && failure ? unknown(failure) : row;
  }

  #pins(): Pins {
    const pins = new Map(this.options.prune ? [] : this.#locked());
    for (const [key, { pin, requestedBy }] of this.#used) {
      pins.set(key, { ...pin, requestedBy: [...requestedBy].sort() });
    }
    return pins;
  }

  /** Refuses an absolute path or a local repo that is named by a fetched layer or by a change under review. */
  #checkReach(ref: Ref, { origin }: LayerDirectory, at: Position): void {
    const target = ref.kind === "git" ? ref.url : ref.kind === "local" ? ref.path : "";
    if (!(ref.kind === "git" ? isLocalUrl(target) : isAbsolutePath(target))) return;
    const { untrusted, base } = this.options;
    const isFromNetwork = origin !== undefined && !(origin.kind === "git" && isLocalUrl(origin.url));
    if (isFromNetwork || (untrusted && !base?.()?.machinePaths.has(target))) {
      throw new ReconcileError("unsafe", {
        ...at,
        message: `${isFromNetwork ? "A fetched layer" : "A change under review"} cannot name "${target}" on this machine.`,
        hint: "Use a relative path inside the same repo, or a network address.",
      });
    }
    this.machinePaths.add(target);
  }

  #openLocal({ path }: LocalRef, from: LayerDirectory, at: Position): LayerDirectory {
    const dir = attempt(() => from.open(path, at));
    if (!(dir instanceof ReconcileError)) return dir;
    // A bare word with no such directory may name a package.
    const ref = packageNamed(path, at);
    if (!ref || !this.#packages().find(ref.name, this.#installBase(from))) throw dir;
    return this.#openPinned(ref, from, at);
  }

  /** Where the search for `node_modules` starts. A commit has none, so it uses this machine's. */
  #installBase({ origin, directory }: LayerDirectory): string {
    return origin?.kind === "npm" ? origin.installedAt : (directory ?? this.root.directory ?? this.context.cwd);
  }

  #openPinned(ref: RemoteRef, from: LayerDirectory, at: Position): LayerDirectory {
    const key = refKey(ref);
    const locked = this.#locked().get(key);
    const kept = this.options.update ? undefined : locked;
    if (this.options.frozen && !locked) {
      const message = `${key} is not pinned in ${fileIn(this.root, PIN_FILE)}, and the lockfile is frozen.`;
      throw new ReconcileError("refused", { message, hint: "Run `stagefreight lock`, and commit the result." });
    }
    const { top, tag } = this.#fetch(ref, from, kept, locked);
    const dir = openLayerPath(top, ref, at);
    const revision = revisionOf(top) as string;
    const used = remember(this.#used, key, (): Used => {
      const { kind, requested } = ref;
      const source = kind === "git" ? ref.url : ref.name;
      const integrity = integrityOf(dir.tree);
      const pin = { kind, source, requested, resolved: revision, tag, integrity, path: ref.path || undefined };
      if (kept) this.#verify(key, kept, pin, top);
      return { pin: kept ?? pin, revision, requestedBy: new Set<string>() };
    });
    used.requestedBy.add(from.label);
    if (!from.origin) used.at ??= at;
    return dir;
  }

  #fetch(
    ref: RemoteRef,
    from: LayerDirectory,
    kept: Pin | undefined,
    locked: Pin | undefined,
  ): { top: LayerDirectory; tag?: string } {
    if (ref.kind === "npm") return { top: this.#packages().open(ref, this.#installBase(from)) };
    const url = this.git.admit(ref);
    const held = locked && { revision: locked.resolved, tag: locked.tag };
    const { revision, tag } = kept && held ? held : this.git.open(url, ref.requested, held);
    return { top: this.git.dir(url, ref.requested, revision), tag };
  }

  #verify(key: string, kept: Pin, found: Pin, top: LayerDirectory): void {
    const file = fileIn(this.root, PIN_FILE);
    if (kept.resolved !== found.resolved) {
      const message = `${found.source} ${found.resolved} is installed, but ${file} records ${kept.resolved}.`;
      const problem = { message, hint: "Run `npm ci` to go back, or `stagefreight lock --update` to record it." };
      if (this.options.frozen) throw new ReconcileError("refused", problem);
      this.context.warn(problem);
      return;
    }
    if (kept.integrity === undefined || kept.integrity === found.integrity) return;
    // The commit id already verifies these files. The lock's hash may be that of `git archive`, which can differ.
    if (kept.kind === "git" && differsInArchive(top.tree)) return;
    throw new ReconcileError("layer", {
      file,
      message: `The files of ${key} at ${shortRevision(kept.resolved)} do not match the integrity hash in the lock.`,
      hint: `${kept.kind === "npm" ? "Reinstall the package" : "Restore the lock"}, or run \`stagefreight lock --update\` to accept them.`,
    });
  }
}

/** The directory that a ref's `?path=` names in what was fetched. */
export function openLayerPath(top: LayerDirectory, ref: RemoteRef, at: Position): LayerDirectory {
  const dir = attempt(() => top.open(ref.path || ".", at));
  if (!(dir instanceof ReconcileError)) return dir;
  if (dir.code !== "layer") throw dir;
  throw new ReconcileError("layer", {
    ...at,
    message: `${top.label} has no directory "${ref.path}".`,
    hint: '"?path=" starts at the root of the repo or package.',
  });
}
