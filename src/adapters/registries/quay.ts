import { type Page, type RegistryConnection, registryApi, registryOrigin, singleTextPage } from "./registry.js";

const RIGHTS = "the scopes repo:read and repo:write of an OAuth application's token (a docker login has no API access)";

export function quayPage(connection: RegistryConnection): Page {
  const { url = "quay.io", location, secret } = connection;
  const api = registryApi(`${registryOrigin(url)}/api/v1`, connection, RIGHTS, () => `Bearer ${secret}`);
  return singleTextPage(api, `/repository/${location}`, "?includeTags=false");
}
