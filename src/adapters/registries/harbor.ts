import { type Page, type RegistryConnection, registryApi, registryOrigin, singleTextPage } from "./registry.js";

const RIGHTS = "a robot account's permissions to read and update a repository (an OIDC user's CLI secret has neither)";

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&#34;", "'": "&#39;" };

/** What Harbor stores from 2.12.4 on: https://github.com/goharbor/harbor/pull/21902 */
const escaped = (text: string) => text.replace(/[&<>"']/g, (character) => ENTITIES[character] as string);

export function harborPage(connection: RegistryConnection): Page {
  const { url, location, user, secret, mask } = connection;
  const basic = Buffer.from(`${user}:${secret}`).toString("base64");
  mask(basic);
  const api = registryApi(`${registryOrigin(url)}/api/v2.0`, connection, RIGHTS, () => `Basic ${basic}`);
  const [project, ...name] = location.split("/");
  // Harbor decodes a repository's name twice.
  const page = singleTextPage(api, `/projects/${project}/repositories/${name.join("%252F")}`);
  return {
    write: page.write,
    async read({ readme = "" } = {}) {
      const found = await page.read();
      return found.readme === escaped(readme) ? { readme } : found;
    },
  };
}
