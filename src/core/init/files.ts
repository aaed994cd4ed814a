import { groupOf, slugOf } from "../config/anchor.js";
import type { ForgeSettings } from "../config/schema.js";
import type { ForgeKind } from "../providers.js";
import { isTree, lookup, type Tree } from "../tree.js";
import type { Site } from "./site.js";

export const TEMPLATE_DIRECTORY = "templates/base";

export const STARTER_TEMPLATE: Readonly<Record<string, string>> = {
  "treelay.yml": `# A template layer. Its files go to each satellite, and Liquid fills in those that end in .tmpl.
name: base
variables:
  indent:
    type: number
    default: 2
`,
  ".editorconfig.tmpl": `root = true

[*]
charset = utf-8
insert_final_newline = true
indent_size = {{ indent }}
`,
  "SECURITY.md.tmpl": `# Security

Please report a weakness in {{ facts.metadata.title }} to its maintainers in private, not in an issue.
`,
};

/** YAML reads JSON's strings, and a bare `1.10` or `true` would not stay text. */
const quoted = (text: string) => JSON.stringify(text);

export function credentialsOf(provider: ForgeKind): string | undefined {
  return provider === "git" ? undefined : provider.toUpperCase();
}

export function ownForge({ provider, url }: Site): ForgeSettings {
  return { provider, url, credentials: credentialsOf(provider) };
}

/** A repo's id is its slug, unless that would not tell it from another. */
export function catalogIds(locations: readonly string[]): (at: string) => string {
  const slugs = locations.map(slugOf);
  const isTaken = (slug: string) => /^presets?$/.test(slug) || slugs.indexOf(slug) !== slugs.lastIndexOf(slug);
  return (at) => (isTaken(slugOf(at)) ? at : slugOf(at));
}

/** The one stack of a policy that starts from nothing. */
export function starterStack({ location }: Site, satellites: readonly string[]): string {
  const idOf = catalogIds(satellites);
  const entries = satellites.map((at) => `${quoted(idOf(at))}: ${quoted(at)}`);
  const catalog = entries.length > 0 ? entries : [`# api: ${groupOf(location)}/api`];
  return `base:
  template: ${TEMPLATE_DIRECTORY}
  values: { indent: 2 }
  # The satellites. Each gets a pull request when the template has something new for it.
  repos:
${catalog.map((line) => `    ${line}\n`).join("")}`;
}

type Forges = ReadonlyMap<string, ForgeSettings>;

/** The forges, and where the policy repo lives. */
export function configHead(site: Site, forges: Forges = new Map([[site.provider, ownForge(site)]])): string {
  const listed = [...forges].map(
    ([id, { provider, url, credentials }]) => `  ${id}:
    provider: ${provider}
    url: ${quoted(url)}
${credentials ? `    credentials: ${credentials} # the token is read from ${credentials}_TOKEN\n` : ""}`,
  );
  return `version: 1

forges:
${listed.join("")}
# This repo.
repos:
  primary:
    forge: ${site.provider}
    project: ${quoted(site.location)}
    roles: [primary]
    branches: { default: ${quoted(site.branch)} }
`;
}

export function policyConfig(site: Site, stacks: string, forges?: Forges): string {
  return `${configHead(site, forges)}\ngovernance:\n  stacks:\n${stacks.replace(/^(?=.)/gm, "    ")}`;
}

export function pointerConfig(policyUrl: string): string {
  return `version: 1

# The policy repo whose catalog lists this one. Sections added here merge over what it gives.
governance:
  source:
    repo_url: ${quoted(policyUrl)}
`;
}

/** Gitea and Forgejo read only the first of their directories that exists, so a new one could hide the repo's workflows. */
export function workflowDirectory(provider: ForgeKind, tree: Tree): string {
  if (provider === "github") return ".github/workflows";
  const known = [...new Set([provider, "gitea", "github"])].map((name) => `.${name}/workflows`);
  return known.find((directory) => isTree(lookup(tree, directory))) ?? `.${provider}/workflows`;
}
