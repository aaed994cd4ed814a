import { groupBy, maxBy } from "../collections.js";
import { groupOf, slugOf } from "../config/anchor.js";
import { compareCopies, type SourceRepo } from "./copies.js";
import { ECOSYSTEMS } from "./kinds.js";
import { nameFormsOf } from "./names.js";
import { clusters, diceCoefficient, mostCommon, mostTypical } from "./similarity.js";

/** Repos that one template can serve. */
export interface RepoFamily {
  name: string;
  repos: SourceRepo[];
}

/** The similarity of shared files that repos need to start a family, and that a repo needs to join one. */
const TO_FOUND = 0.45;
const TO_JOIN = 0.3;

export const comparedPaths = (repos: readonly SourceRepo[]) => [
  ...new Set(repos.flatMap(({ files }) => [...files.keys()])),
];

function ecosystemOf({ paths }: SourceRepo): string | undefined {
  return ECOSYSTEMS.find(([, file]) => paths.some((path) => !path.includes("/") && file.test(path)))?.[0];
}

/**
 * Groups repos by the files that they have alike. A repo's features are the variants of files that it shares with
 * others. Repos of one ecosystem are clustered by those, and each that is left joins the nearest cluster or is a stray:
 *
 *   api, web     package.json, .eslintrc.yml   ->  family "node"
 *   cli, agent   go.mod, Makefile              ->  family "go"
 *   site         mkdocs.yml                    ->  stray
 */
export function findFamilies(repos: readonly SourceRepo[]): { families: RepoFamily[]; strays: SourceRepo[] } {
  const forms = nameFormsOf(repos.map(({ location }) => location));
  const profiles = new Map(repos.map((repo) => [repo, { repo, features: new Set<string>() }]));
  for (const path of comparedPaths(repos)) {
    for (const [index, group] of compareCopies(path, repos, forms).groups.entries()) {
      for (const { repo } of group) profiles.get(repo)?.features.add(`${index} ${path}`);
    }
  }
  const sharing = [...profiles.values()].filter(({ features }) => features.size > 0);
  const byEcosystem = [...groupBy(sharing, ({ repo }) => ecosystemOf(repo)).values()];
  const founded = byEcosystem.flatMap((some) => clusters(some, TO_FOUND));
  const groups = (founded.length > 0 ? founded : clusters(sharing, TO_FOUND)).map((members) => ({
    centre: mostTypical(members).features,
    members: new Set(members.map(({ repo }) => repo)),
  }));
  const isPlaced = (repo: SourceRepo) => groups.some(({ members }) => members.has(repo));
  for (const { repo, features } of groups.length > 0 ? sharing : []) {
    const nearest = maxBy(groups, ({ centre }) => diceCoefficient(centre, features));
    if (!isPlaced(repo) && diceCoefficient(nearest.centre, features) >= TO_JOIN) nearest.members.add(repo);
  }
  const families = groups.map(({ members }) => repos.filter((repo) => members.has(repo)));
  return {
    families: named(families.sort((a, b) => b.length - a.length)),
    strays: repos.filter((repo) => !isPlaced(repo)),
  };
}

/** What to name a family after, in order of preference: its group, its ecosystem, or a word in its repos' names. */
const TRAITS: ReadonlyArray<(repo: SourceRepo) => Array<string | undefined>> = [
  ({ location }) => [slugOf(groupOf(location))],
  (repo) => [ecosystemOf(repo)],
  ({ location }) => [...new Set(slugOf(location).split(/[-_.]/))],
];

/** Names each family after a trait that most of its repos have, and no repo of another. */
function named(families: readonly SourceRepo[][]): RepoFamily[] {
  return families.map((repos, index) => {
    if (families.length === 1) return { name: "base", repos };
    const others = families.filter((each) => each !== repos).flat();
    const names = TRAITS.flatMap((traitsOf) => {
      const taken = new Set(["base", "other", ...others.flatMap(traitsOf)]);
      const { value, count } = mostCommon(repos.flatMap(traitsOf).filter((trait) => trait && !taken.has(trait)));
      return value && count > repos.length / 2 ? [value] : [];
    });
    return { name: names[0] ?? `family-${index + 1}`, repos };
  });
}
