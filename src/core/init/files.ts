import { groupOf, slugOf } from "../config/anchor.js";
import { isTree, lookup, type Tree } from "../tree.js";
import type { ForgeKind, Site } from "./site.js";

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

export function policyConfig({ provider, url, location, branch }: Site, satellites: readonly string[]): string {
  const credentials = credentialsOf(provider);
  const isTaken = (slug: string) =>
    /^presets?$/.test(slug) || satellites.filter((each) => slugOf(each) === slug).length > 1;
  const entries = satellites.map((at) => `${quoted(isTaken(slugOf(at)) ? at : slugOf(at))}: ${quoted(at)}`);
  const catalog = entries.length > 0 ? entries : [`# api: ${groupOf(location)}/api`];
  return `version: 1

forges:
  ${provider}:
    provider: ${provider}
    url: ${quoted(url)}
${credentials ? `    credentials: ${credentials} # the token is read from ${credentials}_TOKEN\n` : ""}
# This repo.
repos:
  primary:
    forge: ${provider}
    project: ${quoted(location)}
    roles: [primary]
    branches: { default: ${quoted(branch)} }

governance:
  stacks:
    base:
      template: ${TEMPLATE_DIRECTORY}
      values: { indent: 2 }
      # The satellites. Each gets a pull request when the template has something new for it.
      repos:
${catalog.map((line) => `        ${line}\n`).join("")}`;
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
