import { isRecord } from "../../collections.js";
import { identityFamilies } from "../../config/identity-facts.js";
import { metadataFields } from "../../config/schema.js";
import { childrenOf, type DataNode, entriesOf, itemsOf, mapOf, nodeAt, textAt } from "../../data/node.js";
import { parseYaml } from "../../data/yaml.js";
import { orNothing, type Problem } from "../../errors.js";
import { type Volatile, volatileFamilies } from "../../facts/volatile.js";
import { pathMatcher } from "../../glob.js";
import { suggest } from "../../suggest.js";
import { entryAt, textOf } from "../../tree.js";
import { rulesOf } from "../compose/rules.js";
import type { GraphLayer } from "../graph/graph.js";
import { LiquidTemplate, type Use } from "../render/liquid.js";
import { hasLiquid } from "../render/render.js";
import type { Values } from "../variables/variables.js";

// A misspelt condition is merely false, so a build cannot report the mistakes that this file finds.

const FAMILIES = Object.keys({ ...identityFamilies(mapOf([])), project: null, ...volatileFamilies({} as Volatile) });

function usesIn(node: DataNode | undefined): Use[] {
  if (!node) return [];
  if (node.kind !== "scalar") return [...childrenOf(node)].flatMap(usesIn);
  return (hasLiquid(node.text) && orNothing(() => new LiquidTemplate(node.text, node.at, {}).variables())) || [];
}

/** The uses of variables in a layer's manifest and plain sidecars. A build reports what does not parse. */
export function usesInSettings(layer: GraphLayer): Use[] {
  const sidecars = rulesOf(layer).sources.flatMap(({ path, at }) => {
    const entry = path.endsWith(".treelay") ? entryAt(layer.dir.tree, path) : undefined;
    return itemsOf(entry && orNothing(() => parseYaml(textOf(entry), at, "layer")));
  });
  const rendered = sidecars.map((node) => (textAt(node, "render") === "true" ? node : nodeAt(node, "when")));
  return [nodeAt(layer.node, "when"), nodeAt(layer.node, "variables"), ...rendered].flatMap(usesIn);
}

/** A fact that no repo can have is an error. One that only this repo lacks is a warning, if a similar name exists. */
export function checkFact({ name, segments, at }: Use, { scope, sampled }: Values) {
  if (name !== "facts") return undefined;
  let owner = sampled.has(name) ? undefined : scope.facts;
  for (const [depth, key] of segments.slice(1).entries()) {
    if (typeof key !== "string") break;
    const message = `There is no fact "${segments.slice(0, depth + 2).join(".")}"`;
    const isField = depth === 1 && segments[1] === "metadata";
    const all = depth === 0 ? FAMILIES : isField ? Object.keys(metadataFields) : undefined;
    if (all && !all.includes(key))
      return { isError: true, problem: { ...at, message: `${message}.`, hint: suggest(key, all) } };
    const members: Record<string, unknown> = isRecord(owner) ? (owner as never) : {};
    const hint = all || Object.hasOwn(members, key) ? "" : suggest(key, Object.keys(members));
    if (hint.startsWith("Did you mean"))
      return { isError: false, problem: { ...at, message: `${message} here.`, hint } };
    owner = depth + 2 < segments.length ? orNothing(() => members[key]) : undefined;
  }
  return undefined;
}

/** Finds `when` globs that match no file. The file that such a glob was meant for goes to every repo. */
export function idleConditions(layer: GraphLayer): Problem[] {
  const { sources } = rulesOf(layer);
  if (layer.role === "mount" || sources.some(({ fixedPath }) => fixedPath === undefined)) return [];
  const paths = sources.flatMap(({ path, fixedPath = path }) => [fixedPath, path]);
  return [...entriesOf(nodeAt(layer.node, "when"))].flatMap(([glob, { at }]) => {
    const message = `"when" names "${glob}", which matches no file of this layer.`;
    return paths.some(pathMatcher([glob])) ? [] : { ...at, message, hint: "It applies to the layer's own files only." };
  });
}
