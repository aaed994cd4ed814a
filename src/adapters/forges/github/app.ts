import { createPrivateKey, type KeyObject, sign } from "node:crypto";
import * as v from "valibot";
import { ReconcileError } from "../../../core/errors.js";
import { remember } from "../../../core/memo.js";
import type { Environment } from "../../git/process.js";
import { type Api, ignoreStatus } from "../../http/api.js";
import type { Credential } from "../connection.js";
import { githubApi } from "./api.js";

interface AppSettings {
  url: string;
  id: string;
  key: string;
  /** The environment variables that hold `id` and `key`, for messages. */
  names: { id: string; key: string };
  env: Environment;
  now(): Date;
  mask(secret: string): string;
}

const Installation = v.object({ id: v.number(), permissions: v.optional(v.record(v.string(), v.string())) });
const Minted = v.object({ token: v.string(), expires_at: v.string() });

/** A token that is handed to git has to outlast a long push. */
const RENEW_EARLY_MS = 10 * 60_000;

/** A GitHub App, which has one token for each org or user that installed it. */
export class GitHubApp {
  readonly #api: Api;
  readonly #key: KeyObject;
  readonly #installations = new Map<string, Promise<Credential | undefined>>();

  constructor(private readonly settings: AppSettings) {
    const { url, key, names, env } = settings;
    try {
      // Where a secret must be one line, people write its line breaks as "\n".
      this.#key = createPrivateKey(key.replaceAll("\\n", "\n"));
    } catch {
      const hint = "Set it to the whole text of the App's .pem file.";
      throw new ReconcileError("denied", { message: `${names.key} is not a private key.`, hint });
    }
    const hint = `Check that ${names.id} and ${names.key} belong to the same App, and that this machine's clock is right.`;
    this.#api = githubApi(url, async () => this.#jwt(), {
      env,
      hintFor: (status) => (status < 500 ? hint : undefined),
    });
  }

  /** `undefined` if `owner` has not installed the App. */
  credential(owner: string): Promise<Credential | undefined> {
    return remember(this.#installations, owner.toLowerCase(), async () => {
      const at = (kind: string) =>
        this.#api.get(`/${kind}/${encodeURIComponent(owner)}/installation`, Installation).catch(ignoreStatus(404));
      const installation = (await at("orgs")) ?? (await at("users"));
      const source = `the App of ${this.settings.names.id} in ${owner}`;
      return (
        installation && {
          source,
          isBuiltIn: false,
          permissions: installation.permissions,
          token: this.#renewing(installation.id),
        }
      );
    });
  }

  #renewing(installation: number): () => Promise<string> {
    const { now, mask } = this.settings;
    const path = `/app/installations/${installation}/access_tokens`;
    let token: Promise<string>;
    let renewAt = 0;
    const mint = async () => {
      // Concurrent callers share this request. If it fails, the next caller retries.
      renewAt = Infinity;
      try {
        const minted = await this.#api.ask("POST", path, {}, Minted, { effect: "read" });
        renewAt = Date.parse(minted.expires_at) - RENEW_EARLY_MS;
        return mask(minted.token);
      } catch (error) {
        renewAt = 0;
        throw error;
      }
    };
    return () => {
      if (now().getTime() >= renewAt) token = mint();
      return token;
    };
  }

  /** Dated a minute back, and short of the ten minutes allowed, since clocks drift. */
  #jwt(): string {
    const { id, now, mask } = this.settings;
    const time = Math.floor(now().getTime() / 1000);
    const signed = [
      { alg: "RS256", typ: "JWT" },
      { iss: id, iat: time - 60, exp: time + 480 },
    ]
      .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
      .join(".");
    return mask(`${signed}.${sign("sha256", Buffer.from(signed), this.#key).toString("base64url")}`);
  }
}
