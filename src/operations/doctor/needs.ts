import type { Right } from "../../adapters/forges/rights.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import { groupsOf } from "../../core/fleet/catalog/groups.js";
import { layerFiles } from "../../core/layers/graph/files.js";
import type { Graph } from "../../core/layers/graph/graph.js";
import type { RepoNeeds } from "./forge.js";

/** What a run would do in a satellite. `graph` is absent if its layers cannot be read. May throw a `Need`. */
export function needsOf(satellite: Satellite, graph: Graph | undefined): RepoNeeds {
  const { forge, anchor, org } = satellite;
  const { main, all } = groupsOf(satellite);
  const { settings } = main;
  const hasApi = forge.provider !== "git";
  const needed: Partial<Record<Right, unknown>> = {
    push: true,
    "push-to-base": hasApi && settings.direct,
    "pull-requests": hasApi,
    workflows: forge.provider === "github" && graph && hasWorkflows(graph),
    labels: hasApi && all.some((group) => group.settings.labels?.length),
    "auto-merge": hasApi && all.some((group) => group.settings.automerge),
  };
  const rights = (Object.keys(needed) as Right[]).filter((right) => needed[right]);
  return { forge, location: anchor.location, org, base: settings.base, rights };
}

function hasWorkflows({ layers }: Graph): boolean {
  return layers.some((layer) =>
    [...layerFiles(layer).keys()].some((path) => /^\/?\.github\/workflows\//.test(`${layer.mount ?? ""}/${path}`)),
  );
}
