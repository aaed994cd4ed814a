import { resolve } from "node:path";
import type { Snapshot } from "../../adapters/git/fetch.js";
import type { Remote } from "../../adapters/git/remote.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import { type GitAddress, parseGitAddress } from "../../core/git-address.js";
import { confinedDirectory, type LayerDirectory } from "../../core/layer-directory.js";
import { memoize, once, remember } from "../../core/memo.js";
import { onDemand } from "../../core/need.js";
import { type Drift, driftTo, type Pinned } from "../../core/pins/lock.js";
import { checkRequested, isCommitId, refKey, SEMVER_PREFIX } from "../../core/pins/ref.js";
import type { RevisionInUse } from "../../core/pins/versions.js";
import { suggest } from "../../core/suggest.js";
import type { Tree } from "../../core/tree.js";
import type { Context } from "../context.js";

/** The part of `Access` that is needed here. */
interface Remotes {
  remote(url: string): Remote;
}

interface ResolvedRef {
  revision: string;
  /** The default branch is a `branch`, and a `semver:` range a `tag`. */
  kind: "branch" | "tag" | "commit";
  /** The tag that a `semver:` range picked. */
  tag?: string;
  /** The branch that `HEAD` names, if that was asked for. */
  branch?: string;
}

interface GitSource extends ResolvedRef {
  tree: Tree;
}

const PARALLEL_FETCHES = 8;
const ABBREVIATED = /^[\da-f]{7,40}$/i;

// A run with only local layers loads none of this.
const loadGit = once(async () => {
  const [cache, fetch, { default: pLimit }] = await Promise.all([
    import("../../adapters/git/cache.js"),
    import("../../adapters/git/fetch.js"),
    import("p-limit"),
  ]);
  return { cache, fetch, limit: pLimit(PARALLEL_FETCHES) };
});

/**
 * The git repos that one run reads. Each is listed once and each commit is fetched once, so the whole run sees one
 * revision of a ref. A commit that is in the cache costs no network and no git process.
 *
 * Errors are `unreachable` or `denied` if a repo cannot be read, and `config` if it lacks the branch or tag.
 */
export class GitSources {
  readonly #access: () => Promise<Remotes> | Remotes;
  readonly #logins = new Map<string, NonNullable<GitAddress["login"]>>();
  readonly #remotes = new Map<string, Remote>();
  readonly #snapshots = new Map<string, Promise<Snapshot>>();
  readonly #opened = new Map<string, () => GitSource>();
  readonly #dirs = new Map<string, LayerDirectory>();

  /** `access` may be a function, which is called when the network is first needed. */
  constructor(
    private readonly context: Context,
    access: Remotes | (() => Promise<Remotes>),
    private readonly cacheDir?: string,
  ) {
    this.#access = typeof access === "function" ? once(access) : () => access;
  }

