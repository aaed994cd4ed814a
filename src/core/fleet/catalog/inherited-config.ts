import { primariesIn } from "../../config/anchor.js";
import { namesPresets, qualifyRefs } from "../../config/preset-ref.js";
import { refContextOf, resolveFile } from "../../config/resolve.js";
import {
  byId,
  type DataNode,
  entriesOf,
  fromPlain,
  isNull,
  itemsOf,
  mapOf,
  mergeNodes,
  nodeAt,
  textAt,
  withEntries,
  writtenAs,
} from "../../data/node.js";
import { ReconcileError, throwAll } from "../../errors.js";
import { memoize } from "../../memo.js";
import type { PolicyBase } from "./policy.js";

/** What a stack's `config`, with an entry's over it, gives a satellite. Entries with no `config` share their stack's. */
export interface InheritedConfig {
  /** The sections, with the policy's surfaces among them. Each preset ref names its source. */
  config: DataNode;
  /** The sections that say who and where the satellite is, with their presets resolved. */
  identity: DataNode;
  /** The policy's orgs, and over them those of `config`. */
  orgs: DataNode | undefined;
  /** The primary of the resolved `repos` section. */
  primary?: { id: string; node: DataNode };
}

const SURFACES = ["forges", "registries"] as const;
const IDENTITY = ["vars", "orgs", "repos", ...SURFACES];

const stackConfig = memoize((policy: PolicyBase, stack: DataNode) =>
  withSurfaces(policy, stack, configOf(policy, stack)),
);

/** May throw a `Need`. */
export function inheritedConfigOf(policy: PolicyBase, stack: DataNode, entry?: DataNode): InheritedConfig {
  const shared = stackConfig(policy, stack);
  const config = entry ? overridden(shared, configOf(policy, entry)) : shared;

  const node = mapOf(IDENTITY.map((name) => [name, nodeAt(config, name)]));
  const { node: identity, failures } = resolveFile({ node, read: policy.readPreset });
  throwAll([...failures.values()]);
  const own = nodeAt(policy.config.node, "orgs");
  const more = nodeAt(identity, "orgs");
  const [id, primary] = primariesIn(nodeAt(identity, "repos"))[0] ?? [];
  return {
    config,
    identity,
    orgs: more ? mergeNodes(own, more) : own,
    primary: id !== undefined && primary ? { id, node: primary } : undefined,
  };
}

/** The `config` of a stack or an entry, its local refs turned into tracked refs to the policy repo. */
function configOf(policy: PolicyBase, owner: DataNode): DataNode {
  const config = nodeAt(owner, "config");
  if (config?.kind !== "map") return mapOf([]);
  const governance = byId(config).get("governance");
  if (governance) {
    const message = 'A satellite cannot be given a "governance" section.';
    throw new ReconcileError("config", { ...governance.at, message, hint: "Remove it: the reconcile writes its own." });
  }
  const urls = new Map([...policy.forges.urls, ...refContextOf(config).forges.urls]);
  return qualifyRefs(config, { ...policy.forges, urls }, { url: policy.url, ref: policy.ref });
}

/** A stack that gives no forges or registries of its own passes on the policy's, as far as `surfaces` lists them. */
function withSurfaces(policy: PolicyBase, stack: DataNode, config: DataNode): DataNode {
  const listed = nodeAt(stack, "surfaces");
  const ids = itemsOf(listed).map((id) => textAt(id));
  const sections = SURFACES.map((name) => {
    if (!isNull(nodeAt(config, name))) return [name, nodeAt(config, name)] as const;
    const kept = [...byId(nodeAt(policy.config.node, name)).keys()].filter((id) => isNull(listed) || ids.includes(id));
    return [
      name,
      kept.length > 0 ? mapOf(kept.map((id) => [id, policySurface(policy, name, id)])) : undefined,
    ] as const;
  });
  return withEntries(config, Object.fromEntries(sections));
}

/** One of the policy's forges or registries. Its address is the policy's to work out, and its path each satellite's. */
export function policySurface(
  { config }: PolicyBase,
  section: (typeof SURFACES)[number],
  id: string,
): DataNode | undefined {
  const surface = byId(nodeAt(config.node, section)).get(id);
  const url = config.settings[section]?.[id]?.url;
  if (url === undefined || url === textAt(surface, "url")) return surface;
  return withEntries(surface, { url: fromPlain(url, nodeAt(surface, "url")?.at) });
}

/** As `mergeNodes`, but a `preset` above replaces `presets` below, and the other way round. */
function overridden(lower: DataNode | undefined, upper: DataNode): DataNode {
  if (lower?.kind !== "map" || upper.kind !== "map") return mergeNodes(lower, upper);
  const namesAny = [...byId(upper)].some(([key, value]) => namesPresets(key, value));
  const entries = new Map([...lower.entries].filter(([key, value]) => !(namesAny && namesPresets(key, value))));
  for (const [key, value] of entriesOf(upper)) entries.set(key, overridden(entries.get(key), value));
  return writtenAs(mapOf(entries, upper.at), upper, lower);
}
