import {
  type Anchor,
  cloneUrl,
  groupOf,
  isLocation,
  matchOrg,
  noSuch,
  repoKey,
  slugOf,
  splitLocation,
} from "../../config/anchor.js";
import { refContextOf, stacksOf } from "../../config/resolve.js";
import type { DiscoverSettings, EntrySettings, ForgeSettings, Settings, StackSettings } from "../../config/schema.js";
import { checkSection, metadataProblems, unknownName } from "../../config/validate.js";
import {
  byId,
  type DataNode,
  entriesOf,
  fromPlain,
  isNull,
  itemsOf,
  nodeAt,
  positionOf,
  textAt,
} from "../../data/node.js";
import { describePosition, type Position, type Problem, ReconcileError, throwAll } from "../../errors.js";
import { once } from "../../memo.js";
import { gather } from "../../need.js";
import { tolerate } from "../../on-error.js";
import { type InheritedConfig, inheritedConfigOf } from "./inherited-config.js";
import type { PolicyBase } from "./policy.js";
import { type RefreshRule, refreshRules } from "./refresh-rules.js";

export interface Stack {
  id: string;
  settings: StackSettings;
  node: DataNode;
  refresh: readonly RefreshRule[];
}

/** One entry of the catalog. */
export interface Satellite {
  id: string;
  stack: Stack;
  settings: EntrySettings;
  /** The entry as it is written. A satellite that is not listed has none. */
  node?: DataNode;
  /** Where the config names it, for messages. */
  position: Position;
  anchor: Anchor;
  org: string;
  /** As the policy has it. Only `Access` can say whether its credentials may go to its host. */
  forge: ForgeSettings;
  inherited: InheritedConfig;
  /** It was found by `discover`, and has no entry. */
  isDiscovered?: boolean;
  /** Why nothing can be planned for it, though the rest of the catalog is sound. */
  fault?: ReconcileError;
}

/** A stack's `discover`, in one group. */
export interface Search {
  group: string;
  conditions: DiscoverSettings;
  /** A made-up satellite with the stack's settings, for work that needs no listing. */
  sample: Satellite;
  satelliteAt(location: string): Satellite;
}

export interface Catalog {
  satellites: readonly Satellite[];
  searches: readonly Search[];
}

/** For what depends on the policy alone, such as its layers and presets, and so needs no listing. */
export function entriesAndSamples({ satellites, searches }: Catalog): Satellite[] {
  return [...satellites, ...searches.map(({ sample }) => sample)];
}

const refuse = (problems: readonly Problem[]) => {
  if (problems.length > 0) throw new ReconcileError("config", problems);
};

/** Reads the nodes rather than the settings, so that a bad key elsewhere hides no problem here. May throw a `Need`. */
export function readCatalog(policy: PolicyBase): Catalog {
  const { node, settings } = policy.config;
  const taken = new Map<string, Satellite>();
  const searches: Search[] = [];
  const stacks = stacksOf(node);
  const { stacks: named, profiles } = settings.governance ?? {};
  const satellites = gather(stacks?.kind === "map" ? byId(stacks) : [], ([id, stackNode]) => {
    const valid = (named ?? profiles)?.[id];
    const refresh = valid ? refreshRules(policy.written, id, stackNode) : [];
    const stack = { id, settings: valid ?? {}, node: stackNode, refresh };
    const shared = once(() => inheritedConfigOf(policy, stackNode));
    const readOne = ([entryId, entry]: [string, DataNode]) => {
      const inherited = isNull(nodeAt(entry, "config")) ? shared() : inheritedConfigOf(policy, stackNode, entry);
      const satellite = readEntry(policy, stack, entryId, entry, inherited);
      if (!satellite) return [];
      claim(taken, satellite);
      const listed = stack.settings.repos?.[entryId];
      return typeof listed === "object" ? { ...satellite, settings: listed } : satellite;
    };
    const checkStack = () => {
      const ids = [policy.config.node, shared().identity].flatMap(surfaceIds);
      refuse(itemsOf(nodeAt(stackNode, "surfaces")).flatMap((name) => unknownName("forge or registry", name, ids)));
      searches.push(...readSearches(policy, stack, shared()));
      return [];
    };
    const steps = [checkStack, ...[...entriesOf(nodeAt(stackNode, "repos"))].map((entry) => () => readOne(entry))];
    return gather(steps, (step) => step()).flat();
  }).flat();
  return { satellites, searches };
}

function readSearches(policy: PolicyBase, stack: Stack, inherited: InheritedConfig): Search[] {
  const conditions = stack.settings.discover;
  if (!conditions) return [];
  return gather(itemsOf(nodeAt(stack.node, "discover", "in")), (written): Search => {
    const { prefix, location: group } = splitLocation(textAt(written)?.replace(/\/\*?$/, "") ?? "");
    const fail = (message: string, hint: string) => refuse([{ ...written.at, message, hint }]);
    if (!isLocation(`${group}/example`))
      fail(`"${textAt(written)}" is not a group.`, 'Write "group" or "<forge>:group".');
    const satelliteAt = (location: string) => {
      const entry = fromPlain(`${prefix === undefined ? "" : `${prefix}:`}${location}.git`, written.at);
      return readEntry(policy, stack, slugOf(location), entry, inherited) as Satellite;
    };
    const sample = { ...satelliteAt(`${group}/example`), id: "discover" };
    const { provider, url } = sample.forge;
    if (provider === "git" && !url.startsWith("file:")) {
      fail(`The repos of ${url} cannot be listed.`, 'Set the forge\'s "provider", or list them under "repos".');
    }
    if (provider === "git" && conditions.topics?.length) {
      fail("The repos of a directory have no topics.", 'Choose them by "names" or "has".');
    }
    return { group, conditions, sample, satelliteAt };
  });
}

