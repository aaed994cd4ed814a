import { stringify } from "yaml";

/** A native repo's config with one target, for every forge and registry given. These may be doubles. */
export function metadataConfig({ forge, location = "acme/api", registries = {}, metadata, target, ...more }) {
  const surface = ([id, { provider, url, default_path }]) => [
    id,
    { provider, url, default_path, credentials: id.toUpperCase() },
  ];
  const hub = forge ?? { provider: "github", url: "https://code.example" };
  return stringify({
    forges: Object.fromEntries([surface(["hub", hub])]),
    registries: Object.fromEntries(Object.entries(registries).map(surface)),
    repos: { primary: { forge: "hub", project: location, roles: ["primary"], branches: { default: "main" } } },
    metadata,
    publish: { about: { kind: "metadata", repos: forge && ["primary"], registry: Object.keys(registries), ...target } },
    ...more,
  });
}

/** The variables that sign in to each of these registry doubles. */
export function registryEnv(registries) {
  const pairs = Object.entries(registries).flatMap(([id, { user, secret }]) => [
    [`${id.toUpperCase()}_USER`, user],
    [`${id.toUpperCase()}_TOKEN`, secret],
  ]);
  return Object.fromEntries(pairs);
}

export const statuses = ({ surfaces }) => Object.fromEntries(surfaces.map(({ surface, status }) => [surface, status]));
