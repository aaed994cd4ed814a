import type { Connection, Credential, Forge } from "../../adapters/forges/connection.js";
import type { ForgeRepo } from "../../adapters/forges/forge.js";
import { gitRepo } from "../../adapters/forges/plain-git.js";
import type { Remote } from "../../adapters/git/remote.js";
import { checkForgeAddress, cloneUrl, groupOf, orgOf } from "../../core/config/anchor.js";
import { pathUnder, surfacesAt } from "../../core/config/credentials.js";
import type { Config } from "../../core/config/load.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { orNothing, ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import { type Context, warnOnce } from "../context.js";
import { type CredentialResult, Keyring, type Registry, type RegistrySecret } from "./choose-token.js";

const ADAPTERS = {
  github: () => import("../../adapters/forges/github/connect.js"),
  gitlab: () => import("../../adapters/forges/gitlab/connect.js"),
  gitea: () => import("../../adapters/forges/gitea/connect.js"),
  forgejo: () => import("../../adapters/forges/gitea/connect.js"),
};

const WELL_KNOWN: ForgeSettings[] = [
  { provider: "github", url: "https://github.com" },
  { provider: "gitlab", url: "https://gitlab.com" },
];

const UNKNOWN_HOST = 'No token was sent. List this host under "forges", with a "credentials" name.';

const SSH_ADDRESS = /^(?:ssh:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+\/|[:/])(\w.*?)(?:\.git)?\/?$/;

/**
 * Opens repos and registries with the token that `Keyring` chooses. Only the `trusted` config can pair a credential
 * with a host.
 */
export class Access {
  /** If two have the same address, the first wins. */
  readonly #forges: ForgeSettings[];
  readonly #keyring: Keyring;
  readonly #credentials = new Map<string, Promise<CredentialResult>>();
  readonly #connections = new Map<string, Promise<Forge>>();
  /** A warning about a token would otherwise repeat for every satellite. */
  readonly #warnOnce: Context["warn"];

  constructor(
    private readonly context: Context,
    private readonly trusted?: Config,
  ) {
    const { job } = context;
    this.#warnOnce = warnOnce(context);
    const forges = Object.values(trusted?.settings.forges ?? {});
    this.#forges = [...forges, ...(job ? [{ provider: job.provider, url: job.serverUrl }] : []), ...WELL_KNOWN];
    this.#keyring = new Keyring(context, forges, Object.values(trusted?.settings.registries ?? {}));
  }

  /** A repo on a forge. `forge` may be untrusted: its `credentials` are used only if the trusted config agrees. */
  async repo(forge: ForgeSettings, location: string, org: string): Promise<ForgeRepo> {
    const { provider } = forge;
    if (provider === "git") return gitRepo(this.#remote(cloneUrl(forge, location), forge, location, org));
    const connection = await this.connection(forge, location, org);
    const connect = async () => (await ADAPTERS[provider]()).connect(connection);
    const key = `${provider} ${connection.url} ${connection.credential.source}`;
    return (await remember(this.#connections, key, connect))(location);
  }

  /** The forge's address, with the credential for this repo. */
  async connection(forge: ForgeSettings, location: string, org: string): Promise<Connection> {
    checkForgeAddress(forge, location);
    const url = forge.url.replace(/\/+$/, "");
    const { login } = this.#remote(url, forge, location, org);
    // Without a token git may still read the repo, so only the API fails.
    const found = await this.#credential(forge, location, org);
    const credential =
      found instanceof ReconcileError
        ? { source: found.message, isBuiltIn: false, token: () => Promise.reject(found) }
        : found;
    return { url, credential, login, env: this.context.env, warn: this.#warnOnce };
  }

  /** The repo at an https or ssh clone URL. On a host that is not a known forge, it is a plain git remote. */
  async repoAt(url: string): Promise<ForgeRepo> {
    const located = this.#locate(url) ?? this.#locateSsh(url);
    return located && located.forge.provider !== "git"
      ? this.repo(located.forge, located.location, this.orgOf(located.location))
      : gitRepo(this.remote(url));
  }

  /** A repo to read, such as a layer's. With no token for its host, git uses the user's own credentials. */
  remote(url: string): Remote {
    const located = this.#locate(url);
    if (!located) return { url, advice: (isDenied) => (isDenied && /^https?:/i.test(url) ? UNKNOWN_HOST : undefined) };
    const { forge, location } = located;
    const own = this.#keyring.forOwnRepo(url);
    const fallback = own && { url, login: () => this.#login(forge, own) };
    return { ...this.#remote(url, forge, location, this.orgOf(location)), fallback };
  }

  /**
   * One of a registry's secrets, by the suffixes that it goes by, such as `TOKEN` and `PASS`. Each
   * `<CREDENTIALS>_<ORG>_<suffix>` comes before any `<CREDENTIALS>_<suffix>`.
   */
  registrySecret(registry: Registry, org: string, ...suffixes: string[]): RegistrySecret {
    return this.#keyring.forRegistry(registry, org, suffixes);
  }

  /** Whether the trusted config has a forge at this address. */
  knows(url: string): boolean {
    return surfacesAt(this.#forges, url).length > 0;
  }

  #locate(url: string) {
    const [forge] = url.includes("://") ? surfacesAt(this.#forges, url) : [];
    const location = forge && pathUnder(url, forge.url)?.replace(/\.git$/, "");
    return forge && location ? { forge, location } : undefined;
  }

  /** An ssh address has only the host name in common with the forge's URL. */
  #locateSsh(url: string) {
    const [, host, location] = SSH_ADDRESS.exec(url) ?? [];
    const forge = this.#forges.find(
      (each) => URL.canParse(each.url) && new URL(each.url).hostname === host?.toLowerCase(),
    );
    return forge && location ? { forge, location } : undefined;
  }

  /** The org whose token serves a repo that the config does not list. */
  orgOf(location: string): string {
    const { trusted } = this;
    return (trusted && orNothing(() => orgOf(trusted, location))) ?? groupOf(location);
  }

  #credential(forge: ForgeSettings, location: string, org: string): Promise<CredentialResult> {
    const url = forge.url.replace(/\/+$/, "");
    const [owner = ""] = location.split("/");
    const key = JSON.stringify([forge.provider, url, forge.credentials, owner, org]);
    return remember(this.#credentials, key, () => this.#keyring.forForge({ ...forge, url }, owner, org));
  }

  #remote(url: string, forge: ForgeSettings, location: string, org: string): Remote {
    let used: CredentialResult | undefined;
    return {
      url,
      login: async () => {
        used = await this.#credential(forge, location, org);
        return used instanceof ReconcileError ? undefined : this.#login(forge, used);
      },
      advice(isDenied) {
        if (used === undefined) return undefined;
        if (used instanceof ReconcileError) return isDenied ? used.message : undefined;
        // Forges answer "not found" to a token that may not see a repo.
        return `Check ${isDenied ? "" : "the network, the address, and "}that ${used.source} has access to this repo.`;
      },
    };
  }

  async #login(forge: ForgeSettings, credential: Credential) {
    const isGitLabJob = credential.isBuiltIn && this.context.job?.provider === "gitlab";
    const user = isGitLabJob ? "gitlab-ci-token" : forge.provider === "gitlab" ? "oauth2" : "x-access-token";
    const token = await credential.token();
    this.#keyring.mask(Buffer.from(`${user}:${token}`).toString("base64"));
    return { user, token };
  }
}
