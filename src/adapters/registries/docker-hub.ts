import * as v from "valibot";
import { ReconcileError } from "../../core/errors.js";
import { hasStatus } from "../http/api.js";
import { type Page, type RegistryConnection, registryApi, registryOrigin } from "./registry.js";

const RIGHTS = `the scope "Read, Write, Delete" and the Admin role on the repository, or as an organization's token, "Repository Edit"`;

const Session = v.object({ access_token: v.optional(v.string()) });
const Repository = v.object({
  name: v.string(),
  description: v.nullish(v.string()),
  full_description: v.nullish(v.string()),
});

/** Docker Hub's API is on its website, not on the host that images come from. Any other address is taken as it is. */
export function hubOrigin(url = "docker.io"): string {
  const origin = registryOrigin(url);
  return /^https?:\/\/([\w-]+\.)*docker\.(io|com)$/.test(origin) ? "https://hub.docker.com" : origin;
}

export function dockerHubPage(connection: RegistryConnection): Page {
  const { url, location, secret, names, mask } = connection;
  const [namespace, name] = location.split("/");
  // A personal repository's namespace is its owner's name, and an organization's token goes by the organization's.
  const identifier = connection.user ?? namespace;
  let authorization = "";
  const base = `${hubOrigin(url)}/v2`;
  const api = registryApi(base, connection, RIGHTS, () => authorization);
  const login = registryApi(
    base,
    connection,
    `the account "${identifier}" as its owner, or ${names.user} naming another`,
    () => "",
  );
  const path = `/namespaces/${namespace}/repositories/${name}`;
  return {
    async signIn() {
      const token = (await login.ask("POST", "/auth/token", { identifier, secret }, Session)).access_token;
      if (!token) {
        const hint = `Set ${names.secret} to an access token, not to a password that needs a second factor.`;
        throw new ReconcileError("denied", { message: "The answer holds no session.", hint });
      }
      mask(token);
      authorization = `Bearer ${token}`;
    },
    async read() {
      const page = await api.get(path, Repository);
      return { description: page.description ?? "", readme: page.full_description ?? "" };
    },
    async write({ description, readme }) {
      const fields = { description, full_description: readme };
      try {
        await api.request("PATCH", path, fields);
      } catch (error) {
        if (!hasStatus(error, 403, 404, 405)) throw error;
        // Docker documents neither route. This older one is known to take a person's token, but no organization's.
        await api.request("PATCH", `/repositories/${location}`, fields);
      }
    },
  };
}
