import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDirectory } from "../../adapters/disk/paths.js";
import { diskTree } from "../../adapters/disk/tree.js";
import type { FileRequest, FoundFiles, ListedRepo, RepoTraits } from "../../adapters/forges/list-repos.js";
import { RemoteRepo } from "../../adapters/git/repo.js";
import type { StorePool } from "../../adapters/git/store.js";
import { compareText } from "../../core/collections.js";
import { cloneUrl, webUrl } from "../../core/config/anchor.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import { entryAt, isTree } from "../../core/tree.js";
import type { Access } from "./access.js";

/** A forge, and the org whose token is used there. */
interface Account {
  forge: ForgeSettings;
  org: string;
}

/** The directories in a directory, in order, without hidden ones. */
export function directoriesIn(directory: string): string[] {
  const children = [...diskTree(directory).children()];
  return children.flatMap(([name, node]) => (isTree(node) && !name.startsWith(".") ? [name] : [])).sort();
}

const listerAt = async ({ forge, org }: Account, location: string, access: Access) =>
  (await access.repo(forge, location, org)).lister?.();

/** The repos of a group and its subgroups, on a forge or in a directory of bare repos. */
export async function listGroup(
  account: Account & { group: string },
  request: FileRequest,
  access: Access,
): Promise<ListedRepo[]> {
  const { forge, group } = account;
  const url = webUrl(forge, group);
  const lister = await listerAt(account, `${group}/any`, access);
  if (!lister && !url.startsWith("file:")) {
    throw new ReconcileError("usage", { message: `The repos of ${url} cannot be listed.`, hint: "Name each of them." });
  }
  const onDisk = (location: string): ListedRepo => ({
    location,
    visibility: "private",
    topics: [],
    isInactive: false,
    files: (stores) => readFiles(cloneUrl(forge, location), request, stores),
  });
  const repos = lister ? await lister.list(group, request) : bareRepos(fileURLToPath(url), group)?.map(onDisk);
  if (repos) return repos.sort((a, b) => compareText(a.location, b.location));
  const hint = lister ? "Check the name, and that the token has access to it." : "Check the name.";
  throw new ReconcileError("not-found", { message: `There is no group at ${url}.`, hint });
}

function bareRepos(directory: string, group: string): string[] | undefined {
  if (!isDirectory(directory)) return undefined;
  return directoriesIn(directory).flatMap((name) => {
    if (name.endsWith(".git")) return `${group}/${name.slice(0, -".git".length)}`;
    const isClone = isDirectory(join(directory, name, ".git"));
    return (!isClone && bareRepos(join(directory, name), `${group}/${name}`)) || [];
  });
}

function readFiles(url: string, request: FileRequest, stores: StorePool): Promise<FoundFiles> {
  return stores.use(async (store) => {
    const tree = (await new RemoteRepo(store, { remote: { url } }).fetchTips(undefined))?.base.tree;
    return runWithLoads(() => ({
      paths: request.paths.filter((path) => tree && entryAt(tree, path)),
      text: tree && entryAt(tree, request.text)?.bytes.toString(),
    }));
  });
}

/** `undefined` if the forge has no API, or no token can see the repo. */
export async function describeRepo(
  account: Account,
  location: string,
  access: Access,
): Promise<RepoTraits | undefined> {
  const lister = await listerAt(account, location, access);
  return lister?.describe(location).catch((error: unknown) => {
    if (error instanceof ReconcileError && error.code === "denied") return undefined;
    throw error;
  });
}
