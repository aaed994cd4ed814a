import type { Connection, Credential, Forge } from "../adapters/forges/connection.js";
import type { ForgeRepo } from "../adapters/forges/forge.js";
import { gitRepo } from "../adapters/forges/git.js";
import type { Remote } from "../adapters/git/remote.js";
import { cloneUrl, groupOf, orgOf } from "../core/config/anchor.js";
import {
  forgesOf,
  orgVariable,
  pairedCredentials,
  pathUnder,
  type Surface,
  surfacesAt,
  variableName,
} from "../core/config/credentials.js";
import type { Config } from "../core/config/load.js";
import type { ForgeSettings } from "../core/config/schema.js";
import { attempt, ReconcileError } from "../core/errors.js";
import { once, remember } from "../core/memo.js";
import type { Context } from "./context.js";

type Provider = ForgeSettings["provider"];
/** A credential, or the error that says where none was found. */
type Found = Credential | ReconcileError;

const gitea = once(() => import("../adapters/forges/gitea.js"));
const ADAPTERS = {
  github: gitea,
  gitlab: gitea,
  gitea,
  forgejo: gitea,
};

const WELL_KNOWN: ForgeSettings[] = [
  { provider: "github", url: "https://github.com" },
  { provider: "gitlab", url: "https://gitlab.com" },
];
/** The names under which CI hosts hand a job its own token. */
const JOB_VARIABLES = ["GITHUB_TOKEN", "GITEA_TOKEN", "FORGEJO_TOKEN", "CI_JOB_TOKEN"];

