import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import pLimit from "p-limit";
import { isDirectory } from "../../adapters/disk/paths.js";
import { localRepository } from "../../adapters/git/local.js";
import { readOriginUrl } from "../../adapters/git/worktree.js";
import { cloneUrl, groupOf, isLocation, repoKey, splitLocation } from "../../core/config/anchor.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { ReconcileError } from "../../core/errors.js";
import type { Visibility } from "../../core/fleet/catalog/discover.js";
import { isLocalUrl, readAddress, withoutPassword } from "../../core/git-address.js";
import { credentialsOf } from "../../core/init/files.js";
import { providerAt, type Site, splitRemote } from "../../core/init/site.js";
import { remember } from "../../core/memo.js";
import { directoriesIn } from "../access/list-group.js";
import type { Context } from "../context.js";
import { portableAddress } from "./site.js";

/** What one `--from` says, before the policy's own forge is known. */
export interface SourceArgument {
  directory?: string;
  /** Its git address: as given, or a clone's `origin`. */
  address?: string;
  location?: string;
}

/** A repo to read. */
export interface RepoSource {
  /** As the catalog lists it. */
  at: string;
  location: string;
  forge: ForgeSettings;
  /** Read in place of the forge's copy. */
  directory?: string;
  /** It is a directory with no `origin`, so `location` is a guess. */
  isGuessed: boolean;
  /** Known for a repo that a listing gave. */
  visibility?: Visibility;
}

const PARALLEL_PROCESSES = 8;

const isRepoOrGroup = (text: string) => isLocation(text.replace(/\/\*$/, "/all"));

/** Reads the arguments of `--from`. A directory wins over a location of the same name. */
export function parseSources(
  from: readonly string[],
  policyDirectory: string,
  context: Context,
): Promise<SourceArgument[]> {
  const pathOf = (text: string) => (/^file:\/\/\//.test(text) ? fileURLToPath(text) : resolve(context.cwd, text));
  const texts = from.flatMap((text) => {
    const parent = /(^|[/\\])\*$/.test(text) ? pathOf(text.slice(0, -1)) : undefined;
    return parent && isDirectory(parent) ? directoriesIn(parent).map((name) => join(parent, name)) : [text];
  });
  const others = texts.filter((text) => pathOf(text) !== policyDirectory);
  return pLimit(PARALLEL_PROCESSES).map(others, async (text): Promise<SourceArgument> => {
    const directory = pathOf(text);
    if (isDirectory(directory)) return { directory, address: await addressOf(directory, context) };
    if (isRepoOrGroup(text)) return { location: splitLocation(text).location };
    const address = portableAddress(text, context.cwd);
    if (readAddress(address) && isRepoOrGroup(splitRemote(address)?.location ?? "")) return { address };
    const hint = "Give a directory, a git address, group/name or group/*.";
    throw new ReconcileError("usage", { message: `--from "${withoutPassword(text)}" names no repo.`, hint });
  });
}

async function addressOf(directory: string, { env }: Context): Promise<string | undefined> {
  const own = pathToFileURL(directory).href;
  if (localRepository(own) && directory.endsWith(".git")) return own;
  if (!isRepository(directory)) return undefined;
  const origin = await readOriginUrl({ cwd: directory, env });
  return origin && portableAddress(origin, directory);
}

export const isRepository = (directory: string) =>
  existsSync(join(directory, ".git")) || localRepository(pathToFileURL(directory).href) !== undefined;

/** Gives each repo its forge and location, once. The policy repo is no source. `forges` gains those that are new. */
export async function locateSources(
  named: readonly SourceArgument[],
  site: Site,
  forges: Map<string, ForgeSettings>,
  list: (forge: ForgeSettings, group: string) => Promise<Array<Pick<RepoSource, "location" | "visibility">>>,
) {
  const sources = new Map<string, RepoSource>();
  const guessed = new Map<string, string>();
  /** Guesses `<policy's group>/<directory name>`. If that is taken, the parent directories become the group. */
  const guessLocation = (directory: string) => {
    const parts = directory.split(sep).map((name) => name.replace(/[^\w.-]+/g, "-"));
    const guesses = parts.map((_, up) =>
      (up ? parts.slice(-up - 1) : [groupOf(site.location), parts.at(-1)]).join("/"),
    );
    return guesses.find((each) => remember(guessed, each.toLowerCase(), () => directory) === directory) as string;
  };
  for (const { directory, address, location: namedLocation } of named) {
    const split = address === undefined ? undefined : splitRemote(address, site.url);
    const remote = split && isRepoOrGroup(split.location) ? split : undefined;
    const [id, forge] = forgeAt(remote?.url ?? site.url, forges);
    const known = remote?.location ?? namedLocation;
    const target = known ?? guessLocation(directory ?? "");
    const repos = target.endsWith("/*") ? await list(forge, groupOf(target)) : [{ location: target }];
    for (const { location, visibility } of repos) {
      const at = id === site.provider ? location : `${id}:${location}`;
      sources.set(repoKey(cloneUrl(forge, location)), {
        at,
        location,
        visibility,
        forge,
        directory,
        isGuessed: !known,
      });
    }
  }
  sources.delete(repoKey(cloneUrl(site, site.location)));
  if (sources.size > 0) return [...sources.values()];
  const hint = "Check the name of the group or directory.";
  throw new ReconcileError("usage", { message: "--from names no repo other than this one.", hint });
}

/** Another forge's token is named after its host, so that one host's token is never sent to another. */
function forgeAt(url: string, forges: Map<string, ForgeSettings>): [id: string, forge: ForgeSettings] {
  const known = [...forges].find(([, forge]) => forge.url === url);
  if (known) return known;
  const provider = providerAt(url) ?? "git";
  const id = isLocalUrl(url) ? `local-${forges.size}` : new URL(url).host.replace(/\W+/g, "-");
  const forge = { provider, url, credentials: credentialsOf(provider) && id.replaceAll("-", "_").toUpperCase() };
  forges.set(id, forge);
  return [id, forge];
}
