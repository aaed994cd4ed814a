import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { toJson } from "../../data/node.js";
import { attempt, orNothing, ReconcileError } from "../../errors.js";
import { matcher } from "../../glob.js";
import { splitRule } from "../../layers/graph/selector.js";
import { valueAt } from "../../merge/layering/value-at.js";
import { gather } from "../../need.js";
import { prefixOf } from "../../paths.js";
import { entryAt, isRegularFile, sameEntry, type Tree, textOf } from "../../tree.js";

interface Ecosystem {
  manifest: RegExp;
  /** Here and below, spaces separate the items. */
  locks: string;
  /** The keys that a lock file follows from, or in a file without keys the lines. */
  dependencies: string | RegExp;
  /** Where a directory with a lock file lists the directories below it that share it. */
  members?: string;
}

const NODE_KEYS = "overrides catalog catalogs patchedDependencies";
const CODE_LINES = /^\s*[^#\s].*/gm;

const ECOSYSTEMS: readonly Ecosystem[] = [
  {
    manifest: /^package\.json$/,
    locks: "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb deno.lock",
    dependencies: `dependencies devDependencies optionalDependencies peerDependencies peerDependenciesMeta resolutions workspaces pnpm ${NODE_KEYS}`,
    members: "package.json#/workspaces pnpm-workspace.yaml#/packages deno.json#/workspace",
  },
  {
    manifest: /^pnpm-workspace\.yaml$/,
    locks: "pnpm-lock.yaml",
    dependencies: `packages packageExtensions ${NODE_KEYS}`,
  },
  {
    manifest: /^deno\.jsonc?$/,
    locks: "deno.lock",
    dependencies: "imports workspace",
    members: "deno.json#/workspace",
  },
  {
    manifest: /^pyproject\.toml$/,
    locks: "uv.lock poetry.lock pdm.lock pixi.lock",
    dependencies: `project/dependencies project/optional-dependencies project/requires-python dependency-groups
      tool/uv tool/pixi tool/pdm/dev-dependencies tool/poetry/dependencies tool/poetry/dev-dependencies
      tool/poetry/group tool/poetry/extras tool/poetry/source`,
    members: "pyproject.toml#/tool/uv/workspace/members",
  },
  { manifest: /^Pipfile$/, locks: "Pipfile.lock", dependencies: "packages dev-packages requires source" },
  { manifest: /^go\.mod$/, locks: "go.sum", dependencies: /^(?!\s*\/\/).*?\S+ v\d\S*/gm },
  {
    manifest: /^Cargo\.toml$/,
    locks: "Cargo.lock",
    dependencies: `dependencies dev-dependencies build-dependencies target patch replace
      workspace/dependencies workspace/members`,
    // A path dependency is a member without being listed.
    members: "Cargo.toml#/workspace",
  },
  {
    manifest: /^composer\.json$/,
    locks: "composer.lock",
    dependencies: "require require-dev conflict replace provide repositories minimum-stability config/platform",
  },
  { manifest: /^Gemfile$/, locks: "Gemfile.lock", dependencies: CODE_LINES },
  { manifest: /\.gemspec$/, locks: "Gemfile.lock", dependencies: /\.add_\w*dependency.*/g },
  { manifest: /^Podfile$/, locks: "Podfile.lock", dependencies: CODE_LINES },
  { manifest: /^mix\.exs$/, locks: "mix.lock", dependencies: /\{:\w+, .*\}/g },
  {
    manifest: /^pubspec\.yaml$/,
    locks: "pubspec.lock",
    dependencies: "dependencies dev_dependencies dependency_overrides",
  },
  { manifest: /^Chart\.yaml$/, locks: "Chart.lock", dependencies: "dependencies" },
];

const words = (text = "") => text.match(/\S+/g) ?? [];

interface StaleLock {
  manifest: string;
  lock: string;
}

/** The lock files that are the same in both trees, though a manifest among `paths` has other dependencies. May throw a `Need`. */
export function staleLocks(paths: Iterable<string>, before: Tree, after: Tree): StaleLock[] {
  return gather(paths, (manifest) => {
    const ecosystem = ECOSYSTEMS.find((each) => each.manifest.test(posix.basename(manifest)));
    if (!ecosystem) return [];
    const isUnchanged = (path: string) => sameEntry(entryAt(before, path), entryAt(after, path));
    const locks = locksOf(manifest, ecosystem, after).filter(isUnchanged);
    if (locks.length === 0 || isUnchanged(manifest)) return [];
    const [old, fresh] = gather([before, after], (tree) => dependenciesIn(tree, manifest, ecosystem));
    return isDeepStrictEqual(old, fresh) ? [] : locks.map((lock) => ({ manifest, lock }));
  }).flat();
}

/** Those beside the manifest, or else those of the nearest workspace that has it as a member. */
function locksOf(manifest: string, { locks, members }: Ecosystem, tree: Tree): string[] {
  const own = prefixOf(manifest);
  for (let prefix = own; ; prefix = prefixOf(prefix.slice(0, -1))) {
    const found = words(locks).flatMap((name) => (entryAt(tree, prefix + name) ? prefix + name : []));
    const listsIt = (source: string) => isMember(own.slice(prefix.length, -1), tree, prefix + source);
    if (found.length > 0 && (prefix === own || words(members).some(listsIt))) return found;
    if (prefix === "") return [];
  }
}

/** What stands at `source`, a file and a pointer, may be no list of globs. Then it takes in every directory. */
function isMember(directory: string, tree: Tree, source: string): boolean {
  const [file, pointer = ""] = splitRule(source);
  const listed = orNothing(() => keyIn(tree, file, pointer));
  if (!Array.isArray(listed)) return listed !== undefined;
  const globs = listed.map((glob) => posix.normalize(String(glob)).replace(/\/$/, ""));
  return matcher(globs.filter((glob) => !glob.startsWith("!")))(directory);
}

function keyIn(tree: Tree, file: string, pointer: string): unknown {
  const entry = entryAt(tree, file);
  const node = isRegularFile(entry) ? valueAt({ file, text: textOf(entry) }, pointer) : undefined;
  return node && toJson(node);
}

/** Of a manifest that does not parse, any change counts. */
function dependenciesIn(tree: Tree, manifest: string, { dependencies }: Ecosystem): unknown {
  const entry = entryAt(tree, manifest);
  if (dependencies instanceof RegExp) {
    return ((entry && textOf(entry).match(dependencies)) ?? []).map((line) => line.trim());
  }
  const values = attempt(() => words(dependencies).map((key) => keyIn(tree, manifest, `/${key}`)));
  return values instanceof ReconcileError ? entry?.id : values;
}
