import { cloneUrl, repoKey } from "../../config/anchor.js";
import { ReconcileError } from "../../errors.js";
import { suggest } from "../../suggest.js";
import { entryAt, type Tree } from "../../tree.js";
import { readLock } from "../../update/state/state-files.js";
import { repoOf, type Satellite, type Search } from "./catalog.js";
import { matchesName, matchesTopics, onePerRepo } from "./discover.js";
import type { Governance } from "./policy.js";

/** What a repo knows of where it is. */
export interface OwnAddress {
  /** From its own config. The forge's URL is left out where that config does not have it. */
  anchor?: { location: string; forge?: string; url?: string };
  /** Its `origin` remote. */
  origin?: string;
}

/** What the conditions of `discover` ask of a repo. */
export interface OwnRepo {
  tree: Tree;
  /** Nothing if its forge cannot be asked. May throw a `Need`. */
  topicsOf?(satellite: Satellite): readonly string[] | undefined;
}

/** The entry of a repo that pulls its policy: by its anchor if it has one, else by its `origin`. May throw a `Need`. */
export function findSatellite(policy: Governance, address: OwnAddress, repo: OwnRepo): Satellite | ReconcileError {
  const listed = locatedAt(policy.satellites, address);
  const [found, rival] = listed.length > 0 ? listed : onePerRepo(discovered(policy, address, repo));
  if (found && !rival) return found.fault ?? found;

  const name = address.anchor?.location ?? address.origin;
  if (name === undefined) {
    const message = 'This repo has no "repos.primary" and no "origin" remote, so its catalog entry cannot be found.';
    return new ReconcileError("config", { message, hint: "Add one of them." });
  }
  const locations = policy.satellites.map((each) => each.anchor.location);
  const searched = policy.searches.length > 0 ? ", and no stack discovers it" : "";
  return new ReconcileError("config", {
    message: `The catalog of ${policy.url} has no entry for ${name}${searched}.`,
    hint: `Add it there. ${suggest(address.anchor?.location ?? repoKey(name).split("/").slice(-2).join("/"), locations)}`,
  });
}

function locatedAt(satellites: readonly Satellite[], { anchor, origin }: OwnAddress): Satellite[] {
  const atUrl = (url: string) => satellites.filter((each) => repoOf(each).toLowerCase() === repoKey(url).toLowerCase());
  const atPath = (path: string) => satellites.filter((each) => each.anchor.location.toLowerCase() === path);
  if (anchor) {
    if (anchor.url !== undefined) return atUrl(cloneUrl({ url: anchor.url }, anchor.location));
    const same = atPath(anchor.location.toLowerCase());
    return same.length > 1 ? same.filter((each) => each.anchor.forge === anchor.forge) : same;
  }
  if (origin === undefined) return [];
  // A forge's SSH address may have another host name or port than its web address.
  const isSsh = !/^(https?|file):|^\//i.test(origin);
  return atUrl(origin).length > 0 || !isSsh ? atUrl(origin) : atPath(repoKey(origin).replace(/^[^/]*\//, ""));
}

/** The repo as each search that matches it would enrol it. No group is listed. */
function discovered({ searches }: Governance, address: OwnAddress, { tree, topicsOf }: OwnRepo): Satellite[] {
  const { anchor, origin = "" } = address;
  const parts = origin.replace(/(\.git)?\/*$/i, "").split(/[:/]/);
  const locations = anchor ? [anchor.location] : parts.map((_, index) => parts.slice(index).join("/"));
  const candidates = new Map<Satellite, Search>();
  for (const search of searches.filter(({ conditions }) =>
    (conditions.has ?? []).every((path) => entryAt(tree, path)),
  )) {
    for (const location of locations.filter((each) => matchesName(search, each))) {
      candidates.set(search.satelliteAt(location), search);
    }
  }
  return locatedAt([...candidates.keys()], address).filter((satellite) => {
    const search = candidates.get(satellite) as Search;
    if (!search.conditions.topics?.length) return true;
    const topics = topicsOf?.(satellite);
    if (topics) return matchesTopics(search, topics);
    const recorded = readLock(tree)?.source;
    return recorded?.kind !== "policy" || recorded.stack === satellite.stack.id;
  });
}
