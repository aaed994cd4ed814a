/** A forge's `provider`. It is not in the config's schema, which `--help` and the published types must not load. */
export declare const FORGE_PROVIDERS: readonly ["github", "gitlab", "gitea", "forgejo", "git"];
export type ForgeKind = (typeof FORGE_PROVIDERS)[number];
