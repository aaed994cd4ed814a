import type { Credential } from "../../adapters/forges/connection.js";
import type { GitHubApp } from "../../adapters/forges/github/app.js";
import { cloneUrl, repoKey } from "../../core/config/anchor.js";
import { isUnder, orgVariable, pairedCredentials, type Surface, variableName } from "../../core/config/credentials.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import type { Context } from "../context.js";

export type Registry = Surface & { provider: string };

/** A credential, or an error that lists the variables that were tried. */
export type CredentialResult = Credential | ReconcileError;

export interface RegistrySecret {
  /** The variable that gave the value, or else the usual one for it. */
  name: string;
  value: string | undefined;
  /** Empty unless the trusted config pairs credentials with the registry's address. */
  tried: string[];
}

export const unpairedHint = (credentials: string) =>
  `The credentials ${credentials} count for this host once the config on the default branch pairs them with it.`;

/** The variables in which CI platforms give a job its own token. */
export const JOB_VARIABLES = ["GITHUB_TOKEN", "GITEA_TOKEN", "FORGEJO_TOKEN", "CI_JOB_TOKEN"];
const OWN_TOKEN = "the job's own token";
const TOKEN_INPUT = 'the "token" input';

/**
 * Chooses the token for a forge or a registry. A variable goes only to a host that the trusted config pairs it with.
 *
 * For the org `acme` on a forge with `credentials: HUB`, the first of these that is set wins:
 *
 *   1. HUB_ACME_TOKEN
 *   2. the GitHub App of HUB_APP_ID and HUB_APP_KEY, if the repo's owner has installed it
 *   3. HUB_TOKEN
 *   4. the job's "token" input or its own token, if the forge is the job's server
 */