  /** The commit that `ref` names, or the tip of the default branch. May throw a `Need`. */
  open(url: string, ref = "HEAD", held?: RevisionInUse): GitSource {
    return remember(this.#opened, JSON.stringify([url, ref, held]), () =>
      onDemand(async () => {
        const resolved = await this.resolve(url, ref, held);
        return { ...resolved, tree: await this.#tree(this.admit(parseGitAddress(url, {})), resolved.revision) };
      }),
    )();
  }

  /** The root of the commit that `requested` resolved to. Relative refs cannot leave it. May throw a `Need`. */
  dir(address: string, requested: string, revision: string): LayerDirectory {
    const { url } = parseGitAddress(address, {});
    return remember(this.#dirs, `${url} ${requested} ${revision}`, () =>
      confinedDirectory(this.open(address, revision).tree, (path) => ({
        label: refKey({ kind: "git", url, requested, path }),
        origin: { kind: "git", url, requested, revision, path },
      })),
    );
  }

  /** Stores the login of an address for later fetches, and returns the URL without it. */
  admit({ url, login }: GitAddress): string {
    if (login && !this.#logins.has(url)) {
      if (login.token) this.context.mask(login.token);
      this.#logins.set(url, login);
    }
    return url;
  }

  /** What `ref` names now, without fetching its files. A `semver:` range never goes below what is `held`. */
  async resolve(address: string, ref = "HEAD", held?: RevisionInUse): Promise<ResolvedRef> {
    const url = this.admit(parseGitAddress(address, {}));
    checkRequested(ref, {});
    if (isCommitId(ref)) return { revision: ref.toLowerCase(), kind: "commit" };

    const isOther = ref === "HEAD" || /^refs\/(?!heads\/|tags\/)/.test(ref);
    const refs = await this.#list(url, isOther ? ref : undefined);
    const named = (prefix: string) =>
      new Map(
        [...refs].filter(([name]) => name.startsWith(prefix)).map(([name, id]) => [name.slice(prefix.length), id]),
      );
    const missing = (what: string, hint: string) =>
      new ReconcileError("config", { message: `${url} has no ${what}.`, hint });

    if (ref.startsWith(SEMVER_PREFIX)) {
      const { highestTag } = await import("../../core/pins/versions.js");
      const range = ref.slice(SEMVER_PREFIX.length);
      const found = highestTag(named("refs/tags/"), range, held);
      if (!found) throw missing(`tag in the range ${range}`, "Tag a release such as v1.2.0, or widen the range.");
      return { ...found, kind: "tag" };
    }
    // The order in which git itself reads a name.
    for (const name of [ref, `refs/${ref}`, `refs/tags/${ref}`, `refs/heads/${ref}`]) {
      const revision = refs.get(name);
      if (revision && name === "HEAD") return { revision, kind: "branch", branch: [...named("refs/heads/").keys()][0] };
      if (revision) return { revision, kind: name.startsWith("refs/tags/") ? "tag" : "branch" };
    }
    if (ABBREVIATED.test(ref)) return { revision: (await this.#fetch(url, ref)).revision, kind: "commit" };
    if (ref === "HEAD") throw missing("default branch", "Push a first commit, or name a branch.");
    const known = [...named("refs/heads/").keys(), ...named("refs/tags/").keys()];
    throw missing(`branch or tag "${ref}"`, suggest(ref, known));
  }

  /** Compares a pin with what its ref names now. */
  async drift(url: string, pinned: Pinned, tag?: string): Promise<Drift> {
    const { requested, locked } = pinned;
    if (ABBREVIATED.test(requested) && locked.startsWith(requested.toLowerCase())) return driftTo(locked, pinned);
    const current = await attemptAsync(this.resolve(url, requested, { revision: locked, tag }));
    if (current instanceof ReconcileError) return { ...pinned, status: "unknown", reason: current.message };
    return driftTo(current.revision, pinned);
  }

  readonly #list = memoize(async (url: string, only: string | undefined) => {
    const { fetch } = await loadGit();
    return this.#connect(url, (remote) => fetch.listRefs(remote, this.context.env, only));
  });

  #fetch(url: string, revision: string): Promise<Snapshot> {
    return remember(this.#snapshots, `${url} ${revision}`, async () => {
      const { fetch } = await loadGit();
      const snapshot = await this.#connect(url, (remote) => fetch.fetchSnapshot(remote, this.context.env, revision));
      this.#snapshots.set(`${url} ${snapshot.revision}`, Promise.resolve(snapshot));
      return snapshot;
    });
  }

  async #connect<T>(url: string, task: (remote: Remote) => Promise<T>): Promise<T> {
    const [{ limit }, access] = await Promise.all([loadGit(), this.#access()]);
    const usual = remember(this.#remotes, url, () => access.remote(url));
    const login = this.#logins.get(url);
    if (!login) return limit(task, usual);
    return limit(task, { url, login: async () => login }).catch((error: unknown) => {
      // A name with no password is either a token, or just the name that a credential helper should look up.
      if (login.token || !(error instanceof ReconcileError && error.code === "denied")) throw error;
      return limit(task, usual);
    });
  }

  readonly #tree = memoize(async (url: string, revision: string): Promise<Tree> => {
    const { cache } = await loadGit();
    const { cwd, env, warn } = this.context;
    const root = resolve(cwd, this.cacheDir ?? cache.cacheDirectory(env));
    const commits = new cache.CommitCache(root, url);
    const cached = commits.open(revision);
    const load = once(async () => {
      if (cached)
        warn({ message: `The cached copy of ${url} at ${revision} fails its integrity check. Fetching it again.` });
      const snapshot = await this.#fetch(url, revision);
      if (snapshot.revision !== revision) {
        const hint = `Use the commit that it points at, ${snapshot.revision}.`;
        throw new ReconcileError("not-found", { message: `${revision} is a tag of ${url}, not a commit.`, hint });
      }
      try {
        commits.save(snapshot, cached !== undefined);
      } catch (error) {
        const message = `Could not write to the cache: ${(error as Error).message}.`;
        warn({ message, hint: "Set TREELAY_CACHE_DIR to a directory that can be written." });
      }
      return snapshot.objects;
    });
    if (!cached) await load();
    const fetched = onDemand(load);
    return cache.commitTree(revision, (type, id, path) => cached?.(type, id, path) ?? (fetched().get(id) as Buffer));
  });
}
