import { type Anchor, orgOf } from "../config/anchor.js";
import type { Config } from "../config/load.js";
import { positionOf } from "../data/node.js";
import { Facts, type Provider } from "./registry.js";

/** The facts that follow from a repo's anchor and config. */
export function identityFacts(config: Config, anchor: Anchor): Facts {
  const { orgs = {}, forges, registries, metadata = {} } = config.settings;
  const providers = new Map<string, Provider>();
  const constant = (name: string, value: string) => providers.set(name, () => value);
  const addOrg = (prefix: string, id: string) => {
    constant(prefix, id);
    const { maintainer, aliases } = orgs[id] ?? {};
    for (const [key, value] of Object.entries({ ...aliases, id, lower: id.toLowerCase(), maintainer })) {
      if (value !== undefined) constant(`${prefix}.${key}`, value);
    }
  };

  const slug = anchor.location.slice(anchor.location.lastIndexOf("/") + 1);
  constant("slug", slug);
  addOrg("org", orgOf(config, anchor.location, metadata.org));
  for (const id of Object.keys(orgs)) addOrg(`orgs.${id}`, id);

  for (const [section, surfaces] of Object.entries({ forges, registries })) {
    for (const [id, { default_path = "{org}/{repo}" }] of Object.entries(surfaces ?? {})) {
      const at = positionOf(config.node, section, id, "default_path");
      const repo = new Map([["repo", metadata.names?.[id] ?? slug]]);
      providers.set(`path.${id}`, (facts) => facts.expand(default_path, at, repo));
    }
  }
  constant(`path.${anchor.forge}`, anchor.location);

  for (const [key, value] of Object.entries({ title: slug, ...metadata })) {
    const text = key === "description" && Array.isArray(value) ? value[0] : value;
    if (typeof text !== "string") continue;
    providers.set(`metadata.${key}`, (facts) => facts.expand(text, positionOf(config.node, "metadata", key)));
  }
  return new Facts(providers);
}
