import { isOpen, type MergedText } from "../merge/text/conflict.js";
import type { FileChange } from "./report.js";

export type Resolved = Pick<FileChange, "races" | "skipped" | "keys">;

/**
 * For the report: what the version rules settled in a merge, and the keys still in conflict. `undefined` if neither.
 */
export function resolvedIn({ conflicts }: Pick<MergedText, "conflicts">): Resolved | undefined {
  const races = conflicts.flatMap(({ pointer, resolution }) => {
    if (resolution?.reason !== "higher-version" && resolution?.reason !== "own-version") return [];
    const { winner, reason, versions } = resolution;
    return versions.map((race) => ({ ...race, pointer, winner, reason }));
  });
  const skipped = conflicts.flatMap(({ pointer, resolution }) =>
    resolution?.reason === "removed" ? { name: resolution.name, pointer } : [],
  );
  const open = [...new Set(conflicts.filter(isOpen).map(({ pointer }) => pointer))];
  const keys = open.includes("") ? [] : open;
  if (races.length + skipped.length + keys.length === 0) return undefined;
  return {
    ...(races.length > 0 && { races }),
    ...(skipped.length > 0 && { skipped }),
    ...(keys.length > 0 && { keys }),
  };
}
