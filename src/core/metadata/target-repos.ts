import { entryIn, forgeOf, isLocation, orgOf } from "../config/anchor.js";
import type { Config } from "../config/load.js";
import type { MetadataTarget } from "../config/metadata.js";
import type { ForgeSettings, RegistrySettings } from "../config/schema.js";
import { positionOf } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import type { Facts } from "../facts/registry.js";
import { FORGE_SLOTS, REGISTRY_SLOTS, registryKind, type SurfaceFields } from "./surfaces.js";

/** One repo on one forge or registry, which a target publishes to. */
export interface TargetRepo {
  target: MetadataTarget;
  /** The id of the forge or registry. */
  surface: string;
  host: { forge: ForgeSettings } | { registry: RegistrySettings };
  provider: string;
  location: string;
  /** The org whose token serves it. */
  org: string;
  /** Absent if the surface has no API for this. */
  slots: SurfaceFields | undefined;
}

/** May throw a `Need`. */
export function targetReposOf(target: MetadataTarget, config: Config, facts: Facts): TargetRepo[] {
  const { repos, registries } = config.settings;
  const onForges = target.repos.map((id): TargetRepo => {
    const { forge: surface, project } = entryIn(repos, "repo", id, positionOf(target.node, "repos"));
    const at = positionOf(config.node, "repos", id);
    if (surface === undefined) {
      throw new ReconcileError("config", { ...at, message: `The repo "${id}" is on no forge.`, hint: 'Set "forge".' });
    }
    const forge = forgeOf(config, surface, at);
    const location = checked(project ?? facts.get(`path.${surface}`, at), at);
    const org = location === config.anchor?.location ? facts.get("org") : orgOf(config, location);
    const { provider } = forge;
    return { target, surface, host: { forge }, provider, location, org, slots: FORGE_SLOTS[provider] };
  });
  const onRegistries = target.registries.map((surface): TargetRepo => {
    const registry = entryIn(registries, "registry", surface, positionOf(target.node, "registry"));
    const at = positionOf(config.node, "registries", surface);
    const { provider } = registry;
    const kind = registryKind(provider);
    // Image names have no capitals, though the org and the slug that they come from may.
    const path = facts.get(`path.${surface}`, at).toLowerCase();
    const [location, slots] = kind ? [checked(path, at), REGISTRY_SLOTS[kind]] : [path];
    return { target, surface, host: { registry }, provider, location, org: facts.find("org") ?? "", slots };
  });
  return [...onForges, ...onRegistries];
}

function checked(location: string, at: Position): string {
  if (isLocation(location)) return location;
  const hint = 'Write "group/name", without the host.';
  throw new ReconcileError("config", { ...at, message: `"${location}" is not a location.`, hint });
}
