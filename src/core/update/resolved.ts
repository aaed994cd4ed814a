import type { MergedText } from "../merge/text/conflict.js";
import type { FileChange } from "./report.js";

export type Resolved = Pick<FileChange, "races" | "skipped">;

/** What a merge settled by the rules for versions, for the report. Nothing if it settled none. */
export function resolvedIn({ conflicts }: Pick<MergedText, "conflicts">): Resolved | undefined {
  const races = conflicts.flatMap(({ pointer, resolution }) => {
    if (resolution?.reason !== "higher-version" && resolution?.reason !== "own-version") return [];
    const { winner, reason, versions } = resolution;
    return versions.map((race) => ({ ...race, pointer, winner, reason }));
  });
  const skipped = conflicts.flatMap(({ pointer, resolution }) =>
    resolution?.reason === "removed" ? { name: resolution.name, pointer } : [],
  );
  if (races.length + skipped.length === 0) return undefined;
  return { ...(races.length > 0 && { races }), ...(skipped.length > 0 && { skipped }) };
}
