import type { TextLimit } from "../config/metadata.js";

/** The fields of a repo's page on a forge or a registry. One that is absent is left as it is. */
export interface Listing {
  description?: string;
  website?: string;
  topics?: readonly string[];
  readme?: string;
}

export interface TopicRules {
  most: number;
  pattern: RegExp;
  /** `pattern`, for a person. */
  rule: string;
  /** The forge stores topics in lower case. */
  lowers: boolean;
}

/** The fields that a kind of forge or registry shows, with their limits. */
export interface SurfaceFields {
  name: string;
  description?: TextLimit;
  website?: { limit: number };
  topics?: TopicRules;
  readme?: { bytes: number };
}

const GITEA: Omit<SurfaceFields, "name"> = {
  description: { limit: 2048, unit: "characters" },
  website: { limit: 1024 },
  topics: {
    most: 25,
    pattern: /^[a-z\d][a-z\d.-]{0,34}$/,
    rule: "up to 35 letters, digits, hyphens and dots, with a letter or digit first",
    lowers: true,
  },
};

export const FORGE_SLOTS: Readonly<Record<string, SurfaceFields>> = {
  github: {
    name: "GitHub",
    description: { limit: 350, unit: "characters" },
    website: { limit: Infinity },
    topics: {
      most: 20,
      pattern: /^[a-z\d][a-z\d-]{0,49}$/,
      rule: "up to 50 letters, digits and hyphens, with a letter or digit first",
      lowers: true,
    },
  },
  gitlab: {
    name: "GitLab",
    description: { limit: 2000, unit: "characters" },
    topics: {
      most: Infinity,
      pattern: /^[ -~]{1,255}$/,
      rule: "up to 255 ASCII characters on one line",
      lowers: false,
    },
  },
  gitea: { name: "Gitea", ...GITEA },
  forgejo: { name: "Forgejo", ...GITEA },
};

export const REGISTRY_SLOTS = {
  docker: { name: "Docker Hub", description: { limit: 100, unit: "bytes" }, readme: { bytes: 25_000 } },
  harbor: { name: "Harbor", readme: { bytes: Infinity } },
  quay: { name: "Quay", readme: { bytes: Infinity } },
} as const satisfies Record<string, SurfaceFields>;

export type RegistryKind = keyof typeof REGISTRY_SLOTS;

/** The kind of a registry that has an API for descriptions. */
export function registryKind(provider: string): RegistryKind | undefined {
  const name = provider.toLowerCase().replace(/^dockerhub$/, "docker");
  return Object.hasOwn(REGISTRY_SLOTS, name) ? (name as RegistryKind) : undefined;
}
