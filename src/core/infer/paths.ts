import { slugOf } from "../config/anchor.js";
import type { SourceRepo } from "./copies.js";
import { fillPlaceholders, placeholder } from "./liquid.js";
import { documentFrequencies } from "./similarity.js";

const SLUG = placeholder("facts.slug");

/** `charts/<slug>/values.yaml` for `charts/api/values.yaml` in the repo `api`, and `<slug>.service` for `api.service`. */
export function generalPath(path: string, location: string): string {
  const slug = slugOf(location);
  if (!path.includes(slug)) return path;
  const general = (name: string) => (`${name}.`.startsWith(`${slug}.`) ? SLUG + name.slice(slug.length) : name);
  return path.split("/").map(general).join("/");
}

export const pathIn = (path: string, { location }: SourceRepo) => fillPlaceholders(path, () => slugOf(location));

/** The repos, with a placeholder in each path where that makes more of them agree. */
export function withGeneralPaths(repos: readonly SourceRepo[]): SourceRepo[] {
  const spellings = ({ paths, location }: SourceRepo) => paths.flatMap((path) => [path, generalPath(path, location)]);
  const counts = documentFrequencies(repos.map(spellings));
  return repos.map((repo) => {
    const choose = (path: string) => {
      const general = generalPath(path, repo.location);
      return (counts.get(general) ?? 0) > (counts.get(path) ?? 0) ? general : path;
    };
    const files = new Map([...repo.files].map(([path, entry]) => [choose(path), entry]));
    return { ...repo, paths: repo.paths.map(choose), files };
  });
}