export class Keyring {
  readonly #apps = new Map<string, Promise<GitHubApp>>();
  readonly #masked = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly forges: readonly ForgeSettings[],
    private readonly registries: readonly Registry[],
  ) {}

  /** `owner` is the account that holds the repo, and `org` its id in the config. */
  async forForge(forge: ForgeSettings, owner: string, org: string): Promise<CredentialResult> {
    const { url, provider } = forge;
    const fromJob = this.#fromJob(url);
    const credentials = pairedCredentials(this.forges, forge);
    if (credentials === undefined) return fromJob ?? this.#unpaired(forge);

    const [ofOrg, shared] = this.#names({ url, credentials }, org, "TOKEN");
    const app = { id: variableName(credentials, "APP_ID"), key: variableName(credentials, "APP_KEY") };
    const hasApps = provider === "github";
    const found =
      this.#fromVariable(ofOrg, fromJob) ??
      (hasApps ? await this.#fromApp(app, url, owner) : undefined) ??
      this.#fromVariable(shared, fromJob) ??
      fromJob;
    if (found) return found;

    const tried = [ofOrg, hasApps && `${app.id} with ${app.key}`, shared, this.#isJobHost(url) && TOKEN_INPUT];
    const install = hasApps && this.#variable(app.id) ? `Install the App of ${app.id} in ${owner}, or set` : "Set";
    const hint = `${install} one of: ${tried.filter(Boolean).join(", ")}.`;
    return new ReconcileError("denied", { message: `No token for ${url}.`, hint });
  }

  /** The job's own token, if `url` is the job's repo. */
  forOwnRepo(url: string): Credential | undefined {
    const { ownToken, repository = "", serverUrl = "" } = this.context.job ?? {};
    if (!ownToken || !this.#isJobHost(url)) return undefined;
    const isOwn = repoKey(url) === repoKey(cloneUrl({ url: serverUrl }, repository));
    return isOwn ? this.#credential(OWN_TOKEN, ownToken, true) : undefined;
  }

  forRegistry(registry: Registry, org: string, suffixes: readonly string[]): RegistrySecret {
    // A registry with no address is known by its provider alone.
    const alike = this.registries.filter(({ provider }) => provider === registry.provider);
    const credentials = pairedCredentials(alike, registry);
    if (credentials === undefined) return { name: "", value: undefined, tried: [] };
    const names = suffixes.map((suffix) => this.#names({ url: registry.url, credentials }, org, suffix));
    const shared = names.map(([, name]) => name);
    const ranked = [...names.flatMap(([ofOrg]) => ofOrg ?? []), ...shared];
    const name = ranked.find((each) => this.#variable(each)) ?? shared[0] ?? "";
    const value = this.#variable(name);
    if (value && !suffixes.includes("USER")) this.mask(value);
    return { name, value, tried: names.flat().filter((each) => each !== undefined) };
  }

  /** Has the host mask a secret, both as written and URL-encoded. */
  readonly mask = (secret: string): string => {
    for (const form of [secret, encodeURIComponent(secret)]) {
      if (!this.#masked.has(form)) this.context.mask(form);
      this.#masked.add(form);
    }
    return secret;
  };

  #names(surface: Surface & { credentials: string }, org: string, suffix: string) {
    const ofOrg = orgVariable([...this.forges, ...this.registries], surface, org, suffix);
    return [ofOrg, variableName(surface.credentials, suffix)] as const;
  }

  /** A secret that was pasted into a CI setting often ends in a line break. */
  #variable(name: string): string | undefined {
    return this.context.env[name]?.trim() || undefined;
  }

  #isJobHost(url: string): boolean {
    const { job } = this.context;
    return job !== undefined && isUnder(url, job.serverUrl);
  }

  #fromJob(url: string): Credential | undefined {
    const { job } = this.context;
    const token = job?.token?.trim();
    if (!token || !this.#isJobHost(url)) return undefined;
    const isBuiltIn = job?.isBuiltInToken ?? false;
    return this.#credential(isBuiltIn ? OWN_TOKEN : TOKEN_INPUT, token, isBuiltIn);
  }

  #fromVariable(name: string | undefined, fromJob: Credential | undefined): Credential | undefined {
    const token = name && this.#variable(name);
    if (!token) return undefined;
    const { job } = this.context;
    // The job's own token goes only to the job's server, whichever variable holds it.
    if (job?.isBuiltInToken && token === job.token) return fromJob;
    if (fromJob && !fromJob.isBuiltIn && JOB_VARIABLES.includes(name)) return fromJob;
    return this.#credential(name, token, false);
  }

  #credential(source: string, token: string, isBuiltIn: boolean): Credential {
    this.mask(token);
    if (/^[!-~]+$/.test(token)) return { source, isBuiltIn, token: async () => token };
    const hint = "Set it to the token alone.";
    throw new ReconcileError("denied", { message: `${source} holds a space or a character that no token has.`, hint });
  }

  async #fromApp(names: { id: string; key: string }, url: string, owner: string): Promise<Credential | undefined> {
    const [id, key] = [this.#variable(names.id), this.#variable(names.key)];
    if (!id && !key) return undefined;
    if (!id || !key) {
      const message = `${id ? names.id : names.key} is set, but ${id ? names.key : names.id} is not.`;
      throw new ReconcileError("denied", { message, hint: "A GitHub App needs both." });
    }
    const app = remember(this.#apps, `${url} ${names.id}`, async () => {
      const { GitHubApp } = await import("../../adapters/forges/github/app.js");
      const { env, now } = this.context;
      return new GitHubApp({ url, id, key, names, env, now, mask: this.mask });
    });
    return (await app).credential(owner);
  }

  #unpaired({ url, credentials }: ForgeSettings): ReconcileError {
    const input = this.#isJobHost(url) ? `, or set ${TOKEN_INPUT}` : "";
    const hint = credentials
      ? unpairedHint(credentials)
      : `Give it a "credentials" name such as HUB under "forges", and set HUB_TOKEN${input}.`;
    return new ReconcileError("denied", { message: `No token for ${url}.`, hint });
  }
}
