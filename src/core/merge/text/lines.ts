import { diffLines, type Hunk, splitLines } from "./diff.js";

export interface Sides<T> {
  base: T;
  repo: T;
  template: T;
}

export type Side = keyof Sides<unknown>;

export const SIDES: Sides<Side> = { base: "base", repo: "repo", template: "template" };

/** For a rule that holds in both directions: each side that makes changes, with the other one. */
export const BOTH_WAYS = [
  ["repo", "template"],
  ["template", "repo"],
] as const;

/** A merged text: settled stretches, and stretches where the sides disagree. */
export type Region = string | Sides<string>;

export type SideHunk = Hunk & { side: "repo" | "template" };

export function mapSides<T, R>({ base, repo, template }: Sides<T>, map: (value: T) => R): Sides<R> {
  return { base: map(base), repo: map(repo), template: map(template) };
}

/** The regions, with `map` applied to each in which the sides differ. */
export function mapConflicts<R>(regions: readonly Region[], map: (sides: Sides<string>) => R): Array<string | R> {
  return regions.map((region) => (typeof region === "string" ? region : map(region)));
}

/** The template's version of something that the repo left alone, and otherwise the repo's. */
export function pickChanged<T>(base: T | undefined, repo: T, template: T): T {
  return repo === base ? template : repo;
}

/** Whether a change that starts right where another ends must be decided with it. */
type Binds = (earlier: SideHunk, later: SideHunk) => boolean;

const grows = ({ from, to, start, end }: SideHunk) => end - start > to - from;

/** Two sides that add lines in one place leave their order open. Other neighbours have only one way to combine. */
export const bothGrow: Binds = (earlier, later) => grows(earlier) && grows(later);

/** Both sides' changes to the base, in order and the template's first, grouped where they overlap, or touch and bind. */
export function changeGroups(sides: Sides<readonly string[]>, binds: Binds = () => true) {
  const changes = (["template", "repo"] as const)
    .flatMap((side) => diffLines(sides.base, sides[side]).map((hunk) => ({ ...hunk, side })))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  const groups: Array<{ from: number; to: number; changes: SideHunk[] }> = [];
  for (const change of changes) {
    const group = groups.at(-1);
    const touches = (earlier: SideHunk) => earlier.to === change.from && binds(earlier, change);
    if (group && (change.from < group.to || group.changes.findLast(touches))) {
      group.to = Math.max(group.to, change.to);
      group.changes.push(change);
    } else groups.push({ from: change.from, to: change.to, changes: [change] });
  }
  return groups;
}

/** The base cut into stretches that no side changed, and the three versions of each that one did. */
export function compareLines(sides: Sides<string>, binds?: Binds): Region[] {
  const lines = mapSides(sides, splitLines);
  const regions: Region[] = [];
  const shift = { base: 0, repo: 0, template: 0 };
  let done = 0;
  for (const { from, to, changes } of changeGroups(lines, binds)) {
    const earlier = { ...shift };
    for (const change of changes) shift[change.side] = change.end - change.to;
    const textOf = (side: Side) => lines[side].slice(from + earlier[side], to + shift[side]).join("");
    regions.push(lines.base.slice(done, from).join(""), mapSides(SIDES, textOf));
    done = to;
  }
  regions.push(lines.base.slice(done).join(""));
  return regions;
}

/** A merge as git makes it: changes that overlap or touch are a conflict, unless they are the same. */
export function mergeLines(sides: Sides<string>): Region[] {
  return resolveLines(compareLines(sides));
}

export function resolveLines(compared: readonly Region[]): Region[] {
  return mapConflicts(compared, (region) => {
    if (region.repo === region.base) return region.template;
    return region.template === region.base || region.template === region.repo ? region.repo : region;
  });
}

/** With no base to say who changed what, every difference is a conflict. */
export function differencesAsConflicts(repo: string, template: string): Region[] {
  return mapConflicts(compareLines({ base: repo, repo, template }), (region) => ({ ...region, base: "" }));
}

export function isClean(regions: readonly Region[]): boolean {
  return regions.every((region) => typeof region === "string");
}

/** The text with every conflict settled for one side. */
export function takeSide(regions: readonly Region[], side: Side): string {
  return mapConflicts(regions, (region) => region[side]).join("");
}
