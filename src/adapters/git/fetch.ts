import { MAX_PATHS } from "../../core/data/limits.js";
import { ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { isCommitId } from "../../core/pins/ref.js";
import { MODE, objectId } from "../../core/tree.js";
import { listTree, treeIdOf } from "./objects.js";
import type { Environment } from "./process.js";
import { askRemote, FETCH, missingObject, partialClone, type Remote, remoteError, runRemote } from "./remote.js";
import { type ObjectStore, withStore } from "./store.js";

/** A commit with all its trees and blobs, by id. */
export interface Snapshot {
  revision: string;
  objects: ReadonlyMap<string, Buffer>;
}

const LISTING_SECONDS = 60;
const SCRATCH = [
  ["fetch.unpackLimit", "1"],
  ["core.fsync", "none"],
] as const;
/** Server messages for a commit that is missing, or that may not be fetched by its id. */
const NOT_BY_ID = /not our ref|unadvertised object|does not support shallow|couldn't find remote ref/i;

/**
 * Commit ids by full ref name, with tags peeled: for all branches and tags, or for the ref `only`. If that is `HEAD`,
 * the branch that it points at is listed first.
 */
export function listRefs(remote: Remote, env: Environment, only?: string): Promise<Map<string, string>> {
  return withStore(env, async (store) => {
    const args = only === undefined ? ["--heads", "--tags", "origin"] : ["--symref", "--", "origin", only];
    const options = { env, repository: store.newRepository(), timeoutSeconds: LISTING_SECONDS };
    const listing = await askRemote("read", remote, ["ls-remote", ...args], options);
    const named = listing.replace(/^ref: (.+)\tHEAD\n(\w+)(?=\tHEAD$)/m, "$2\t$1\n$2");
    const rows = named.matchAll(/^([\da-f]{40})\t(.+?)(?:\^\{\})?$/gm);
    // A peeled row follows its tag's row, and so replaces it in the map.
    return new Map([...rows].map(([, id = "", name = ""]) => [name, id]));
  });
}

/** Fetches one commit without its history. For an abbreviated id, or from an old server, all history is fetched. */
export function fetchSnapshot(remote: Remote, env: Environment, revision: string): Promise<Snapshot> {
  return withStore(env, async (store) => {
    const fetch = (...args: string[]) =>
      runRemote(remote, [...FETCH, ...args], { env, repository: store.newRepository(), config: SCRATCH });
    let result = isCommitId(revision) ? await fetch("--depth=1", "--", "origin", revision) : undefined;
    if (!result || (!result.ok && NOT_BY_ID.test(result.stderr))) {
      result = await fetch("--", "origin", "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*");
    }
    if (!result.ok) throw remoteError("fetch", remote, result);

    const commit = await store.read(`${revision}^{commit}`);
    if (!commit) {
      throw new ReconcileError("not-found", {
        message: `${remote.url} has no commit ${revision}.`,
        hint: "If its history was rewritten, pin another commit, or run `stagefreight lock --update`.",
      });
    }
    return readSnapshot(store, commit, remote.url);
  });
}

async function readSnapshot(store: ObjectStore, commit: Buffer, url: string): Promise<Snapshot> {
  const revision = objectId("commit", commit);
  const objects = new Map([[revision, commit]]);
  const sizes = new Map<string, Promise<number>>();
  /** Reads an object and everything below it, and returns the number of paths. */
  const collect = (id: string, isTree: boolean): Promise<number> =>
    remember(sizes, id, async () => {
      const bytes = await store.read(id);
      if (!bytes) throw missingObject(url, id);
      objects.set(id, bytes);
      const rows = isTree ? listTree(bytes).filter(({ mode }) => mode !== MODE.submodule) : [];
      const below = await Promise.all(rows.map((row) => collect(row.id, row.mode === undefined)));
      return below.reduce((sum, size) => sum + size, 1);
    });
  if ((await collect(treeIdOf(commit), true)) <= MAX_PATHS) return { revision, objects };
  const message = `${url} has more than ${MAX_PATHS} files and directories.`;
  throw new ReconcileError("limit", { message, hint: "Keep layers and presets in a smaller repo." });
}

/** The `git log` arguments whose output `earliestDay` reads. */
export const ROOT_COMMITS = ["log", "--max-parents=0", "--format=%at", "--no-show-signature"];

export function earliestDay(log: string): string {
  return new Date(Math.min(...log.trim().split("\n").map(Number)) * 1000).toISOString().slice(0, 10);
}

/** The day (UTC) of the first commit of a remote's default branch. Only commits are fetched, where the server allows. */
export function fetchFirstCommitDate(remote: Remote, env: Environment): Promise<string> {
  return withStore(env, async (store) => {
    const options = { env, repository: store.newRepository(), config: [...SCRATCH, ...partialClone("tree:0")] };
    const ask = (...args: string[]) => askRemote("fetch the history of", remote, args, options);
    await ask(...FETCH, "--filter=tree:0", "--", "origin", "HEAD");
    return earliestDay(await ask(...ROOT_COMMITS, "FETCH_HEAD"));
  });
}
