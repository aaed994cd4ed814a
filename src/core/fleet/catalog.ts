import {
  type Anchor,
  cloneUrl,
  groupOf,
  isLocation,
  matchOrg,
  noSuch,
  repoKey,
  splitLocation,
} from "../config/anchor.js";
import { surroundingsOf } from "../config/resolve.js";
import type { EntrySettings, ForgeSettings, Settings, StackSettings } from "../config/schema.js";
import { checkSection, metadataProblems, unknownName } from "../config/validate.js";
import { byId, type DataNode, entriesOf, isNull, itemsOf, nodeAt, positionOf, textAt } from "../data/node.js";
import { describePosition, type Position, type Problem, ReconcileError, throwAll } from "../errors.js";
import { once } from "../memo.js";
import { gather } from "../need.js";
import { tolerate } from "../on-error.js";
import { suggest } from "../suggest.js";
import { type InheritedConfig, inheritedConfigOf } from "./inherited-config.js";
import type { Governance, PolicyBase } from "./policy.js";

export interface Stack {
  id: string;
  settings: StackSettings;
  node: DataNode;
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
}

const refuse = (problems: readonly Problem[]) => {
  if (problems.length > 0) throw new ReconcileError("config", problems);
};

/** Reads the nodes rather than the settings, so that a bad key elsewhere hides no problem here. May throw a `Need`. */
export function readEntries(policy: PolicyBase): Satellite[] {
  const { node, settings } = policy.config;
  const taken = new Map<string, Satellite>();
  const stacks = nodeAt(node, "governance", "stacks");
  return gather(stacks?.kind === "map" ? byId(stacks) : [], ([id, stackNode]) => {
    const stack = { id, settings: settings.governance?.stacks?.[id] ?? {}, node: stackNode };
    const shared = once(() => inheritedConfigOf(policy, stackNode));
    const readOne = ([entryId, entry]: [string, DataNode]) => {
      const inherited = isNull(nodeAt(entry, "config")) ? shared() : inheritedConfigOf(policy, stackNode, entry);
      const satellite = readEntry(policy, stack, entryId, entry, inherited);
      if (satellite) claim(taken, satellite);
      return satellite ?? [];
    };
    const checkStack = () => {
      const ids = [policy.config.node, shared().identity].flatMap(surfaceIds);
      refuse(itemsOf(nodeAt(stackNode, "surfaces")).flatMap((name) => unknownName("forge or registry", name, ids)));
      return [];
    };
    const steps = [checkStack, ...[...entriesOf(nodeAt(stackNode, "repos"))].map((entry) => () => readOne(entry))];
    return gather(steps, (step) => step()).flat();
  }).flat();
}

function surfaceIds(config: DataNode): string[] {
  return [...byId(nodeAt(config, "forges")).keys(), ...byId(nodeAt(config, "registries")).keys()];
}

/** Gives nothing for an entry whose fault the schema reports. */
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

  const listed = stack.settings.repos?.[id];
  const settings: EntrySettings = typeof listed === "object" ? listed : { at: written ?? "" };
  return { id, stack, settings, node, position: node.at, anchor, inherited, forge, org };
}

/** The forge as the satellite's config has it, else as the policy's does. */
function forgeFor(policy: PolicyBase, inherited: InheritedConfig, id: string, at: Position): ForgeSettings | undefined {
  const [theirs, ours] = [nodeAt(inherited.identity, "forges"), nodeAt(policy.config.node, "forges")];
  if (theirs && byId(theirs).has(id)) {
    const forges = checkSection("forges", theirs) as Settings["forges"] | ReconcileError;
    if (forges instanceof ReconcileError) throw forges;
    const forge = forges?.[id] as ForgeSettings;
    if (!forge.url.includes("{")) return forge;
    return { ...forge, url: surroundingsOf(inherited.identity).forges.urls.get(id) ?? forge.url };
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

/** What a repo knows of where it is. */
export interface RepoAddress {
  /** From its own config. The forge's URL is left out where that config does not have it. */
  anchor?: { location: string; forge?: string; url?: string };
  /** Its `origin` remote. */
  origin?: string;
}

/** The entry of a repo that pulls its policy: by its anchor if it has one, else by its `origin`. */
export function findSatellite(policy: Governance, { anchor, origin }: RepoAddress): Satellite | ReconcileError {
  const at = (url: string | undefined) =>
    policy.satellites.filter((each) => url !== undefined && repoOf(each).toLowerCase() === repoKey(url).toLowerCase());
  const byAnchor = ({ location, forge, url }: NonNullable<typeof anchor>) => {
    if (url !== undefined) return at(cloneUrl({ url }, location));
    const same = policy.satellites.filter((each) => each.anchor.location.toLowerCase() === location.toLowerCase());
    return same.length > 1 ? same.filter((each) => each.anchor.forge === forge) : same;
  };
  // A forge's SSH address may have another host name or port than its web address.
  const byPath = () => {
    const path = origin && !/^(https?|file):|^\//i.test(origin) ? repoKey(origin).replace(/^[^/]*\//, "") : undefined;
    return policy.satellites.filter((each) => each.anchor.location.toLowerCase() === path);
  };
  const [found, rival] = anchor ? byAnchor(anchor) : at(origin).length > 0 ? at(origin) : byPath();
  if (found && !rival) return found;

  const name = anchor?.location ?? origin;
  const locations = policy.satellites.map((each) => each.anchor.location);
  const problem =
    name === undefined
      ? {
          message: 'This repo has no "repos.primary" and no "origin" remote, so its catalog entry cannot be found.',
          hint: "Add one of them.",
        }
      : {
          message: `The catalog of ${policy.url} has no entry for ${name}.`,
          hint: `Add it there. ${suggest(anchor?.location ?? repoKey(name).split("/").slice(-2).join("/"), locations)}`,
        };
  return new ReconcileError("config", problem);
}
