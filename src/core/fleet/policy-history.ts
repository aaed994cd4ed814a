import { posix } from "node:path";
import { MANIFEST_FILES } from "../layers/graph/manifest.js";
import { contributionsTo } from "../layers/inspect/explain.js";
import { remember } from "../memo.js";
import { CONFIG_FILE, MANAGED_FILE, PIN_FILE } from "../paths.js";
import type { State } from "../update/state/state.js";
import type { DesiredState } from "./desired-state.js";

export interface PolicyCommit {
  /** Empty for the changes that a previewed checkout has not committed. */
  id: string;
  subject: string;
  author: string;
}

export interface LogEntry extends PolicyCommit {
  /** `before` is the blob that stood there. */
  files: Array<{ path: string; before: string | undefined; isDeleted: boolean }>;
}

/** One commit's change to one file. `age` is 0 for the newest commit. */
interface Edit {
  commit: PolicyCommit;
  age: number;
  before: string | undefined;
}

/** A change that a repo lacks. */
interface PendingChange {
  desired: DesiredState;
  state: State | undefined;
  paths: readonly string[];
  /** The repo last had these paths from the oldest of these commits of the policy. They may be abbreviated. */
  since: readonly string[];
  /** The template's output differs from the baseline. If not, a rule such as `enforce` causes the change. */
  hasNewOutput: boolean;
}

export const SHORT_ID = 12;

/** The recent commits of a policy's default branch, by the files that they changed. */
export class PolicyHistory {
  readonly #ages = new Map<string, number>();
  readonly #edits = new Map<string, Edit[]>();

  /** `log` has the newest commit first, and paths from the policy's own directory. */
  constructor(log: readonly LogEntry[]) {
    for (const [age, { files, ...commit }] of log.entries()) {
      this.#ages.set(commit.id.slice(0, SHORT_ID), age);
      for (const { path, before, isDeleted } of files) {
        for (const name of isDeleted ? withoutSuffixes(path) : [path]) {
          remember(this.#edits, name, () => []).push({ commit, age, before });
        }
      }
    }
  }

  /**
   * The commits behind a change, newest first: those that edited its files in a layer. Where there is none, a value, a
   * rule or a pin has caused it, so those that edited the config or a manifest. None for a remote layer that moved.
   */
  commitsBehind({ desired, state, paths, since, hasNewOutput }: PendingChange): PolicyCommit[] {
    const ages = since.map((commit) => this.#ages.get(commit.slice(0, SHORT_ID)) ?? Number.POSITIVE_INFINITY);
    const limit = ages.length > 0 ? Math.max(...ages) : Number.POSITIVE_INFINITY;
    const isRecent = ({ age }: Edit) => age < limit;
    const labels = desired.graph.layers.slice(0, -1).map(({ dir }) => dir.label);

    const editsOf = (path: string) => this.#editsOf(sourcesOf(desired, labels, state, path));
    const own = (hasNewOutput ? paths : []).flatMap((path) => {
      const edits = editsOf(path);
      // Other pull requests move `since` past a file that still waits. For a copied file, its baseline tells exactly.
      const isOneFile = (desired.composition.files.get(path)?.contributions.length ?? 1) === 1;
      const first = isOneFile ? edits.findIndex(({ before }) => before === state?.files.get(path)?.id) : -1;
      return first >= 0 && path !== MANAGED_FILE ? edits.slice(0, first + 1) : edits.filter(isRecent);
    });
    const manifests = labels.flatMap((label) => MANIFEST_FILES.map((name) => posix.join(label, name)));
    const settings = () => this.#editsOf(hasNewOutput ? [...manifests, CONFIG_FILE, PIN_FILE] : manifests);
    let edits = own.length > 0 ? own : settings().filter(isRecent);
    if (edits.length === 0 && hasNewOutput) edits = paths.flatMap((path) => editsOf(path).slice(0, 1));
    return [...new Set(edits.sort(byAge).map(({ commit }) => commit))];
  }

  has(commit: string): boolean {
    return this.#ages.has(commit.slice(0, SHORT_ID));
  }

  newestFirst(commits: readonly PolicyCommit[]): PolicyCommit[] {
    const ageOf = ({ id }: PolicyCommit) => this.#ages.get(id.slice(0, SHORT_ID)) ?? 0;
    return commits.toSorted((a, b) => ageOf(a) - ageOf(b));
  }

  #editsOf(files: readonly string[]): Edit[] {
    return [...new Set(files)].flatMap((file) => this.#edits.get(file) ?? []).sort(byAge);
  }
}

const byAge = (a: Edit, b: Edit) => a.age - b.age;

/** The output path of a deleted source file is unknown, so all are tried: `ci.yml.tmpl`, `ci.yml`, `ci`. */
function withoutSuffixes(path: string): string[] {
  const suffix = posix.extname(path);
  return suffix ? [path, ...withoutSuffixes(path.slice(0, -suffix.length))] : [path];
}

/** The files of the policy that make, or made, a path of the repo. */
function sourcesOf({ composition }: DesiredState, labels: string[], state: State | undefined, path: string): string[] {
  if (path === MANAGED_FILE) return [CONFIG_FILE];
  const steps = contributionsTo(composition, path);
  const layers = [...labels, state?.files.get(path)?.layer ?? []].flat();
  return [
    ...steps.map(({ layer, source }) => posix.join(layer.dir.label, source)),
    ...layers.map((label) => posix.join(label, path)),
  ];
}
