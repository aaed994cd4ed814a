import { coversPointer, parsePointer } from "../key-pointer.js";
import type { Composition } from "../layers/compose/compose.js";
import type { Selector } from "../layers/graph/selector.js";

export type Winner = "repo" | "template";

/** One rule of `prefer` that applies to a file. The empty pointer is the whole file. */
export interface Preference {
  pointer: string;
  winner: Winner;
}

/** The strongest first: the longest pointer, then the highest layer, then the repo. */
export function preferencesFor({ prefer }: Composition, path: string): Preference[] {
  const pointersOf = ({ keys, file }: Selector) => [...keys(path), ...(file(path) ? [""] : [])];
  return prefer
    .toReversed()
    .flatMap((layer) =>
      (["repo", "template"] as const).flatMap((winner) =>
        pointersOf(layer[winner]).map((pointer) => ({ pointer, winner })),
      ),
    )
    .sort((a, b) => parsePointer(b.pointer).length - parsePointer(a.pointer).length);
}

/** The side that wins a conflict at this key, or by default over the whole file. */
export function winnerAt(preferences: readonly Preference[], pointer = ""): Winner | undefined {
  return preferences.find((each) => coversPointer(each.pointer, pointer))?.winner;
}
