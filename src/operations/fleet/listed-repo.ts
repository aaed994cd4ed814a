import { posix } from "node:path";
import { batched } from "../../adapters/batch.js";
import { listedTreeId, type TreeRow } from "../../adapters/git/objects.js";
import { ignoreFailure } from "../../core/errors.js";
import { once } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import { MANAGED_FILE, STATE_DIRECTORY } from "../../core/paths.js";
import { type Entry, lazyEntry, type Tree } from "../../core/tree.js";
import { isPackFile } from "../../core/update/state/slots.js";
import { branchWith, type RepoSnapshot } from "../pull-request/fetch.js";
import { pullsFrom } from "../pull-request/surveyed.js";
import type { SatelliteCheck } from "./check.js";
import { needFetch } from "./forge-file-tree.js";

const FIRST_DIRECTORIES = ["", STATE_DIRECTORY, posix.dirname(MANAGED_FILE)];
/** A plan that reads more, as the search for a moved file may, is cheaper with a fetch. */
const MOST_DIRECTORIES = 24;
const MOST_SHARED_OBJECTS = 4096;
const MOST_SHARED_BYTES = 65_536;

/** A cache of git objects by id, which satellites of one template share. The first repo to need one loads it. */
class SharedObjects<T extends { length: number }> {
  readonly #loaded = new Map<string, T>();
  readonly #loading = new Map<string, Promise<T | undefined>>();

  /** Gives the object, or throws a `Need`. If `load` has none, the repo is fetched. */
  reader(id: string, load: () => Promise<T | undefined>): () => T {
    const own = () => this.#load(id, load);
    const read = onDemand(() => this.#loading.get(id)?.then((value) => value ?? own()) ?? own());
    return () => this.#loaded.get(id) ?? read() ?? needFetch();
  }

  async #load(id: string, load: () => Promise<T | undefined>): Promise<T | undefined> {
    const loading = load().catch(ignoreFailure);
    this.#loading.set(id, loading);
    const value = await loading;
    this.#loading.delete(id);
    if (value && value.length <= MOST_SHARED_BYTES && this.#loaded.size < MOST_SHARED_OBJECTS)
      this.#loaded.set(id, value);
    return value;
  }
}

/**
 * Reads satellites through their forge's listings, many in a request, for a plan that writes nothing. Each directory
 * and file is checked against the id that its parent lists, so the plan sees just what a fetch would give it.
 */
export class ListedRepos {
  readonly #trees = new SharedObjects<readonly TreeRow[]>();
  readonly #blobs = new SharedObjects<Buffer>();

  /**
   * `undefined` if the forge cannot list the base, or if a branch of ours is there, which only git can read. With
   * `skipsBranches`, a branch with no open pull request is left unread instead.
   */
  async open(
    check: SatelliteCheck,
    base: string,
    fetchBlob: (id: string) => Promise<Buffer>,
    { skipsBranches = false } = {},
  ): Promise<(RepoSnapshot & { hasUnreadBranch: boolean }) | undefined> {
    const { forge, survey, branches: names, files } = check;
    const list = async (branch: string, directories: string[]) =>
      forge.listFiles?.({ base: branch, directories, isWhole: true }).catch(ignoreFailure);
    const pulls = names.map((name) => ({ name, ...pullsFrom(survey, name) }));
    if (pulls.some(({ open, isSpent }) => open || (isSpent === false && !skipsBranches))) return undefined;

    const isMissing = async (branch: string) => (await list(branch, [""]))?.get("")?.length === 0;
    const [first, areGone] = await Promise.all([
      list(base, FIRST_DIRECTORIES),
      Promise.all(pulls.map(({ name, isSpent }) => isSpent ?? isMissing(name))),
    ]);
    const root = first?.get("");
    const hasUnreadBranch = areGone.includes(false);
    if (!root?.length || (hasUnreadBranch && !skipsBranches)) return undefined;

    let listed = 0;
    const listMore = batched(async (paths: string[]) => {
      listed += paths.length;
      return listed > MOST_DIRECTORIES ? undefined : list(base, paths.sort());
    });
    const readTexts = batched((paths: string[]) => files.learnTexts(paths));
    const file = (path: string, id: string) => {
      const read = this.#blobs.reader(id, async () => {
        if (!isPackFile(path)) await readTexts(path);
        return files.blob(id) ?? fetchBlob(id);
      });
      return () => files.blob(id) ?? read();
    };
    const directory = (path: string, rows: () => readonly TreeRow[], id?: string): Tree => {
      const child = ({ name, id, mode }: TreeRow): [string, Entry | Tree] => {
        const inner = posix.join(path, name);
        if (mode) return [name, lazyEntry(id, mode, file(inner, id))];
        const checked = (found?: readonly TreeRow[]) => (found && listedTreeId(found) === id ? found : undefined);
        const load = async () => checked((await listMore(inner))?.get(inner));
        const known = checked(first?.get(inner));
        return [name, directory(inner, known ? () => known : this.#trees.reader(id, load), id)];
      };
      return { id, children: once(() => new Map(rows().map(child))) };
    };
    return {
      forge,
      // The commit's id is needed only to read a branch of ours or to push, and both take a fetch.
      base: { id: "", parents: [], message: "", tree: directory("", () => root) },
      baseName: base,
      hasUnreadBranch,
      branches: new Map(names.map((name) => [name, branchWith(forge, survey, name)])),
    };
  }
}
