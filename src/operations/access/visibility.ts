import type { Survey } from "../../adapters/forges/forge.js";
import type { Satellite } from "../../core/fleet/catalog/catalog.js";
import type { Visibility } from "../../core/fleet/catalog/discover.js";
import type { Access } from "./access.js";

export const visibilityOf = (survey: Survey): Visibility =>
  survey.public ? "public" : survey.internal ? "internal" : "private";

/** `undefined` if the forge's API fails. */
export async function askVisibility(
  { url, ref = "main", satellite }: { url: string; ref?: string; satellite?: Satellite },
  access: Access,
): Promise<Visibility | undefined> {
  const repo = satellite ? access.repo(satellite.forge, satellite.anchor.location, satellite.org) : access.repoAt(url);
  return repo.then((each) => each.survey({ branch: ref, texts: [], ids: [] })).then(visibilityOf, () => undefined);
}
