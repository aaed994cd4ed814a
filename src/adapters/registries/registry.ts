import * as v from "valibot";
import { ReconcileError } from "../../core/errors.js";
import type { Listing } from "../../core/metadata/surfaces.js";
import type { Environment } from "../git/process.js";
import { Api } from "../http/api.js";

/** A repo's page on a forge or a registry. */
export interface Page {
  /** A separate step, so that a failed sign-in is not reported as a failed write. */
  signIn?(): Promise<void>;
  /** A field that differs from `desired` only by the registry's own escaping is returned as in `desired`. */
  read(desired?: Listing): Promise<Listing>;
  /** Writes the fields given. */
  write(listing: Listing): Promise<void>;
}

/** One repository of a registry, with its credentials. */
export interface RegistryConnection {
  /** As the config gives it: the host that images are pulled from. */
  url: string | undefined;
  location: string;
  user: string | undefined;
  secret: string;
  /** The variables that hold `user` and `secret`, for messages. */
  names: { user: string; secret: string };
  env: Environment;
  mask(secret: string): void;
}

/** A registry's address is usually a bare host name. */
export function registryOrigin(url: string | undefined): string {
  const whole = url?.includes("://") ? url : `https://${url ?? ""}`;
  if (/^https?:/i.test(whole) && URL.canParse(whole)) return new URL(whole).origin;
  const hint = 'Set its "url" to its host, such as registry.example.com.';
  throw new ReconcileError("config", { message: "The registry has no web address.", hint });
}

/** `rights` names what a token needs on this registry. */
export function registryApi(base: string, connection: RegistryConnection, rights: string, authorization: () => string) {
  const { env, names, location } = connection;
  const hints: Record<number, string> = {
    401: `Check ${names.secret}: it may be mistyped, expired or revoked. It needs ${rights}.`,
    403: `Check that ${names.secret} has ${rights}.`,
    404: `Check the registry's "url", "provider" and "default_path", and that ${location} exists: push an image first.`,
  };
  const headers = async (): Promise<Record<string, string>> =>
    authorization() ? { authorization: authorization() } : {};
  return new Api(base, headers, { env, hintFor: (status) => hints[status] });
}

/** Harbor omits an empty description, so `name` is what identifies a valid response. */
const Repository = v.object({ name: v.string(), description: v.nullish(v.string()) });

/** Harbor and Quay have one text, which they call the description and show as a README. */
export function singleTextPage(api: Api, path: string, readQuery = ""): Page {
  return {
    async read() {
      const { description } = await api.get(path + readQuery, Repository);
      return { readme: description ?? "" };
    },
    write: ({ readme }) => api.request("PUT", path, { description: readme }),
  };
}
