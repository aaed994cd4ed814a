import type { ForgeRepo } from "../adapters/forges/forge.js";
import { gitRepo } from "../adapters/forges/git.js";
import type { Remote } from "../adapters/git/remote.js";
import { cloneUrl, orgOf } from "../core/config/anchor.js";
import { tokenNames } from "../core/config/credentials.js";
import type { Config } from "../core/config/load.js";
import type { ForgeSettings } from "../core/config/schema.js";
import { ReconcileError } from "../core/errors.js";
import type { Context } from "./context.js";

const isUnder = (url: string, base: string) => `${url}/`.startsWith(`${base.replace(/\/+$/, "")}/`);

/** The one place that decides which token goes to which host. Only `trusted` can pair a credential with a host. */
export class Access {
  constructor(
    private readonly context: Context,
    private readonly trusted?: Config,
  ) {}

  /** A repo on one of the trusted config's forges. */
  async repo(forge: ForgeSettings, location: string, org: string): Promise<ForgeRepo> {
    if (forge.provider === "git") return gitRepo(cloneUrl(forge, location));
    const token = async () => {
      const names = tokenNames(forge.credentials, org);
      const found = this.#token(forge.url, names);
      if (found) return found;
      const hint = names.length > 0 ? `Set one of: ${names.join(", ")}.` : 'Give the forge a "credentials" name.';
      throw new ReconcileError("denied", { message: `No token for ${forge.url}.`, hint });
    };
    const { giteaRepo } = await import("../adapters/forges/gitea.js");
    return giteaRepo(forge.url, location, token);
  }

  /** A layer's or preset's repo. With no token for its host, git uses the user's own credentials. */
  remote(url: string): Remote {
    const { trusted } = this;
    const forge = Object.values(trusted?.settings.forges ?? {}).find((each) => isUnder(url, each.url));
    const login = async () => {
      const location = url.slice(forge?.url.length).replace(/^\/|\.git$/g, "");
      const token = this.#token(url, trusted && forge ? tokenNames(forge.credentials, orgOf(trusted, location)) : []);
      return token ? { user: "x-access-token", token } : undefined;
    };
    return { url, login };
  }

  #token(url: string, names: string[]): string | undefined {
    const { env, job, mask } = this.context;
    const token = names.map((name) => env[name]).find(Boolean) ?? (job && isUnder(url, job.serverUrl) ? job.token : "");
    if (token) mask(token);
    return token || undefined;
  }
}
