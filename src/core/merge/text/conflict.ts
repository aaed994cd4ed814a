import { stepFor } from "../../key-pointer.js";
import { splitLines } from "./diff.js";
import { compareLines, mapConflicts, mapSides, mergeLines, type Region, type Side, type Sides } from "./lines.js";

/** Something that both sides changed, as each version writes it. A version that lacks it has "". */
export interface Conflict extends Sides<string> {
  /** The JSON pointer of its key. It is "" for lines that belong to no known key. */
  pointer: string;
}

/** Who gets a conflict that needs no person, and why. */
export type Resolution = { winner: "repo" | "template" } & (
  | { reason: "preferred" }
  | { reason: "higher-version" | "own-version"; versions: Array<{ name: string; repo: string; template: string }> }
  /** The repo removed it, and the template changed only versions in it. */
  | { reason: "removed"; name: string }
);

/** Returns `undefined` for a conflict that stays open. It has no side effects, so it may be asked twice. */
export type Resolve = (conflict: Conflict) => Resolution | undefined;

/** Reports a conflict, and says whose version to write. */
export type Choose = (conflict: Conflict) => Side;

export interface MergedText {
  regions: Region[];
  /** Those with no resolution are still in `regions`. */
  conflicts: Array<Conflict & { resolution: Resolution | undefined }>;
}

export const isOpen = ({ resolution }: MergedText["conflicts"][number]) => resolution === undefined;

/** Whether a version rule settled the conflict, and not a preference. */
export const isSettledByRule = ({ resolution }: MergedText["conflicts"][number]) =>
  resolution !== undefined && resolution.reason !== "preferred";

export const childPointer = (pointer: string, key: string | number) => `${pointer}/${stepFor(String(key))}`;

/** Calls `resolve` for each conflict of a merge by lines, and replaces the settled ones with the winner's lines. */
export function resolveRegions(regions: readonly Region[], resolve: Resolve): MergedText {
  const conflicts: MergedText["conflicts"] = [];
  const ask = (lines: Sides<string>) => ({ ...lines, pointer: "", resolution: resolve({ ...lines, pointer: "" }) });
  const resolved = regions.flatMap((region): Region[] => {
    if (typeof region === "string") return [region];
    const whole = ask(region);
    // Each side may have the higher version on a line of its own.
    const lines = whole.resolution ? [] : mapConflicts(lineByLine(region), ask);
    const areSettled = lines.length > 1 && lines.every((line) => typeof line === "string" || line.resolution);
    return (areSettled ? lines : [whole]).map((part) => {
      if (typeof part === "string") return part;
      conflicts.push(part);
      return part.resolution ? part[part.resolution.winner] : region;
    });
  });
  return { regions: resolved, conflicts };
}

/** Splits a conflict into one for each line, if its versions have the same number of lines. */
function lineByLine(region: Sides<string>): Region[] {
  const lines = mapSides(region, splitLines);
  const { length } = lines.repo;
  if (lines.template.length !== length || (lines.base.length !== length && region.base !== "")) return [];
  return lines.repo.map((line, index) =>
    line === lines.template[index] ? line : mapSides(lines, (each) => each[index] ?? ""),
  );
}

/** Merges a value of several lines, such as a script, and asks `choose` about each hunk that conflicts. */
export function mergeValueLines(texts: Sides<string>, pointer: string, choose: Choose): string {
  return mapConflicts(mergeLines(texts), (region) => region[choose({ pointer, ...region })]).join("");
}

/** Runs a merge in which `side` gets each conflict that stays open. */
export function mergeFor<T>(side: Side, resolve: Resolve, merge: (choose: Choose) => T) {
  const conflicts: MergedText["conflicts"] = [];
  const merged = merge((conflict) => {
    const resolution = resolve(conflict);
    conflicts.push({ ...conflict, resolution });
    return resolution?.winner ?? side;
  });
  return { merged, conflicts };
}

/** For a merge by keys that writes one text. If conflicts stay open, it runs for each side, and the texts are compared. */
export function mergeWithChoices(resolve: Resolve, merge: (choose: Choose) => string): MergedText {
  const { merged: repo, conflicts } = mergeFor("repo", resolve, merge);
  if (!conflicts.some(isOpen)) return { regions: [repo], conflicts };
  const textFor = (side: Side) => mergeFor(side, resolve, merge).merged;
  return { regions: conflictsBetween({ base: textFor("base"), repo, template: textFor("template") }), conflicts };
}

/** The conflicts in a text, from its version for each side. Taking one side of them all gives that version back. */
export function conflictsBetween(versions: Sides<string>): Region[] {
  return mapConflicts(compareLines(versions), (region) => (region.repo === region.template ? region.repo : region));
}
