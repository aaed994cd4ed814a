import { originOf, type Page, type RegistryConnection, registryApi, singleTextPage } from "./registry.js";

const RIGHTS = "a robot account's permissions to read and update a repository (an OIDC user's CLI secret has neither)";

export function harborPage(connection: RegistryConnection): Page {
  const { url, location, user, secret, mask } = connection;
  const basic = Buffer.from(`${user}:${secret}`).toString("base64");
  mask(basic);
  const api = registryApi(`${originOf(url)}/api/v2.0`, connection, RIGHTS, () => `Basic ${basic}`);
  const [project, ...name] = location.split("/");
  // Harbor decodes a repository's name twice.
  return singleTextPage(api, `/projects/${project}/repositories/${name.join("%252F")}`);
}
