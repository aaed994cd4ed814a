import type { FirstCommitDate } from "../config/project-facts.js";
import { entriesOf, nodeAt } from "../data/node.js";
import { ReconcileError } from "../errors.js";
import { type Composition, compose } from "../layers/compose/compose.js";
import type { Graph } from "../layers/graph/graph.js";
import { selector } from "../layers/graph/selector.js";
import { resolveValues, type ValueInputs, type Values } from "../layers/variables/variables.js";
import { remember } from "../memo.js";
import { gather } from "../need.js";
import type { OnError } from "../on-error.js";
import type { Tree } from "../tree.js";
import { detectorFor } from "../update/detect.js";
import { readAnswers } from "../update/state/state-files.js";
import { outputId } from "../update/up-to-date.js";
import type { Satellite } from "./catalog/catalog.js";
import { catalogExclusions, withOwnExclusions } from "./catalog/exclusions.js";
import { graphOf, originGraphOf } from "./catalog/graph.js";
import type { Policy } from "./catalog/policy.js";
import { type SatelliteConfig, satelliteConfigOf } from "./config/satellite-config.js";

/** One entry of a policy, and the commit of the policy to record. */
export interface Assignment {
  policy: Policy;
  satellite: Satellite;
  revision: string | undefined;
}

/** All that the policy wants of one satellite. It depends on few of the satellite's files. */
export interface DesiredState extends Assignment {
  satelliteConfig: SatelliteConfig;
  graph: Graph;
  composition: Composition;
  /** Identifies the composition, as the state records it. */
  output: string;
  /** What `adopt_from` gives with the same values. May throw a `Need`. */
  origin(): Composition | undefined;
  /** Paths that are the repo's own: neither written nor deleted. */
  isExcluded(path: string): boolean;
  /** Pointers to the keys of a file that are the repo's own, apart from those with a leading `!`. */
  excludedKeys(path: string): string[];
}

/** A plan starts again for each batch of layer files that it needs, and its config need not be built each time. */
const configsByRepo = new WeakMap<Tree, Map<Satellite, SatelliteConfig>>();

/** What is known of a satellite before its variables have values. May throw a `Need`. */
export function prepareDesiredState(assignment: Assignment, repo: Tree, firstCommitDate: FirstCommitDate) {
  const { policy, satellite } = assignment;
  if (satellite.fault) throw satellite.fault;
  const known = remember(configsByRepo, repo, () => new Map<Satellite, SatelliteConfig>());
  const satelliteConfig = remember(known, satellite, () => satelliteConfigOf(policy, satellite, repo, firstCommitDate));
  // A repo that leaves keeps its files as they are, so a broken template does not hold it back.
  const graph = graphOf(policy, satellite.settings.leave ? withoutLayers(satellite) : satellite);
  const fixed = new Map(
    [satellite.stack.node, satellite.node].flatMap((node) => [...entriesOf(nodeAt(node, "values"))]),
  );
  const inputs = {
    saved: readAnswers(repo),
    fixed,
    detector: detectorFor({ repo }),
    builtins: { facts: satelliteConfig.facts.scope() },
  } satisfies ValueInputs;

  const withValues = (values: Values, onError?: OnError): DesiredState => {
    const own = satelliteConfig.config.settings.governance?.exclude;
    const { composition, excluded } = withOwnExclusions(
      compose(graph, values, onError),
      catalogExclusions(satellite),
      own,
    );
    // Dropping the template hands its files over, where a template that drops a file deletes it.
    const removed = selector(composition.remove);
    const isDropped = (path: string) =>
      !satellite.stack.settings.template &&
      !composition.files.has(path) &&
      !removed.file(path) &&
      removed.keys(path).length === 0;
    const isExcluded = (path: string) => excluded.file(path) || isDropped(path);
    return {
      ...assignment,
      satelliteConfig,
      graph,
      composition,
      isExcluded,
      excludedKeys: excluded.keys,
      origin() {
        const earlier = originGraphOf(policy, satellite);
        // When the repo was made is not known, so a date in its files counts as its own edit.
        const past = { ...inputs, saved: composition.answers, now: new Date(0) };
        return earlier && compose(earlier, resolveValues(earlier, past));
      },
      output: outputId(composition, isExcluded),
    };
  };
  return { graph, inputs, withValues, satelliteConfig };
}

function withoutLayers(satellite: Satellite): Satellite {
  const stack = { ...satellite.stack, settings: {} };
  return { ...satellite, stack, settings: { at: satellite.settings.at } };
}

/** May throw a `Need`. */
export function desiredStateOf(
  assignment: Assignment,
  repo: Tree,
  firstCommitDate: FirstCommitDate,
  now: Date,
): DesiredState {
  const { graph, inputs, withValues } = prepareDesiredState(assignment, repo, firstCommitDate);
  return withValues(resolveValues(graph, { ...inputs, now }));
}

export function refuseSecrets({ composition, isExcluded }: Pick<DesiredState, "composition" | "isExcluded">): void {
  gather(composition.files, ([path, { holdsSecret, layer }]) => {
    if (!holdsSecret || isExcluded(path)) return;
    throw new ReconcileError("refused", {
      message: `${path}, from ${layer}, holds a secret variable, and a secret is never committed.`,
      hint: 'List the file under the entry\'s "exclude", or have it read the secret when it runs.',
    });
  });
}
