import type { Position } from "../errors.js";

/** Gives the position of each offset in `text`. Lines are counted in one pass, so an earlier offset gets the last line. */
export function positionsIn(text: string, origin: Position): (offset: number) => Position {
  let line = 1;
  let nextBreak = text.indexOf("\n");
  return (offset) => {
    for (; nextBreak >= 0 && nextBreak < offset; nextBreak = text.indexOf("\n", nextBreak + 1)) line++;
    return { ...origin, line };
  };
}
