import { posix } from "node:path";
import type { FileListings, ForgeRepo, Survey, SurveyRequest } from "../../adapters/forges/forge.js";
import { ignoreFailure } from "../../core/errors.js";
import { gather, Need } from "../../core/need.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../core/paths.js";
import { type Entry, entryAt, lazyEntry, MODE, type Mode, type Tree } from "../../core/tree.js";
import { SUMMARY_PATHS } from "../../core/update/state/state.js";

export type SurveyPaths = Pick<SurveyRequest, "texts" | "ids">;

export const USUAL_PATHS: SurveyPaths = {
  texts: [CONFIG_FILE, ...SUMMARY_PATHS.texts],
  ids: [MANAGED_FILE, ...SUMMARY_PATHS.ids],
};

/** After this many extra requests to the forge, a fetch is cheaper. */
const MAX_ROUNDS = 6;

/** Thrown where the forge's API cannot give the data that the core needs. */
export class NeedsFetch {}

/** Throws `NeedsFetch` from inside the core. It is wrapped in a `Need`, which no code there catches. */
export function needFetch(): never {
  throw new Need([() => Promise.reject(new NeedsFetch())]);
}

/** The files that a survey returned, as a tree. Reading any other path asks the forge for it. */
export class ForgeFileTree {
  readonly #files = new Map<string, Entry | undefined>();
  readonly #texts = new Set<string>();
  readonly #ids = new Set<string>();
  readonly #listings = new Map<string, ReturnType<FileListings["get"]>>();
  readonly #blobs = new Map<string, Buffer>();
  readonly #base: string | undefined;
  #rounds = 0;

  constructor(
    private readonly forge: ForgeRepo,
    survey: Survey,
    private readonly request: SurveyRequest,
    private readonly slots: readonly string[],
  ) {
    this.#base = request.base ?? survey.defaultBranch;
    this.#record(request, survey);
  }

  /** The paths asked for so far. Other repos of the same template will need them too. */
  get paths(): SurveyPaths {
    return { texts: [...this.#texts], ids: [...this.#ids].filter((path) => !this.#texts.has(path)) };
  }

  get tree(): Tree {
    return {
      ...this.#directory(""),
      expect: (paths) => void gather([() => this.require(paths), () => this.#list(paths.listings)], (ask) => ask()),
      filesIn: (directory) => this.#filesIn(directory),
      slots: this.slots,
    };
  }

  #list(requested: readonly string[]): void {
    const directories = [...new Set(requested)].filter((directory) => !this.#listings.has(directory));
    if (directories.length === 0) return;
    const ask = async () => {
      const found =
        this.#base === undefined ? undefined : await this.forge.listFiles?.({ base: this.#base, directories });
      for (const directory of directories) this.#listings.set(directory, found?.get(directory));
    };
    throw new Need([ask]);
  }

  #filesIn(directory: string): Map<string, Entry> {
    this.#list([directory]);
    const withText = (path: string, id: string, mode: Mode) => {
      const get = () => {
        this.require({ texts: [path], ids: [] });
        return (entryAt(this.tree, path) ?? needFetch()).bytes;
      };
      return lazyEntry(id, mode, get);
    };
    const rows = this.#listings.get(directory) ?? needFetch();
    return new Map(
      rows.flatMap(({ name, id, mode }) =>
        mode && mode !== MODE.submodule ? [[name, withText(posix.join(directory, name), id, mode)] as const] : [],
      ),
    );
  }

  /** The content with this id, if the forge has given it. */
  readonly blob = (id: string): Buffer | undefined => this.#blobs.get(id);

  /** Requests any of these texts that are new, so that `blob` has them. On a failure, git fetches them later. */
  async learnTexts(paths: readonly string[]): Promise<void> {
    const asked = { texts: paths.filter((path) => !this.#texts.has(path)), ids: [] };
    if (asked.texts.length === 0) return;
    const survey = await this.forge.survey({ ...this.request, ...asked, others: [] }).catch(ignoreFailure);
    if (survey) this.#record(asked, survey);
  }

  /** Throws a `Need` for the paths that have not been requested yet. */
  require(paths: SurveyPaths): void {
    const texts = paths.texts.filter((path) => !this.#texts.has(path));
    const ids = paths.ids.filter((path) => !this.#ids.has(path) && !this.#texts.has(path));
    if (texts.length + ids.length === 0) return;
    if (!this.forge.api || this.#rounds >= MAX_ROUNDS) needFetch();
    const ask = async () => {
      this.#rounds++;
      this.#record({ texts, ids }, await this.forge.survey({ ...this.request, texts, ids }));
    };
    throw new Need([ask]);
  }

  #record({ texts, ids }: SurveyPaths, { files }: Survey): void {
    for (const path of texts) this.#texts.add(path);
    for (const path of ids) this.#ids.add(path);
    for (const [path, entry] of files) this.#files.set(path, entry);
    // If the forge could not give a text, forget any entry that has only its id.
    for (const path of texts) {
      const entry = files.get(path);
      if (entry) this.#blobs.set(entry.id, entry.bytes);
      else if (!files.has(path)) this.#files.delete(path);
    }
  }

  #directory(prefix: string): Tree {
    const get = (name: string): Entry | Tree | undefined => {
      const path = prefix + name;
      const isDirectory = [...this.#texts, ...this.#ids].some((known) => known.startsWith(`${path}/`));
      if (isDirectory) return this.#directory(`${path}/`);
      if (!this.#files.has(path)) return this.#ask(path);
      const entry = this.#files.get(path);
      // GitLab answers for a directory as for a missing file, so a name with no file may have files below it.
      if (!entry) return this.#directory(`${path}/`);
      if (this.#texts.has(path)) return entry;
      return lazyEntry(entry.id, entry.mode, () => this.#ask(path));
    };
    // A survey can only look names up. Any other use of this map, such as iterating it, needs a fetch.
    const children = new Proxy(new Map(), { get: (_, key) => (key === "get" ? get : needFetch) });
    return { children: () => children };
  }

  #ask(path: string): never {
    this.require({ texts: [path], ids: [] });
    return needFetch();
  }
}
