import { join } from "node:path";
import { pathToFileURL } from "node:url";
import pLimit from "p-limit";
import { isDirectory } from "../../adapters/disk/paths.js";
import { diskTree } from "../../adapters/disk/tree.js";
import { RemoteRepo } from "../../adapters/git/repo.js";
import { type ObjectStore, StorePool } from "../../adapters/git/store.js";
import { cloneUrl } from "../../core/config/anchor.js";
import { describeProblem, ReconcileError } from "../../core/errors.js";
import type { SourceRepo } from "../../core/infer/copies.js";
import { reasonToLeaveOut, reasonToSkip } from "../../core/infer/kinds.js";
import { generalPath } from "../../core/infer/paths.js";
import { remember } from "../../core/memo.js";
import { gather, runWithLoads } from "../../core/need.js";
import { type Entry, entryOf, isRegularFile, isTree, type Tree, walk } from "../../core/tree.js";
import type { Access } from "../access/access.js";
import type { Context } from "../context.js";
import { isRepository, type RepoSource } from "./sources.js";

const PARALLEL_REPOS = 8;
const MAX_BYTES = 256 * 1024;
/** Stands for a file that is too large to compare, or is a link, so that it need not be kept. */
const NOT_TEXT = Buffer.alloc(1);

async function treeOf({ directory, forge, location }: RepoSource, store: ObjectStore, access: Access): Promise<Tree> {
  if (directory && !isRepository(directory)) return diskTree(directory);
  // Of a clone, only what is committed is read: a file that git ignores may hold a secret.
  const inner = directory && join(directory, ".git");
  const local = inner && pathToFileURL(isDirectory(inner) ? inner : directory).href;
  const remote = local ? { url: local } : access.remote(cloneUrl(forge, location));
  const git = new RemoteRepo(store, { remote });
  const tips = await git.fetchTips(undefined);
  const branches = tips ? [] : [...(await git.listBranches("*")).branches.keys()];
  const { base } = tips ?? (branches.length === 1 ? await git.fetchTips(branches[0]) : undefined) ?? {};
  if (base) return base.tree;
  throw new ReconcileError("not-found", { message: `It has no ${branches.length > 0 ? "default branch" : "commit"}.` });
}

function listPaths(tree: Tree) {
  const skipped: string[] = [];
  const files = walk(
    tree,
    (path, _, node) => isTree(node) && reasonToSkip(path) !== undefined && skipped.push(`${path}/`) > 0,
  );
  return { paths: [...files.keys(), ...skipped], candidates: [...files].filter(([path]) => !reasonToLeaveOut(path)) };
}

/**
 * Lists each repo, and reads only the files whose path another repo has too, each blob once. A repo that was listed
 * before a path became shared is opened a second time.
 */
export async function readRepos(sources: readonly RepoSource[], access: Access, context: Context) {
  const pool = new StorePool(context.env);
  const limit = pLimit(PARALLEL_REPOS);
  const holders = new Map<string, Set<RepoSource>>();
  const blobs = new Map<string, Buffer>();
  const repos = new Map<RepoSource, SourceRepo & { unread: string[] }>();
  const skipped: Array<{ at: string; reason: string }> = [];
  const spellings = (path: string, { location }: RepoSource) => [path, generalPath(path, location)];
  const isCompared = (path: string, source: RepoSource) =>
    spellings(path, source).some((each) => (holders.get(each)?.size ?? 0) > 1);

  const contentOf = (entry: Entry): Entry => {
    if (!isRegularFile(entry) || (entry.size ?? 0) > MAX_BYTES) return entryOf(NOT_TEXT);
    const bytes = blobs.get(entry.id) ?? (entry.bytes.length > MAX_BYTES ? NOT_TEXT : Buffer.from(entry.bytes));
    blobs.set(entry.id, bytes);
    return entryOf(bytes, entry.mode);
  };
  const list = async (source: RepoSource, store: ObjectStore) => {
    const tree = await treeOf(source, store, access);
    const listing = await runWithLoads(() => listPaths(tree));
    for (const path of listing.candidates.flatMap(([path]) => spellings(path, source))) {
      remember(holders, path, () => new Set()).add(source);
    }
    return listing;
  };
  const read = async (source: RepoSource, { paths, candidates }: ReturnType<typeof listPaths>) => {
    const desired = candidates.filter(([path]) => isCompared(path, source));
    const files = new Map(
      await runWithLoads(() => gather(desired, ([path, entry]) => [path, contentOf(entry)] as const)),
    );
    const unread = candidates.map(([path]) => path).filter((path) => !files.has(path));
    repos.set(source, { at: source.at, location: source.location, paths, files, unread });
  };
  const open = (source: RepoSource) =>
    pool
      .use(async (store) => read(source, await list(source, store)))
      .catch((error: unknown) => {
        if (!(error instanceof ReconcileError) || error.code === "disk") throw error;
        repos.delete(source);
        skipped.push({ at: source.at, reason: error.problems.map(describeProblem).join(" ") });
      });

  try {
    let done = 0;
    await limit.map(sources, async (source) => {
      await open(source);
      context.progress(++done, sources.length, source.at);
    });
    await limit.map(
      sources.filter((source) => repos.get(source)?.unread.some((path) => isCompared(path, source))),
      open,
    );
  } finally {
    await pool.close();
  }
  return { repos: sources.flatMap((source) => repos.get(source) ?? []), skipped };
}
