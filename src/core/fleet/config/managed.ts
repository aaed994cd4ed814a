import { slugOf } from "../../config/anchor.js";
import { namesPresets } from "../../config/preset-ref.js";
import type { PresetUse } from "../../config/presets.js";
import { resolveFile } from "../../config/resolve.js";
import { metadataFields } from "../../config/schema.js";
import { metadataTargetNodes } from "../../config/validate.js";
import {
  byId,
  type DataNode,
  entriesOf,
  fromPlain,
  itemsOf,
  mapOf,
  mergeNodes,
  nodeAt,
  textAt,
  withEntries,
} from "../../data/node.js";
import { printYaml } from "../../data/print-yaml.js";
import { throwAll } from "../../errors.js";
import { tokensIn } from "../../facts/tokens.js";
import { memoize } from "../../memo.js";
import { type Entry, entryOf } from "../../tree.js";
import { locationPosition, type Satellite } from "../catalog/catalog.js";
import { policySurface } from "../catalog/inherited-config.js";
import type { Governance } from "../catalog/policy.js";

const HEADER = "# Written by stagefreight from the policy repo. Put local settings in .stagefreight.yml.\n";
/** These lead the file. The stack's other sections follow in its own order. */
const LEADING = ["version", "governance", "orgs", "forges", "registries", "repos", "metadata"];

/** The config that governance gives a satellite, and the presets that it names. May throw a `Need`. */
export function managedConfig(
  policy: Governance,
  satellite: Satellite,
): { node: DataNode; presets: readonly PresetUse[] } {
  const { inherited, anchor, stack } = satellite;
  const fields = [...byId(satellite.node)].filter(([key]) => key === "org" || Object.hasOwn(metadataFields, key));
  const metadata = nodeAt(inherited.config, "metadata");
  const hasForge = byId(nodeAt(inherited.identity, "forges")).has(anchor.forge);
  const sections = withEntries(inherited.config, {
    ...leadingSections(policy, stack.settings.vendor_presets || undefined),
    forges: hasForge
      ? nodeAt(inherited.config, "forges")
      : extended(satellite, "forges", anchor.forge, policySurface(policy, "forges", anchor.forge)),
    repos: anchored(satellite),
    metadata: fields.length > 0 ? mergeNodes(metadata, mapOf(fields, satellite.position)) : metadata,
  });

  const resolved = resolveFile({ node: sections, read: policy.readPreset });
  throwAll([...resolved.failures.values()]);
  const all = withEntries(sections, {
    orgs: orgsFor(policy, satellite, resolved.node),
    repos: withMirrors(satellite, nodeAt(sections, "repos"), resolved.node),
  });
  const names = new Set([...LEADING, ...all.entries.keys()]);
  return { node: mapOf([...names].map((name) => [name, all.entries.get(name)])), presets: resolved.presets };
}

/** Cached, so that satellites share these nodes, and each is checked and printed once. */
const leadingSections = memoize((policy: Governance, vendor_presets: true | undefined) => {
  const source = { repo_url: policy.url, ref: policy.ref, path: policy.directory, vendor_presets };
  return { version: fromPlain(1), governance: fromPlain({ source }) };
});

/**
 * A section with one of its entries added or overridden. A sibling key does that to a map or to a `preset`. A list
 * or a join has no such key, so it is written out.
 */
function extended({ inherited }: Satellite, name: string, id: string, entry: DataNode | undefined): DataNode {
  const [written, resolved] = [nodeAt(inherited.config, name), nodeAt(inherited.identity, name)];
  const isJoin = [...byId(written)].some(([key, value]) => key === "presets" && namesPresets(key, value));
  const section = isJoin || resolved?.kind === "list" ? mapOf(byId(resolved), resolved?.at) : written;
  return mergeNodes(section, mapOf([[id, entry]], section?.at));
}

function anchored(satellite: Satellite): DataNode {
  const { anchor, inherited } = satellite;
  const roles = nodeAt(inherited.primary?.node, "roles") ? undefined : ["primary"];
  const primary = fromPlain({ forge: anchor.forge, project: anchor.location, roles }, locationPosition(satellite));
  return extended(satellite, "repos", inherited.primary?.id ?? "primary", primary);
}

/**
 * StageFreight's policies publish to a repo such as `github-mirror` that they never declare. It is on the forge
 * `github`, in the group that the org's alias of that name gives.
 */
function withMirrors({ inherited, org, anchor, position }: Satellite, repos: DataNode | undefined, resolved: DataNode) {
  const named = metadataTargetNodes(nodeAt(resolved, "publish")).flatMap(([, each]) => itemsOf(nodeAt(each, "repos")));
  const mirrors = named.flatMap((name) => {
    const [id = "", forge = ""] = /^(.+)-mirror$/.exec(textAt(name) ?? "") ?? [];
    const group = textAt(inherited.orgs, org, "aliases", forge);
    if (group === undefined || byId(nodeAt(resolved, "repos")).has(id)) return [];
    const project = `${group}/${slugOf(anchor.location)}`;
    const mirror = { forge, project, roles: ["mirror", "publish-origin"], sync: { git: true, releases: true } };
    return [[id, fromPlain(mirror, position)] as const];
  });
  return mirrors.length > 0 ? mergeNodes(repos, mapOf(mirrors, position)) : repos;
}

/** Its own org and those that its config names. A satellite does not learn who else the policy serves. */
function orgsFor(policy: Governance, satellite: Satellite, resolved: DataNode): DataNode | undefined {
  const orgs = entriesOf(nodeAt(policy.config.node, "orgs"));
  const needed = new Map<string, DataNode>();
  const want = (id: string) => {
    const org = orgs.get(id);
    if (!org || needed.has(id)) return;
    needed.set(id, org);
    wantNamedIn(org);
  };
  const wantNamedIn = (node: DataNode) => {
    for (const token of tokensIn(node).filter((each) => each.startsWith("{orgs."))) {
      // An id may hold dots, so each place where it could end is tried.
      const parts = token.slice("{orgs.".length, -1).split(".");
      for (let length = 1; length <= parts.length; length++) want(parts.slice(0, length).join("."));
    }
  };
  want(satellite.org);
  wantNamedIn(resolved);

  const written = nodeAt(satellite.inherited.config, "orgs");
  if (written === undefined) return needed.size > 0 ? mapOf(needed) : undefined;
  // Beside a preset, an org of the policy would override the preset's, where it should lie below it.
  const own = byId(nodeAt(satellite.inherited.identity, "orgs"));
  const below = [...needed].map(([id, org]) => [id, own.has(id) ? nodeAt(satellite.inherited.orgs, id) : org] as const);
  const isJoin = entriesOf(written).has("presets");
  return mergeNodes(mapOf(below), isJoin ? mapOf(own) : written);
}

/** From the section's name down, the keys that only this product reads. */
const ID_LEVELS = new Map(Object.entries({ orgs: 4, metadata: 3, forges: 2, registries: 2, repos: 2 }));

/** Cached, since satellites share most sections. */
const printSection = memoize((section: DataNode, name: string) =>
  printYaml(mapOf([[name, section]]), ID_LEVELS.get(name)),
);

export function managedFile(config: DataNode): Entry {
  return entryOf(HEADER + [...entriesOf(config)].map(([name, section]) => printSection(section, name)).join(""));
}
