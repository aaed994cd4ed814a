import { dirname, join, resolve } from "node:path";
import { localDirectory } from "../../adapters/disk/layer-directory.js";
import { realPath, repoRoot } from "../../adapters/disk/paths.js";
import { diskTree } from "../../adapters/disk/tree.js";
import { orNothing } from "../../core/errors.js";
import { entriesAndSamples } from "../../core/fleet/catalog/catalog.js";
import { catalogExclusions } from "../../core/fleet/catalog/exclusions.js";
import { graphOf } from "../../core/fleet/catalog/graph.js";
import { MANIFEST_FILES, readManifest } from "../../core/layers/graph/manifest.js";
import { gather, runWithLoads } from "../../core/need.js";
import { parseRef } from "../../core/pins/ref.js";
import type { Promotion } from "../../core/reflux/plan.js";
import type { BlastRadius } from "../../core/reflux/report.js";
import { layerAddress } from "../../core/reflux/targets.js";
import { isTree, type Tree } from "../../core/tree.js";
import { readLock } from "../../core/update/state/state-files.js";
import type { Session } from "./session.js";

/** Limits the search, which may start in a home directory. */
const MAX_DIRECTORIES = 5000;

/** Layers and destinations below `roots`, nearest first. What cannot be read is passed over. */
function findUsers(roots: readonly string[]) {
  const queue = new Map<string, Tree>(roots.map((root) => [root, diskTree(root)]));
  const found = { layers: [] as string[], destinations: [] as string[], complete: true };
  for (const [directory, tree] of queue) {
    const children = orNothing(() => tree.children()) ?? new Map();
    const isLayer = MANIFEST_FILES.some((name) => children.has(name));
    if (children.has(".treelay") && !isLayer) found.destinations.push(directory);
    else if (isLayer || children.has("package.json")) found.layers.push(directory);
    for (const [name, child] of children) {
      if (!isTree(child) || name.startsWith(".") || name === "node_modules") continue;
      if (queue.size < MAX_DIRECTORIES) queue.set(join(directory, name), child);
      else found.complete = false;
    }
  }
  return found;
}

function basesOf(directory: string): string[] {
  const { parents = [], mixins = [], mounts = {} } = readManifest(localDirectory(directory, ".")).manifest;
  const refs = [...parents, ...mixins, ...Object.values(mounts)].map((ref) => parseRef(ref, {}));
  return refs.flatMap((ref) => (ref.kind === "local" ? realPath(resolve(directory, ref.path)) : []));
}

/** The top of the git repo that holds a directory, or else the directory above it. */
function neighbourhood(directory: string): string {
  return repoRoot(dirname(directory)) ?? dirname(directory);
}

/** The layers and destinations on this machine that use these layers. */
export async function searchRadius(layers: readonly string[], searchRoots?: readonly string[]): Promise<BlastRadius> {
  const reached = new Set(layers.map(realPath));
  const own = new Set(reached);
  const found = findUsers((searchRoots ?? [...own].map(neighbourhood)).map(realPath));
  const bases = await runWithLoads(() => gather(found.layers, (layer) => orNothing(() => basesOf(layer)) ?? []));
  for (const layer of reached) {
    for (const [index, user] of found.layers.entries()) if (bases[index]?.includes(layer)) reached.add(user);
  }
  const destinations = found.destinations.filter((directory) => {
    const source = orNothing(() => readLock(diskTree(directory)))?.source;
    return source?.kind === "local" && reached.has(realPath(resolve(directory, source.path)));
  });
  const dependents = [...reached].filter((layer) => !own.has(layer));
  return { dependents: dependents.sort(), destinations: destinations.sort(), satellites: [], complete: found.complete };
}

function satellitesReached({ governance }: Session, landed: Promotion["landed"]): string[] {
  if (!governance) return [];
  const { policy, satellite: own } = governance;
  const isListed = policy.satellites.some(({ isDiscovered }) => isDiscovered);
  const reached = gather(isListed ? policy.satellites : entriesAndSamples(policy), (satellite) => {
    if (satellite === own || satellite.settings.leave) return [];
    const addresses = orNothing(() => graphOf(policy, satellite))?.layers.map(({ dir }) => layerAddress(dir));
    const isExcluded = catalogExclusions(satellite).file;
    const gets = landed.some(({ layer, path }) => addresses?.includes(layerAddress(layer.dir)) && !isExcluded(path));
    const search = policy.searches.find(({ sample }) => sample === satellite);
    return gets ? (search ? `${search.group}/*` : satellite.anchor.location) : [];
  });
  return reached.flat().sort();
}

/** Everything that a promotion affects, apart from the repo that it came from. */
export async function radiusOf(session: Session, promotion: Promotion, searchRoot?: string): Promise<BlastRadius> {
  const landed = promotion.landed.filter(({ writes }) => writes.size > 0);
  const layers = [...new Set(landed.flatMap(({ layer }) => layer.dir.directory ?? []))];
  const own = realPath(session.directory);
  const near = layers.length === 0 ? [] : [...layers, session.graph.layers.at(-1)?.dir.directory ?? own, own];
  const local = await searchRadius(layers, searchRoot === undefined ? near.map(neighbourhood) : [searchRoot]);
  const policy = session.governance?.policy.root.origin;
  const isUnseen = ({ layer: { dir } }: (typeof landed)[number]) =>
    dir.origin?.kind === "git" && !(policy?.kind === "git" && policy.url === dir.origin.url);
  return {
    dependents: local.dependents,
    destinations: local.destinations.filter((directory) => directory !== own),
    satellites: await runWithLoads(() => satellitesReached(session, landed)),
    complete: local.complete && !landed.some(isUnseen),
  };
}
