import { dockerHubPage } from "../../adapters/registries/docker-hub.js";
import { harborPage } from "../../adapters/registries/harbor.js";
import { quayPage } from "../../adapters/registries/quay.js";
import type { Page } from "../../adapters/registries/registry.js";
import { variableName } from "../../core/config/credentials.js";
import type { ForgeSettings, RegistrySettings } from "../../core/config/schema.js";
import { attemptAsync, type Problem, ReconcileError } from "../../core/errors.js";
import { type RegistryKind, registryKind } from "../../core/metadata/surfaces.js";
import type { TargetRepo } from "../../core/metadata/target-repos.js";
import type { Access } from "../access/access.js";
import { type RegistrySecret, unpairedHint } from "../access/choose-token.js";
import type { Context } from "../context.js";

export const TOKEN_SUFFIXES = ["TOKEN", "PASS", "PASSWORD"];

const REGISTRY_PAGES = { docker: dockerHubPage, harbor: harborPage, quay: quayPage };

/** Stands for a page that has no token. `isBlank`: its variable is set but empty, as a mistyped CI secret is. */
export class MissingToken {
  constructor(
    readonly problem: Problem,
    readonly isBlank: boolean,
  ) {}
}

/** The page of a target repo that has slots. No request to it is made yet. */
export async function openPage(targetRepo: TargetRepo, access: Access, context: Context): Promise<Page | MissingToken> {
  const { host } = targetRepo;
  return "forge" in host
    ? forgePage(host.forge, targetRepo, access, context)
    : registryPage(host.registry, targetRepo, access, context);
}

function missingToken(problem: Problem, names: readonly string[], { env }: Context): MissingToken {
  const blank = names.find((name) => env[name]?.trim() === "");
  return new MissingToken(
    blank ? { ...problem, message: `${problem.message} ${blank} is empty.` } : problem,
    Boolean(blank),
  );
}

async function forgePage(forge: ForgeSettings, { location, org }: TargetRepo, access: Access, context: Context) {
  const { api, remote } = await access.repo(forge, location, org);
  if (!api) throw new Error(`A ${forge.provider} forge has slots but no API.`);
  const page: Page = { read: () => api.readAbout(), write: (about) => api.writeAbout(about) };
  if (await remote.login?.()) return page;
  // With no token this sends nothing, and fails with the names that were tried.
  const failure = await attemptAsync(page.read());
  if (!(failure instanceof ReconcileError)) return page;
  const { credentials = "" } = forge;
  const names = [variableName(credentials, org, "TOKEN"), variableName(credentials, "TOKEN")];
  return missingToken(failure.problems[0] as Problem, names, context);
}

function registryPage(
  registry: RegistrySettings,
  targetRepo: TargetRepo,
  access: Access,
  context: Context,
): Page | MissingToken {
  const { surface, location, org } = targetRepo;
  const { url, credentials } = registry;
  const { env, mask } = context;
  const secret = access.registrySecret(registry, org, ...TOKEN_SUFFIXES);
  const user = access.registrySecret(registry, org, "USER", "USERNAME");
  const missing = (what: string, { tried }: RegistrySecret) => {
    const unpaired = credentials
      ? unpairedHint(credentials)
      : 'Give the registry a "credentials" name such as IMAGES, and set IMAGES_TOKEN.';
    const hint = tried.length > 0 ? `Set one of: ${tried.join(", ")}.` : unpaired;
    return missingToken({ message: `No ${what} for "${surface}".`, hint }, tried, context);
  };

  const kind = registryKind(registry.provider) as RegistryKind;
  if (!secret.value) return missing("token", secret);
  if (!user.value && kind === "harbor") return missing("user name", user);
  const names = { user: user.name, secret: secret.name };
  return REGISTRY_PAGES[kind]({ url, location, user: user.value, secret: secret.value, names, env, mask });
}
