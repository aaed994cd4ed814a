import { groupBy } from "../collections.js";
import { MANAGED_FILE } from "../paths.js";
import { joinGroups, type Unit } from "../update/units.js";
import type { Group, Groups } from "./catalog/groups.js";
import type { Offer } from "./offers.js";
import type { PolicyCommit } from "./policy-history.js";

// Which pull request takes which file. Say a repo lacks two commits of the policy, and has the group `ci`:
//
//   commit 1  package.json (conflicts), tsconfig.json  ->  both to the conflicts, so nobody gets half of it
//   commit 2  .github/ci.yml                           ->  to `ci`, which merges while the conflict waits
//
// Had commit 2 also changed README.md, which is in no group, both would take the main pull request.

interface SplitInput {
  units: readonly Unit[];
  groups: Groups;
  offers: readonly Offer[];
  /** Whether units that travel together have to wait for an earlier wave. */
  mustWait(together: readonly Unit[]): boolean;
  /** Whether an open pull request has the unit's current version. */
  isOffered(unit: Unit): boolean;
  /** `undefined` if the history is not at hand. Asked only where the answer matters. May throw a `Need`. */
  commitsBehind(unit: Unit): readonly PolicyCommit[] | undefined;
  /** Whether the template's output has changed, and not only a rule such as `enforce`. */
  hasNewOutput(unit: Unit): boolean;
  /** Paths that share one of these names travel together, whatever their commits. */
  tiesOf(path: string): string[];
}

/** The group of each unit. One that waits has none. May throw a `Need`. */
export function splitUnits(input: SplitInput): Map<Unit, Group | undefined> {
  const { units, groups, offers, mustWait } = input;
  // People may have worked on several branches that have the file. It stays with their edit to our change, if any.
  const keeperOf = ({ paths }: Unit) => {
    const holders = offers.filter((offer) => offer.hasPeopleWork && paths.some(offer.has));
    const editors = holders.filter(({ isEdited }) => paths.some(isEdited));
    return (editors.find(({ brings }) => paths.some(brings)) ?? editors[0] ?? holders[0])?.group;
  };
  const isConfig = ({ paths }: Unit) => paths.includes(MANAGED_FILE);

  const groupOf = (together: readonly Unit[]): Group | undefined => {
    if (mustWait(together)) return undefined;
    // The managed config is on main in any case, so it draws no conflict there.
    const keeper = together.map((unit) => (isConfig(unit) ? undefined : keeperOf(unit))).find(Boolean);
    if (keeper) return keeper;
    if (together.some(({ conflict }) => conflict)) return groups.conflicts;
    if (together.some(isConfig)) return groups.main;
    const paths = together.flatMap((unit) => unit.paths);
    const [first = groups.main, other] = new Set(
      paths.map((path) => groups.all.find(({ matches }) => matches(path)) ?? groups.main),
    );
    return other ? groups.main : first;
  };
  const needsHistory = new Set(units.map((unit) => groupOf([unit]))).size > 1;
  const sets = needsHistory ? travellingTogether(input) : [units];

  return new Map(
    sets.flatMap((together) => {
      const group = groupOf(together);
      // Only main may write the managed config, and a person's commits never move.
      const parts = groupBy(together, (unit) => group && (isConfig(unit) ? groups.main : (keeperOf(unit) ?? group)));
      // A person's edit excuses only its own pull request from a wave.
      return [...parts].flatMap(([home, part]) => {
        const waits = mustWait(part);
        return part.map((unit) => [unit, waits ? undefined : home] as const);
      });
    }),
  );
}

/** The sets of units that a commit of the policy links. With no history, the open pull requests stand in for the commits. */
function travellingTogether({ units, offers, commitsBehind, isOffered, hasNewOutput, tiesOf }: SplitInput): Unit[][] {
  const UNKNOWN = "\0unknown";
  const linksOf = (unit: Unit): string[] => {
    const commits = commitsBehind(unit);
    if (commits) return commits.length === 0 && hasNewOutput(unit) ? [UNKNOWN] : commits.map(({ id }) => `\0${id}`);
    const branches = offers.filter(({ has }) => unit.paths.some(has)).map(({ branch }) => `\0${branch.name}`);
    return isOffered(unit) ? branches : [...branches, UNKNOWN];
  };
  const byFirstPath = new Map(units.map((unit) => [unit.paths[0] as string, unit]));
  const linked = Array.from(byFirstPath, ([path, unit]) => [
    path,
    ...linksOf(unit),
    ...unit.paths.flatMap(tiesOf).map((tie) => `\0${tie}`),
  ]);
  return joinGroups(linked).map((paths) => paths.flatMap((path) => byFirstPath.get(path) ?? []));
}
