import { byId, type DataNode, itemsOf, nodeAt, textAt } from "../data/node.js";
import { Absent, type FactProvider, Facts, type Families, type Family, type Member } from "../facts/registry.js";
import { suggest } from "../suggest.js";
import { groupOf, matchOrg, noSuch, primaryOf, slugOf } from "./anchor.js";
import { metadataFields } from "./schema.js";

// These read the config as written, not its validated settings, so that one run reports bad tokens and bad keys alike.

const DEFAULT_PATH = "{org}/{repo}";
const NO_ANCHOR = new Absent(
  "the config does not say where the repo lives.",
  'Add "repos: { primary: { forge: <id>, project: <group>/<name> } }".',
);

/** Provides a config value as a fact, with its own tokens expanded. */
function providerOf(node: DataNode): FactProvider {
  const text = (facts: Facts, each: DataNode) => facts.expand(textAt(each) ?? "", each.at);
  if (node.kind === "list") return (facts) => node.items.map((item) => text(facts, item));
  return (facts) => (node.kind === "scalar" && typeof node.value === "boolean" ? node.value : text(facts, node));
}

const NO_TEXT = new Absent(
  "it has a YAML tag, or is a list of maps or lists.",
  "Give it a plain value, or a list of plain values.",
);

/** Each value in a map as a fact, at any depth. */
function membersIn(node: DataNode | undefined, prefix: readonly string[] = []): Member[] {
  if (node?.kind !== "map") return [];
  return [...byId(node)].flatMap(([key, value]): Member[] => {
    if (value.kind === "map" && !value.tag) return membersIn(value, [...prefix, key]);
    const isPlain = !value.tag && itemsOf(value).every((item) => item.kind === "scalar" && !item.tag);
    return [[[...prefix, key], isPlain ? providerOf(value) : () => NO_TEXT]];
  });
}

function orgMembers(id: string, org: DataNode | undefined): Member[] {
  const maintainer = byId(org).get("maintainer");
  return [
    [[], () => id],
    [["id"], () => id],
    [["lower"], () => id.toLowerCase()],
    ...(maintainer ? [[["maintainer"], providerOf(maintainer)] as const] : []),
    ...membersIn(nodeAt(org, "aliases")),
  ];
}

/** What `{repo}` stands for in a surface's `default_path`. */
export function repoToken(config: DataNode, surface: string): Map<string, string> {
  const isNamed = textAt(config, "metadata", "names", surface) !== undefined;
  return new Map([["repo", isNamed ? `metadata.names.${surface}` : "slug"]]);
}

function pathMembers(config: DataNode): Member[] {
  const surfaces = [...byId(nodeAt(config, "forges")), ...byId(nodeAt(config, "registries"))];
  const primary = primaryOf(config);
  const paths = new Map(
    surfaces.map(([id, surface]): [string, FactProvider] => {
      const template = textAt(surface, "default_path") ?? DEFAULT_PATH;
      const { at } = nodeAt(surface, "default_path") ?? surface;
      const needsAnchor = !primary && template === DEFAULT_PATH;
      return [id, (facts) => (needsAnchor ? NO_ANCHOR : facts.expand(template, at, repoToken(config, id)))];
    }),
  );
  if (primary) paths.set(primary.forge, providerOf(primary.project));
  return [...paths].map(([id, provider]) => [[id], provider]);
}

/**
 * The facts of `description` or `readme`: `{metadata.<key>}` for the default, `{metadata.<key>.<surface>}` for an
 * override.
 */
function scopedMembers(key: string, node: DataNode): Member[] {
  const scopes = node.kind === "map" ? byId(node) : new Map([["default", node]]);
  return [...scopes].flatMap(([surface, value]): Member[] => {
    const tiers = itemsOf(value).map(providerOf);
    const shortest: FactProvider = (facts) =>
      tiers.map((tier) => String(tier(facts))).reduce((a, b) => (b.length < a.length ? b : a));
    return tiers.length === 0 ? [] : [[surface === "default" ? [key] : [key, surface], shortest]];
  });
}

/**
 * The facts that need only the config. Tokens left for other tools cause no warning here: expanding the whole config
 * reports them.
 */
export function identityFacts(config: DataNode): Facts {
  return new Facts(identityFamilies(config), () => {});
}

function metadataFamily(config: DataNode, hasAnchor: boolean): Family {
  const declared = [...byId(nodeAt(config, "metadata"))].flatMap(([key, value]): Member[] => {
    if (key === "description" || key === "readme") return scopedMembers(key, value);
    return value.kind === "map" ? membersIn(value, [key]) : [[[key], providerOf(value)]];
  });
  const derived: Member[] = [
    [["title"], (facts) => facts.read("slug")],
    [["org"], (facts) => facts.read("org")],
  ];
  return {
    isClosed: true,
    members: () => [...(hasAnchor ? derived : []), ...declared],
    variant(name) {
      const key = name.slice("metadata.".length);
      if (!Object.hasOwn(metadataFields, key)) return undefined;
      // A shared preset may name a field that some of its repos do without.
      return () => new Absent(`"${name}" is not set.`, `Set "${key}" under "metadata", or on the catalog entry.`, true);
    },
  };
}

/**
 * The facts that follow from a repo's config alone. `moreOrgs` are read as `{orgs.<id>}` too, where the config
 * does not declare them.
 */
export function identityFamilies(config: DataNode, moreOrgs?: DataNode): Families {
  const primary = primaryOf(config);
  const orgs = nodeAt(config, "orgs");
  const location = (facts: Facts) => primary && facts.get(`path.${primary.forge}`, primary.project.at);
  const explicitOrg = textAt(config, "metadata", "org");

  const ownOrg = (facts: Facts): Member[] => {
    if (explicitOrg !== undefined) {
      const { at } = nodeAt(config, "metadata", "org") as DataNode;
      const id = facts.expand(explicitOrg, at);
      // Validation looks up only a name with no token in it.
      if (id !== explicitOrg && !byId(orgs).has(id)) throw noSuch("org", id, byId(orgs).keys(), at);
      return orgMembers(id, nodeAt(orgs, id));
    }
    const anchor = location(facts);
    if (anchor === undefined) return [[[], () => NO_ANCHOR]];
    const id = matchOrg(orgs, anchor, primary?.project.at);
    return orgMembers(id ?? groupOf(anchor), id === undefined ? undefined : nodeAt(orgs, id));
  };
  const undeclaredOrg: FactProvider = (facts) => {
    if (!primary) return NO_ANCHOR;
    const hint = `Add it to "orgs", or name an org with "org:". ${suggest(facts.get("org"), [...byId(orgs).keys()])}`;
    return new Absent(`the group "${facts.get("org")}" is none of the orgs, so it has no aliases.`, hint);
  };

  return {
    org: {
      isClosed: true,
      members: ownOrg,
      variant: (name, facts) =>
        name.startsWith("org.") && !byId(orgs).has(facts.find("org") ?? "") ? undeclaredOrg : undefined,
    },
    orgs: {
      isClosed: true,
      members: () =>
        [...new Map([...byId(moreOrgs), ...byId(orgs)])].flatMap(([id, org]) =>
          orgMembers(id, org).map(([path, provider]): Member => [[id, ...path], provider]),
        ),
    },
    slug: { members: () => [[[], (facts) => (primary ? slugOf(location(facts) ?? "") : NO_ANCHOR)]] },
    path: { isClosed: true, members: () => pathMembers(config) },
    metadata: metadataFamily(config, primary !== undefined),
    var: { separator: ":", isClosed: true, members: () => membersIn(nodeAt(config, "vars")) },
  };
}
