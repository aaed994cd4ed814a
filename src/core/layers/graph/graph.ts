import { posix } from "node:path";
import { byPath } from "../../collections.js";
import { type DataNode, entriesOf, isNull, mergeNodes, nodeAt, positionOf } from "../../data/node.js";
import { type Position, ReconcileError } from "../../errors.js";
import { type LayerDirectory, locationOf } from "../../layer-directory.js";
import { memoize, remember } from "../../memo.js";
import { gather } from "../../need.js";
import { type OnError, raise, tolerate } from "../../on-error.js";
import { checkInside, normalPath } from "../../paths.js";
import type { Role } from "../report.js";
import { type Bases, linearize } from "./linearize.js";
import { type Manifest, readManifest } from "./manifest.js";

const MAX_LAYERS = 1000;

/** A directory and its manifest. */
export interface Layer {
  dir: LayerDirectory;
  manifest: Manifest;
  /** The manifest as written, for positions and spellings. */
  node: DataNode;
}

export const hasManifest = ({ node }: Layer) => node.at.file !== undefined;

/** A layer's name in reports: its manifest's `name`, or else its package's name or its label. */
export function layerName({ manifest, dir: { label, origin } }: Omit<Layer, "node">): string {
  return manifest.name ?? (origin?.kind === "npm" ? posix.join(origin.name, origin.path) : label);
}

/** A layer as one graph uses it. */
export interface GraphLayer extends Layer {
  /** A layer that is named both ways is a parent. */
  role: Role;
  /** For a mount, the directory of the output that it fills. */
  mount?: string;
  /** Its subdirectories that are layers of the graph themselves, and so are left out of its files. */
  nested?: readonly string[];
}

/** `from` names `to` in its manifest. */
export interface Edge {
  from: GraphLayer;
  to: GraphLayer;
  kind: Exclude<Role, "self">;
}

export interface Graph {
  /** Lowest precedence first. The last is the leaf. A slice of these composes as a sub-stack. */
  layers: readonly GraphLayer[];
  edges: readonly Edge[];
  /** Variable declarations, merged key by key across the layers. */
  variables: ReadonlyMap<string, DataNode>;
}

/** Finds the directory that `ref` names when `from` declares it. May throw a `Need`. */
export type OpenRef = (ref: string, from: LayerDirectory, at: Position) => LayerDirectory;

const cachedLayer = memoize((dir: LayerDirectory): Layer => ({ dir, ...readManifest(dir) }));

/** A layer that was read in spite of faults is not cached, so that no later build can use it. */
export function layerAt(dir: LayerDirectory, onError: OnError = raise): Layer {
  return onError === raise ? cachedLayer(dir) : { dir, ...readManifest(dir, onError) };
}

export function resolveGraph(leaf: Layer, open: OpenRef, onError: OnError = raise): Graph {
  const loaded = new Map([[leaf.dir, leaf]]);
  const load = (ref: string, from: Layer, at: Position) =>
    tolerate(onError, () => {
      const dir = open(ref, from.dir, at);
      return remember(loaded, dir, () => layerAt(dir, onError));
    });

  const bases = findBases(leaf, load);
  const parents = new Set([...bases.values()].flatMap((each) => each.parents));
  const roleOf = (layer: Layer): Role => (layer === leaf ? "self" : parents.has(layer) ? "parent" : "mixin");
  const stack = new Map<Layer, GraphLayer>(
    linearize(leaf, bases).map((layer) => [layer, { ...layer, role: roleOf(layer) }]),
  );

  const edges: Edge[] = [];
  for (const [layer, from] of stack) {
    for (const kind of ["parent", "mixin"] as const) {
      for (const to of bases.get(layer)?.[`${kind}s`] ?? [])
        edges.push({ from, to: stack.get(to) as GraphLayer, kind });
    }
  }
  const mounts = gather(winningMounts(stack.values(), onError), ({ path, ref, from, at }): Edge[] => {
    const layer = load(ref, from, at);
    return layer ? [{ from, to: { ...layer, role: "mount", mount: path }, kind: "mount" }] : [];
  }).flat();

  const ordered = [...mounts.map(({ to }) => to), ...stack.values()];
  const locations = ordered.flatMap(({ dir }) => locationOf(dir) ?? []);
  for (const layer of stack.values()) layer.nested = pathsBelow(locationOf(layer.dir), locations);
  return { layers: ordered, edges: [...edges, ...mounts], variables: mergeVariables(ordered) };
}

function pathsBelow(outer: string | undefined, locations: readonly string[]): string[] {
  const prefix = `${outer}/`;
  return locations.filter((each) => outer && each.startsWith(prefix)).map((each) => each.slice(prefix.length));
}

function findBases(leaf: Layer, load: (ref: string, from: Layer, at: Position) => Layer | undefined) {
  const bases = new Map<Layer, Bases>();
  const found = new Set([leaf]);
  // Two refs that lead to one commit, such as a tag and a range, name one layer.
  const fetched = new Map<string, Layer>();
  const unique = (layer: Layer | undefined) => {
    const origin = layer?.dir.origin;
    if (!layer || origin?.kind !== "git") return layer;
    return remember(fetched, `${origin.url} ${origin.revision} ${origin.path}`, () => layer);
  };
  // The set grows while it is read, so that every ref that can be seen yet is fetched in one batch.
  gather(found, (layer) => {
    if (bases.size >= MAX_LAYERS) {
      const message = `The template has more than ${MAX_LAYERS} layers.`;
      throw new ReconcileError("limit", { ...leaf.node.at, message, hint: "Join some of them." });
    }
    const [parents = [], mixins = []] = gather(["parents", "mixins"] as const, (key) =>
      gather((layer.manifest[key] ?? []).entries(), ([index, ref]) => {
        const base = unique(load(ref, layer, positionOf(layer.node, key, index)));
        if (base) found.add(base);
        return base ?? [];
      }).flat(),
    );
    // A layer that is listed twice keeps the position of higher precedence.
    bases.set(layer, { parents: [...new Set(parents)], mixins: [...new Set(mixins.reverse())].reverse() });
  });
  return bases;
}

interface Mount {
  path: string;
  ref: string;
  from: GraphLayer;
  at: Position;
}

/** The highest layer that names a path decides its ref. The refs that lose are never opened. */
function winningMounts(stack: Iterable<GraphLayer>, onError: OnError): Mount[] {
  const mounts = new Map<string, Mount>();
  for (const from of stack) {
    for (const [written, node] of entriesOf(nodeAt(from.node, "mounts"))) {
      if (node.kind !== "scalar" || isNull(node)) continue;
      const path = normalPath(written);
      mounts.set(path, { path, ref: node.text, from, at: node.at });
    }
  }
  const sorted = [...mounts.values()].sort(byPath);
  const checked = (mount: Mount) => {
    checkInside(mount.path, mount.at);
    const outer = sorted.find(({ path }) => mount.path.startsWith(`${path}/`));
    if (!outer) return mount;
    const message = `The mount "${mount.path}" lies inside the mount "${outer.path}" of ${outer.from.dir.label}.`;
    throw new ReconcileError("layer", { ...mount.at, message, hint: "Give each mount a directory of its own." });
  };
  return gather(sorted, (mount) => tolerate(onError, () => checked(mount)) ?? []).flat();
}

function mergeVariables(stack: readonly Layer[]): Map<string, DataNode> {
  const variables = new Map<string, DataNode>();
  for (const { node } of stack) {
    for (const [name, declaration] of entriesOf(nodeAt(node, "variables"))) {
      if (!isNull(declaration)) variables.set(name, mergeNodes(variables.get(name), declaration));
    }
  }
  return variables;
}
