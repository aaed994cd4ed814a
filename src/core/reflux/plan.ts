import { attempt, orNothing, ReconcileError } from "../errors.js";
import { type Composition, compose } from "../layers/compose/compose.js";
import type { Graph, GraphLayer } from "../layers/graph/graph.js";
import { contributionsTo } from "../layers/inspect/explain.js";
import { gather } from "../need.js";
import { type Entry, entryAt, sameEntry, type Writes } from "../tree.js";
import { moveBaseline } from "../update/changes.js";
import { editToBlocks } from "./edit-to-block.js";
import { editToLayer, type LayerChange } from "./edit-to-layer.js";
import { goalOf, isUnmoved, type LinkedRepo } from "./edits.js";
import { checkNoSecret } from "./leaks.js";
import { absorb, type Route, wholeTo } from "./route.js";
import type { LayerEditOptions } from "./source.js";
import { layerAddress, obstacleTo, rankIn, targetName, targetsFor, withWrites } from "./targets.js";

export interface PromotionInput extends LinkedRepo, LayerEditOptions {
  graph: Graph;
  /** Default: true. */
  verify?: boolean;
  /** The command is `extract`, which has none of the flags that a refusal names. */
  isExtraction?: boolean;
}

export interface Promotion {
  routes: readonly Route[];
  /** One item for each file and layer. Its `writes` are empty if the layer has the change already. */
  landed: Array<LayerChange & { path: string; layer: GraphLayer }>;
  /** Keyed by the layer's address, followed by the path in the layer. */
  writes: Writes;
  /** What the template gives afterwards. */
  composition: Composition;
}

const refusal = (file: string, message: string) => new ReconcileError("refused", { file, message });

function land(input: PromotionInput, now: { graph: Graph; composition: Composition }, route: Route, round: number) {
  const { graph, composition } = now;
  const { edit, stops } = route;
  const { path } = edit;
  const { layer: target, version } = stops[round] as Route["stops"][number];
  const layer = graph.layers[rankIn(graph, target)] as GraphLayer;
  const obstacle = obstacleTo(graph, composition, path, layer);
  if (obstacle) throw refusal(path, obstacle);

  const goal = goalOf(edit, version, input);
  const file = composition.files.get(path);
  const done = !goal ? "tombstone" : edit.base ? "rewrite" : "create";
  if (sameEntry(goal, file?.entry)) return { path, layer: target, mode: done, writes: new Map() } as const;
  const contributions = contributionsTo(composition, path);
  const steps = contributions.filter((each) => rankIn(graph, each.layer) <= rankIn(graph, layer));
  const { literal, accept } = input;
  const common = { path, layer, literal, accept, values: composition.values };
  const change = { ...common, current: file?.entry, holdsSecret: file?.holdsSecret === true };
  const inBlocks = file?.blocks && editToBlocks(change, steps, goal);
  if (file?.blocks?.only && !inBlocks)
    throw refusal(
      path,
      `Only an edit inside a block that ${targetName(layer)} gives as plain text can go to that layer.`,
    );
  const landing: LayerChange | undefined = inBlocks
    ? { mode: "rewrite", writes: inBlocks }
    : editToLayer(change, steps, goal);
  if (!landing) throw refusal(path, `No change to ${targetName(layer)} survives the round trip to the edited file.`);
  for (const [name, entry] of landing.writes) {
    const old = entryAt(layer.dir.tree, name);
    if (sameEntry(entry, old)) landing.writes.delete(name);
    else if (entry) checkNoSecret(input, edit, old, entry);
  }
  return { path, layer: target, ...landing };
}

/** The promoted paths must come out as edited, and all others as they were. */
function checkRoundTrip(input: PromotionInput, routes: readonly Route[], after: Composition): void {
  const expected = new Map<string, Entry | undefined>(
    [...input.composition.files].map(([path, { entry }]) => [path, entry]),
  );
  for (const { edit, stops } of routes) expected.set(edit.path, goalOf(edit, stops.at(-1)?.version, input));
  gather(new Set([...expected.keys(), ...after.files.keys()]), (path) => {
    const [desired, got] = [expected.get(path), after.files.get(path)?.entry];
    if (desired === got || sameEntry(desired, got)) return;
    const isPromoted = routes.some(({ edit }) => edit.path === path);
    const outcome = isPromoted ? "would not give the edited file" : "would change this file too";
    throw refusal(path, `The round trip failed: a fresh compile ${outcome}.`);
  });
}

