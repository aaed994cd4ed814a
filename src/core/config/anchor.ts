import { positionOf } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import { suggest } from "../suggest.js";
import type { Config } from "./load.js";
import type { ForgeSettings } from "./schema.js";

/** A repo's primary location, from which its identity follows. */
export interface Anchor {
  forge: string;
  location: string;
}

export function anchorOf({ settings }: Config): Anchor | undefined {
  const repos = settings.repos ?? {};
  const primary = Object.values(repos).find((repo) => repo.roles?.includes("primary")) ?? repos.primary;
  return primary?.forge && primary.project ? { forge: primary.forge, location: primary.project } : undefined;
}

export function forgeOf(config: Config, id: string, at: Position = positionOf(config.node, "repos")): ForgeSettings {
  const forges = config.settings.forges ?? {};
  const forge = Object.hasOwn(forges, id) ? forges[id] : undefined;
  if (forge) return forge;
  throw new ReconcileError("config", { ...at, message: `No forge "${id}".`, hint: suggest(id, Object.keys(forges)) });
}

export function cloneUrl(forge: Pick<ForgeSettings, "url">, location: string): string {
  return `${forge.url.replace(/\/+$/, "")}/${location}.git`;
}

export function groupOf(location: string): string {
  return location.slice(0, Math.max(0, location.lastIndexOf("/")));
}

/** The id of the org that a location's group names, or the group itself when it names none. */
export function orgOf(config: Config, location: string, explicit?: string): string {
  const orgs = Object.entries(config.settings.orgs ?? {});
  const at = positionOf(config.node, "orgs");
  if (explicit !== undefined) {
    const ids = orgs.map(([id]) => id);
    if (ids.includes(explicit)) return explicit;
    throw new ReconcileError("config", { ...at, message: `No org "${explicit}".`, hint: suggest(explicit, ids) });
  }
  const group = groupOf(location);
  const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();
  const steps = [
    orgs.filter(([id]) => same(id, group)),
    orgs.filter(([, org]) => Object.values(org.aliases ?? {}).some((alias) => same(alias, group))),
    ...group
      .split("/")
      .reverse()
      .map((segment) => orgs.filter(([id]) => same(id, segment))),
  ];
  const ids = steps.find((matches) => matches.length > 0)?.map(([id]) => id) ?? [];
  if (ids.length < 2) return ids[0] ?? group;
  const message = `The group "${group}" fits the orgs ${ids.join(" and ")}.`;
  throw new ReconcileError("config", { ...at, message, hint: 'Choose one with "org:".' });
}