/** The one place that decides which token goes to which host. Only `trusted` can pair a credential with a host. */
export class Access {
  readonly #forges: ForgeSettings[];
  readonly #registries: Surface[];
  readonly #credentials = new Map<string, Promise<Found>>();
  readonly #connections = new Map<string, Promise<Forge>>();
  readonly #masked = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly trusted?: Config,
  ) {
    this.#forges = trusted ? forgesOf(trusted) : [];
    this.#registries = Object.values(trusted?.settings.registries ?? {});
  }

  /** A repo on a forge. `forge` may come from anywhere: its `credentials` count only if the trusted config agrees. */
  async repo(forge: ForgeSettings, location: string, org: string): Promise<ForgeRepo> {
    const { provider } = forge;
    const url = forge.url.replace(/\/+$/, "");
    const found = await this.#credential(forge, location, org);
    const login = () => this.#login(provider, found);
    if (provider === "git") return gitRepo({ url: cloneUrl(forge, location), login });

    // Without a token git may still read the repo, so only the API fails.
    const credential =
      found instanceof ReconcileError
        ? { source: found.message, isBuiltIn: false, token: () => Promise.reject(found) }
        : found;
    const { env, warn } = this.context;
    const connection: Connection = { url, credential, login, env, warn };
    const connect = async () => (await ADAPTERS[provider]()).connect(connection);
    return (await remember(this.#connections, `${provider} ${url} ${credential.source}`, connect))(location);
  }

  /** The repo at a clone URL, over https or ssh. On a host that nothing names, it is a plain git remote. */
  async repoAt(url: string): Promise<ForgeRepo> {
    const place = this.#locate(url) ?? this.#locateSsh(url);
    return place && place.forge.provider !== "git"
      ? this.repo(place.forge, place.location, this.#orgOf(place.location))
      : gitRepo(this.remote(url));
  }

  /** A layer's or preset's repo. With no token for its host, git uses the user's own credentials. */
  remote(url: string): Remote {
    const place = this.#locate(url);
    if (!place) return { url };
    const { forge, location } = place;
    const login = async () =>
      this.#login(forge.provider, await this.#credential(forge, location, this.#orgOf(location)));
    return { url, login };
  }

  /**
   * One of a registry's secrets, such as `TOKEN`: `<CREDENTIALS>_<ORG>_<suffix>`, else `<CREDENTIALS>_<suffix>`. No
   * name is `tried` unless the trusted config pairs credentials with the registry's address.
   */
  registrySecret(registry: Surface & { provider: string }, org: string, suffix: string) {
    const alike = Object.values(this.trusted?.settings.registries ?? {}).filter(
      ({ provider }) => provider === registry.provider,
    );
    const credentials = pairedCredentials(alike, registry);
    const tried =
      credentials === undefined
        ? []
        : this.#names({ ...registry, credentials }, org, suffix).filter((name) => name !== undefined);
    const value = tried.map((name) => this.#variable(name)).find(Boolean);
    return { value: value && !/^USER(NAME)?$/.test(suffix) ? this.#mask(value) : value, tried };
  }

  #knownForges(): ForgeSettings[] {
    const { job } = this.context;
    return [...this.#forges, ...(job ? [{ provider: job.provider, url: job.serverUrl }] : []), ...WELL_KNOWN];
  }

  #locate(url: string) {
    const [forge] = url.includes("://") ? surfacesAt(this.#knownForges(), url) : [];
    const location = forge && pathUnder(url, forge.url)?.replace(/\.git$/, "");
    return forge && location ? { forge, location } : undefined;
  }

  /** An ssh address shares only the host's name with the forge's own. */
  #locateSsh(url: string) {
    const [, host, location] = /^(?:ssh:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|[:/])(\w.*?)(?:\.git)?\/?$/.exec(url) ?? [];
    const isThere = (forge: ForgeSettings) =>
      URL.canParse(forge.url) && new URL(forge.url).hostname === host?.toLowerCase();
    const forge = this.#knownForges().find(isThere);
    return forge && location ? { forge, location } : undefined;
  }

  #orgOf(location: string): string {
    const { trusted } = this;
    const org = trusted && attempt(() => orgOf(trusted, location));
    return typeof org === "string" ? org : groupOf(location);
  }

  #credential(forge: ForgeSettings, location: string, org: string): Promise<Found> {
    const credentials = pairedCredentials(this.#forges, forge);
    const key = JSON.stringify([forge.provider, forge.url, forge.credentials, groupOf(location), org]);
    return remember(this.#credentials, key, async () => {
      const fromJob = this.#jobCredential(forge.url);
      if (credentials === undefined) return fromJob ?? this.#missing(forge, []);
      const [ofOrg, shared] = this.#names({ url: forge.url, credentials }, org, "TOKEN");
      const tried = [ofOrg, shared].filter((name) => name !== undefined);
      const named = (name: string | undefined) => this.#namedCredential(name, forge.url, fromJob);
      return named(ofOrg) ?? named(shared) ?? fromJob ?? this.#missing(forge, tried);
    });
  }

  #names(surface: Surface & { credentials: string }, org: string, suffix: string) {
    const ofOrg = orgVariable([...this.#forges, ...this.#registries], surface, org, suffix);
    return [ofOrg, variableName(surface.credentials, suffix)];
  }

  #jobCredential(url: string): Credential | undefined {
    const { job } = this.context;
    const token = job?.token?.trim();
    if (!job || !token || pathUnder(url, job.serverUrl) === undefined) return undefined;
    const isBuiltIn = job.isBuiltInToken ?? false;
    const source = isBuiltIn ? "the job's own token" : 'the "token" input';
    return { source, isBuiltIn, token: async () => this.#mask(token) };
  }

  #namedCredential(name: string | undefined, url: string, fromJob: Credential | undefined): Credential | undefined {
    const token = name && this.#variable(name);
    if (!token) return undefined;
    const { job } = this.context;
    // The job's own token keeps to its own host, whatever name it goes by.
    if (job?.isBuiltInToken && token === job.token && pathUnder(url, job.serverUrl) === undefined) return undefined;
    if (job?.isBuiltInToken && token === job.token) return fromJob;
    if (fromJob && !fromJob.isBuiltIn && JOB_VARIABLES.includes(name)) return fromJob;
    return { source: name, isBuiltIn: false, token: async () => this.#mask(token) };
  }

  #missing({ url, credentials }: ForgeSettings, tried: string[]): ReconcileError {
    const { job } = this.context;
    const ways = job && pathUnder(url, job.serverUrl) !== undefined ? [...tried, 'the "token" input'] : tried;
    let hint = `Set one of: ${ways.join(", ")}.`;
    if (tried.length === 0) {
      hint = credentials
        ? `The credentials ${credentials} count for this host once the config on the default branch pairs them with it.`
        : `Give the forge a "credentials" name such as HUB, and set HUB_TOKEN.`;
    }
    return new ReconcileError("denied", { message: `No token for ${url}.`, hint });
  }

  async #login(provider: Provider, found: Found) {
    if (found instanceof ReconcileError) return undefined;
    const gitlabUser = found.isBuiltIn ? "gitlab-ci-token" : "oauth2";
    const isGitLab = provider === "gitlab" || (found.isBuiltIn && this.context.job?.provider === "gitlab");
    const user = isGitLab ? gitlabUser : "x-access-token";
    const token = await found.token();
    this.#mask(Buffer.from(`${user}:${token}`).toString("base64"));
    return { user, token };
  }

  /** A secret pasted into a CI setting often ends in a line break. */
  #variable(name: string): string | undefined {
    return this.context.env[name]?.trim() || undefined;
  }

  #mask(secret: string): string {
    for (const form of [secret, encodeURIComponent(secret)]) {
      if (!this.#masked.has(form)) this.context.mask(form);
      this.#masked.add(form);
    }
    return secret;
  }
}