function planRoutes(input: PromotionInput, routes: readonly Route[]): Promotion {
  const landed: Promotion["landed"] = [];
  const writes: Writes = new Map();
  let now = { graph: input.graph, composition: input.composition };
  // An edit that is split between layers takes one round for each, planned on the result of the round before.
  for (let round = 0; routes.some(({ stops }) => stops[round]); round++) {
    const active = routes.filter(({ stops }) => stops[round]);
    for (const landing of gather(active, (route) => land(input, now, route, round))) {
      landed.push(landing);
      for (const [name, entry] of landing.writes) writes.set(`${layerAddress(landing.layer.dir)}/${name}`, entry);
    }
    const graph = withWrites(input.graph, writes);
    const composition = attempt(() => compose(graph, input.composition.values));
    if (composition instanceof ReconcileError) {
      const problems = composition.amend(({ message }) => ({
        message: `The round trip failed. ${message}`,
        hint: undefined,
      })).problems;
      throw new ReconcileError("refused", problems);
    }
    now = { graph, composition };
  }
  if (input.verify !== false) checkRoundTrip(input, routes, now.composition);
  return { routes, landed, writes, composition: now.composition };
}

/** Trying a layer costs a whole composition, and a few examples make the point. */
const MAX_ADVISED = 5;

function advise(input: PromotionInput, { edit, stops }: Route, own: string | undefined): string {
  const { graph, composition } = input;
  const part = { ...edit, ours: stops.at(-1)?.version };
  const works = (route: Route) =>
    orNothing(() => planRoutes({ ...input, accept: undefined, verify: true }, [route])) !== undefined;
  const layers = targetsFor(graph, composition, edit.path).filter((layer) => works(wholeTo(part, layer)));
  const flags = layers.map((layer) => `--to ${targetName(layer)}`);
  const absorbed = absorb(graph, composition, part);
  if (absorbed.stops.length > 1 && works(absorbed)) flags.push("--absorb");
  if (flags.length === 0) return own ?? "No layer can take this edit as it is. Make it in the template by hand.";
  const isReadOnly = stops.some(({ layer }) => layer.dir.origin?.kind === "npm");
  const lead = isReadOnly ? "It can go as a patch in a layer above, with" : "It would work with";
  return `${lead} ${input.isExtraction ? "promote " : ""}${flags.join(" or ")}. ${own ?? ""}`.trim();
}

/**
 * Plans a promotion and verifies it by composing, all in memory. A refusal names the layers that would work. May throw
 * a `Need`.
 */
export function planPromotion(input: PromotionInput, routes: readonly Route[]): Promotion {
  const promotion = attempt(() => planRoutes(input, routes));
  if (!(promotion instanceof ReconcileError)) return promotion;
  if (promotion.code !== "refused") throw promotion;
  const problems = promotion.problems.map((problem, index) => {
    const route = routes.length === 1 ? routes[0] : routes.find(({ edit }) => edit.path === problem.file);
    return route && index < MAX_ADVISED ? { ...problem, hint: advise(input, route, problem.hint) } : problem;
  });
  throw new ReconcileError("refused", problems);
}

/**
 * The state writes that make the edits of `candidates` part of the baseline, and the routes that they cover. An edit that
 * the template does not reproduce (possible without the round trip) stays local. If the template has changes that the
 * repo has not seen, the baseline is the promoted version alone, so that the next update still brings them.
 */
export function rebaseline(
  input: LinkedRepo,
  { composition }: Promotion,
  candidates: readonly Route[],
  lineage = input.state.lineage,
): { routes: Route[]; writes: Writes } {
  const routes = candidates.filter(({ edit, stops }) =>
    sameEntry(goalOf(edit, stops.at(-1)?.version, input), composition.files.get(edit.path)?.entry),
  );
  const files = new Map(composition.files);
  const paths = routes.flatMap(({ edit: { path }, stops }) => {
    const [file, version] = [files.get(path), stops.at(-1)?.version];
    if (!file || !version) return [path];
    if (!file.holdsSecret) files.set(path, { ...file, entry: version });
    return !file.holdsSecret || isUnmoved(input, path) ? [path] : [];
  });
  return { routes, writes: moveBaseline(input.repo, { ...input.state, lineage }, { ...composition, files }, paths) };
}
