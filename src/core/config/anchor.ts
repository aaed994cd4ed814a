import { byId, type DataNode, itemsOf, nodeAt, positionOf, textAt } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import { parsePlainAddress, withoutPassword } from "../git-address.js";
import { memoize, remember } from "../memo.js";
import { suggest } from "../suggest.js";
import type { Config } from "./load.js";
import type { ForgeSettings } from "./schema.js";

/** A repo's primary location, from which its identity follows. */
export interface Anchor {
  forge: string;
  location: string;
}

/** The entries of a `repos` section with the role `primary`, or else the one of that name. */
export function primariesIn(repos: DataNode | undefined): Array<[id: string, node: DataNode]> {
  const all = [...byId(repos)];
  const byRole = all.filter(([, repo]) => itemsOf(nodeAt(repo, "roles")).some((role) => textAt(role) === "primary"));
  return byRole.length > 0 ? byRole : all.filter(([id]) => id === "primary");
}

/** The anchor as written: its project may hold tokens. */
export function primaryOf(config: DataNode): { forge: string; project: DataNode; branch?: string } | undefined {
  const repo = primariesIn(nodeAt(config, "repos"))[0]?.[1];
  const [forge, project] = [textAt(repo, "forge"), nodeAt(repo, "project")];
  if (forge === undefined || !project || textAt(project) === undefined) return undefined;
  return { forge, project, branch: textAt(repo, "branches", "default") };
}

const LOCATION = /^(\w[\w.~-]*\/)+(?!\.\.?$)[\w.][\w.~-]*$/;

export function isLocation(text: string): boolean {
  return LOCATION.test(text);
}

/** Reads `group/name` or `<forge>:group/name`, with or without `.git`. The location is not checked. */
export function splitLocation(text: string): { prefix: string | undefined; location: string } {
  const [, prefix, location = ""] = /^(?:([\w.-]+):)?(.*?)(?:\.git)?$/s.exec(text) ?? [];
  return { prefix, location };
}

/** The entry `id` of a section, or an error that calls it a `what`, such as "forge". */
export function entryIn<T>(section: Record<string, T> = {}, what: string, id: string, at: Position): T {
  if (Object.hasOwn(section, id)) return section[id] as T;
  throw noSuch(what, id, Object.keys(section), at);
}

export function forgeOf(config: Config, id: string, at: Position = positionOf(config.node, "repos")): ForgeSettings {
  return entryIn(config.settings.forges, "forge", id, at);
}

export function noSuch(what: string, id: string, known: Iterable<string>, at: Position): ReconcileError {
  return new ReconcileError("config", {
    ...at,
    message: `There is no ${what} "${id}".`,
    hint: suggest(id, [...known]),
  });
}

export function webUrl(forge: Pick<ForgeSettings, "url">, location: string): string {
  return `${forge.url.replace(/\/+$/, "")}/${location}`;
}

export function cloneUrl(forge: Pick<ForgeSettings, "url">, location: string): string {
  return `${webUrl(forge, location)}.git`;
}

/** A forge with an API must have a web address. */
export function checkForgeAddress({ provider, url }: ForgeSettings, location: string, at: Position = {}): void {
  if (provider === "git") return;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    const message = `"${withoutPassword(url)}" is not the address of a ${provider} forge.`;
    const hint = 'Give the address of its web pages, such as https://git.example.com, or set "provider: git".';
    throw new ReconcileError("config", { ...at, message, hint });
  }
  parsePlainAddress(cloneUrl({ url }, location), at);
}

/** Equal for the web, SSH and scp-like addresses of one repo. */
export function repoKey(url: string): string {
  const bare = url.replace(/(\.git)?\/*$/i, "");
  if (/^(file:|\/)/i.test(bare)) return bare.replace(/^file:(\/\/)?/i, "");
  const [, scheme, host = "", path = ""] = /^(\w+:\/\/)?(?:[^/@]*@)?([^/:]*(?::\d+(?=\/))?)[:/]*(.*)$/.exec(bare) ?? [];
  return `${/^http/i.test(scheme ?? "") ? host.replace(/:(80|443)$/, "") : host.replace(/:\d+$/, "")}/${path}`.toLowerCase();
}

export function groupOf(location: string): string {
  return location.slice(0, Math.max(0, location.lastIndexOf("/")));
}

export function slugOf(location: string): string {
  return location.slice(location.lastIndexOf("/") + 1);
}

type OrgIndex = Record<"ids" | "aliases", Map<string, Set<string>>>;
const indexOf = memoize((orgs: DataNode) => {
  const index: OrgIndex = { ids: new Map(), aliases: new Map() };
  for (const [id, org] of byId(orgs)) {
    const add = (kind: keyof OrgIndex, name = "") => remember(index[kind], name.toLowerCase(), () => new Set()).add(id);
    add("ids", id);
    for (const alias of byId(nodeAt(org, "aliases")).values()) add("aliases", textAt(alias));
  }
  return index;
});

/** The id of the org that a location's group names: by id, by alias, then by one of its segments, the last first. */
export function matchOrg(orgs: DataNode | undefined, location: string, at: Position = {}): string | undefined {
  if (!orgs) return undefined;
  const { ids, aliases } = indexOf(orgs);
  const group = groupOf(location).toLowerCase();
  const segments = group.split("/").reverse();
  const found = [
    ...([ids.get(group), aliases.get(group), ...segments.map((each) => ids.get(each))].find(Boolean) ?? []),
  ];
  if (found.length < 2) return found[0];
  const message = `The group "${groupOf(location)}" fits the orgs ${found.join(" and ")}.`;
  throw new ReconcileError("config", { ...at, message, hint: 'Choose one with "org:".' });
}

/** The id of the org that a location's group names, or the group itself when it names none. */
export function orgOf(config: Config, location: string): string {
  return matchOrg(nodeAt(config.node, "orgs"), location, positionOf(config.node, "orgs")) ?? groupOf(location);
}