function surfaceIds(config: DataNode): string[] {
  return [...byId(nodeAt(config, "forges")).keys(), ...byId(nodeAt(config, "registries")).keys()];
}

/** `undefined` for an invalid entry, which the schema check reports. */
function readEntry(
  policy: PolicyBase,
  stack: Stack,
  id: string,
  node: DataNode,
  inherited: InheritedConfig,
): Satellite | undefined {
  const at = positionOf(node, "at");
  const written = textAt(node) ?? textAt(node, "at");
  if (written === undefined && !isNull(node)) return undefined;
  const { prefix, location } = splitLocation(written ?? "");
  if (!isLocation(location)) {
    const message = written === undefined ? `The entry "${id}" has no location.` : `"${written}" is not a location.`;
    throw new ReconcileError("config", { ...at, message, hint: 'Write "group/name" or "<forge>:group/name".' });
  }

  const chosen = prefix === undefined ? nodeAt(inherited.primary?.node, "forge") : undefined;
  const anchor = { forge: prefix ?? textAt(chosen) ?? policy.anchor.forge, location };
  const errors: ReconcileError[] = [];
  const note = (error: ReconcileError) => errors.push(error);
  const forge = tolerate(note, () => forgeFor(policy, inherited, anchor.forge, chosen?.at ?? at));
  const explicit = nodeAt(node, "org") ?? nodeAt(inherited.config, "metadata", "org");
  const org = tolerate(note, () => textAt(explicit) ?? matchOrg(inherited.orgs, location, at) ?? groupOf(location));
  const problems = [
    ...(isNull(explicit) ? [] : unknownName("org", explicit, byId(inherited.orgs).keys())),
    ...metadataProblems(node, [anchor.forge, ...surfaceIds(inherited.identity)]),
    ...rivalLocation(node, inherited, location),
  ];
  if (problems.length > 0) note(new ReconcileError("config", problems));
  throwAll(errors);
  if (!forge || org === undefined) return undefined;

  // A stack's token is for its own forge, and not for another that one entry names.
  const { credentials } = stack.settings;
  const isAtHome = () =>
    anchor.forge === (textAt(inheritedConfigOf(policy, stack.node).primary?.node, "forge") ?? policy.anchor.forge);
  const reached = credentials !== undefined && isAtHome() ? { ...forge, credentials } : forge;
  return {
    id,
    stack,
    settings: { at: written ?? "" },
    node,
    position: node.at,
    anchor,
    inherited,
    forge: reached,
    org,
  };
}

/** The forge as the satellite's config has it, else as the policy's does. */
function forgeFor(policy: PolicyBase, inherited: InheritedConfig, id: string, at: Position): ForgeSettings | undefined {
  const [theirs, ours] = [nodeAt(inherited.identity, "forges"), nodeAt(policy.config.node, "forges")];
  if (theirs && byId(theirs).has(id)) {
    const forges = checkSection("forges", theirs) as Settings["forges"] | ReconcileError;
    if (forges instanceof ReconcileError) throw forges;
    const forge = forges?.[id] as ForgeSettings;
    if (!forge.url.includes("{")) return forge;
    return { ...forge, url: refContextOf(inherited.identity).forges.urls.get(id) ?? forge.url };
  }
  if (byId(ours).has(id)) return policy.config.settings.forges?.[id];
  throw noSuch("forge", id, new Set([...byId(theirs).keys(), ...byId(ours).keys()]), at);
}

/** A stack's `repos` is a pattern that each entry's location fills in. An entry's own would contradict its `at`. */
function rivalLocation(entry: DataNode, inherited: InheritedConfig, location: string): Problem[] {
  const project = inherited.primary && nodeAt(entry, "config", "repos", inherited.primary.id, "project");
  const text = textAt(project);
  if (text === undefined || text.includes("{") || text.toLowerCase() === location.toLowerCase()) return [];
  const message = `The primary repo is "${text}" here, but the entry is at "${location}".`;
  return [{ ...project?.at, message, hint: 'Remove this "project": it follows from "at".' }];
}

/** The same for two entries, of one policy or of two, that name one repo. */
export const repoOf = ({ forge, anchor }: Satellite) => repoKey(cloneUrl(forge, anchor.location.toLowerCase()));

export const locationPosition = ({ node, position }: Satellite) => (node ? positionOf(node, "at") : position);

function claim(taken: Map<string, Satellite>, satellite: Satellite): void {
  const first = taken.get(repoOf(satellite));
  if (!first) taken.set(repoOf(satellite), satellite);
  else {
    const other = `"${first.stack.id}.${first.id}" (${describePosition(first.position)})`;
    const message = `${satellite.anchor.location} is already governed by ${other}.`;
    refuse([{ ...locationPosition(satellite), message, hint: "Keep one entry for it." }]);
  }
}
