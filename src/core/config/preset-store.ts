import { attempt, orNothing, type Position, type Problem, ReconcileError } from "../errors.js";
import { refuseLocal } from "../git-address.js";
import { prefixOf, resolveInside } from "../paths.js";
import { suggest } from "../suggest.js";
import { type Entry, isTree, MODE, subtree, type Tree } from "../tree.js";
import { readCache } from "./preset-cache.js";
import {
  type AskBranch,
  formatPresetRef,
  type GovernanceSource,
  isSameSource,
  isSelf,
  type PolicyRepo,
  type PresetRef,
  type PresetSource,
} from "./preset-ref.js";

/**
 * Fetches a source. With no ref, `branch` names its default branch. May throw a `Need`. Its errors are `not-found` if
 * the repo answers but lacks the ref.
 */
export type OpenSource = (
  url: string,
  ref?: string,
) => { revision: string; kind: "branch" | "tag" | "commit"; branch?: string; tree: Tree };

/** A preset's file, and where it was read from. */
export interface Preset extends PresetRef {
  /** Its name in messages: a path for a file of the working tree, and otherwise the whole ref. */
  file: string;
  kind: "local" | "tracked" | "pinned";
  from: "working-tree" | "source" | "cache";
  /** The commit that it is from. The cache of a tracked source does not record one. */
  revision?: string;
  /** Why the source could not be reached, if the cache was used instead. */
  failure?: Problem;
  entry: Entry;
}

/** A repo whose files can be read without a fetch. */
export interface RepoFiles {
  tree: Tree;
  /** A file's name in messages, where its path alone would be taken for a file of the repo that we run in. */
  nameOf?(path: string): string;
}

/** Finds a preset's file, or gives `undefined` to leave the preset out. `self` is the repo itself, if it is a policy. */
export type ReadPreset = (ref: PresetRef, at: Position, self?: PolicyRepo) => Preset | undefined;

/** `tree` is the repo that holds the local presets and the cache. */
interface StoreOptions extends RepoFiles {
  open: OpenSource;
  /** Refs to this policy repo are not fetched. */
  policy?: PolicyRepo & RepoFiles;
  askBranch?: AskBranch;
  /** The policy that governs the repo: as the managed file records it, then as the repo itself reaches it. */
  governedBy?: readonly GovernanceSource[];
  /** Sources that are read from the cache even though they are tracked. */
  isVendored?(source: PresetSource): boolean;
  /** Ask the source about pinned presets too, to take a tag that has moved. */
  refresh?: boolean;
}

export function presetKindOf({ kind }: ReturnType<OpenSource>): Preset["kind"] {
  return kind === "branch" ? "tracked" : "pinned";
}

/** Failures that fall back to the cache. A source that answers is believed, even if the preset is gone. */
export function isOutage({ code }: ReconcileError): boolean {
  return code === "unreachable" || code === "denied" || code === "throttled";
}

export function presetStore(options: StoreOptions): ReadPreset {
  const { tree, open, governedBy = [] } = options;

  /** If the recorded policy address is unreachable, tries the one in the repo's own config, such as an SSH address. */
  const reach: OpenSource = (url, ref) => {
    const found = attempt(() => open(url, ref));
    if (!(found instanceof ReconcileError)) return found;
    const [recorded, own] = governedBy;
    const other = own && isOutage(found) && isSameSource({ url }, recorded) && orNothing(() => open(own.url, ref));
    if (!other) throw found;
    return other;
  };

  const readSourced = (ref: PresetRef, source: PresetSource, at: Position): Preset => {
    const file = formatPresetRef(ref);
    const cached = () => readCache(tree, source, ref.path);
    const fromCache = (entry: Entry, pin?: string): Preset => {
      return { ...ref, file, entry, from: "cache", kind: pin ? "pinned" : "tracked", revision: pin };
    };
    // Only an explicit ref can be pinned, so for any other the cache is read only after a failed fetch.
    const isVendored = options.isVendored?.(source);
    const held = (source.ref === undefined && !isVendored) || options.refresh ? {} : cached();
    if (held.entry && (held.pin || isVendored)) return fromCache(held.entry, held.pin);

    const fetched = attempt((): Preset => {
      const found = reach(source.url, held.pin ?? source.ref);
      const root = subtree(found.tree, governedBy.findLast((each) => isSameSource(source, each))?.directory);
      const kind = presetKindOf(found);
      return { ...ref, file, kind, from: "source", revision: found.revision, entry: fileOf(root, ref, at) };
    });
    if (!(fetched instanceof ReconcileError)) return fetched;

    const failure = { ...at, ...(fetched.problems[0] as Problem) };
    if (!isOutage(fetched)) {
      throw new ReconcileError(fetched.code === "not-found" ? "config" : fetched.code, failure, { cause: fetched });
    }
    const { entry, pin } = cached();
    if (entry) return { ...fromCache(entry, pin), failure };
    const message = `${failure.message} There is no cached copy of ${ref.path} to fall back on.`;
    throw new ReconcileError(fetched.code, { ...failure, message }, { cause: fetched });
  };

  return (ref, at, self) => {
    const policy = options.policy ?? (self && { ...self, tree, nameOf: options.nameOf });
    if (ref.source && !isSelf(ref.source, policy, options.askBranch)) return readSourced(ref, ref.source, at);
    const repo = (ref.source && policy) || options;
    const entry = fileOf(repo.tree, { path: ref.path }, at);
    const file = repo.nameOf?.(ref.path) ?? ref.path;
    return { ...ref, file, entry, kind: ref.source ? "tracked" : "local", from: "working-tree" };
  };
}

function fileOf(root: Tree, { source, path }: PresetRef, at: Position): Entry {
  const { node } = resolveInside(root, path, at);
  if (node && !isTree(node) && node.mode !== MODE.submodule) return node;
  const directory = prefixOf(path);
  const names = [...subtree(root, directory).children().keys()].filter((name) => /\.ya?ml$/.test(name));
  const others = names.filter((name) => !name.startsWith(".")).map((name) => directory + name);
  const where = source ? ` in ${source.url}${source.ref === undefined ? "" : ` at ${source.ref}`}` : "";
  throw new ReconcileError("config", {
    ...at,
    message: `There is no preset "${path}"${where}.`,
    hint: others.length > 0 ? suggest(path, others) : "A preset's path starts at the root of its repo.",
  });
}

/** An `open` that refuses repos on this machine, for a config that was itself fetched. */
export function networkOnly(open: OpenSource): OpenSource {
  return (url, ref) => {
    refuseLocal(url, "A fetched config");
    return open(url, ref);
  };
}
