import { coversPointer, parsePointer } from "../key-pointer.js";
import type { Composition } from "../layers/compose/compose.js";

export type Winner = "repo" | "template";

/** One rule of `prefer` that applies to a file. The empty pointer is the whole file. */
export interface Preference {
  pointer: string;
  winner: Winner;
}

/** The strongest first: the longest pointer, then the highest layer, then the repo. */
export function preferencesFor({ prefer }: Composition, path: string): Preference[] {
  return prefer
    .toReversed()
    .flatMap((layer) =>
      (["repo", "template"] as const).flatMap((winner) =>
        [...layer[winner].keys(path), ...(layer[winner].file(path) ? [""] : [])].map((pointer) => ({
          pointer,
          winner,
        })),
      ),
    )
    .sort((a, b) => parsePointer(b.pointer).length - parsePointer(a.pointer).length);
}

/** Who gets a conflict at this key, or by default over the file as a whole. */
export function winnerAt(preferences: readonly Preference[], pointer = ""): Winner | undefined {
  return preferences.find((each) => coversPointer(each.pointer, pointer))?.winner;
}
