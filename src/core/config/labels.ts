import { forgeOf, webUrl } from "./anchor.js";
import type { Config } from "./load.js";

export const OCI = "org.opencontainers.image.";

/** The labels that `metadata` has a field for. `metadata.labels` cannot set these. */
export const LABEL_FIELDS: Readonly<Record<string, string>> = {
  title: "title",
  description: "description",
  licenses: "license",
  url: "website",
  documentation: "docs_url",
};

const OWN = "metadata.labels.";

/** The OCI labels of a repo's images, from its facts by name. A label with no value is left out. */
export function ociLabels(config: Config, facts: ReadonlyMap<string, string>): Record<string, string> {
  const { anchor } = config;
  const source = anchor && webUrl(forgeOf(config, anchor.forge), anchor.location);
  const standard = {
    ...Object.fromEntries(
      Object.entries(LABEL_FIELDS).map(([label, field]) => [label, facts.get(`metadata.${field}`)]),
    ),
    licenses: facts.get("project.license"),
    url: facts.get("metadata.website") ?? source,
    source,
    vendor: facts.get("org"),
    authors: facts.get("org.maintainer"),
    version: facts.get("version"),
    revision: facts.get("sha"),
  };
  const labels = [
    ...Object.entries(standard).flatMap(([label, value]) => (value === undefined ? [] : [[OCI + label, value]])),
    ...[...facts].filter(([name]) => name.startsWith(OWN)).map(([name, value]) => [name.slice(OWN.length), value]),
  ];
  return Object.fromEntries(labels);
}
