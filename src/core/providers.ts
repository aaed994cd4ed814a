/** A forge's `provider`. It is not in the config's schema, which `--help` and the published types must not load. */
export const FORGE_PROVIDERS = ["github", "gitlab", "gitea", "forgejo", "git"] as const;

export type ForgeKind = (typeof FORGE_PROVIDERS)[number];
