import { diffLines, splitLines } from "./diff.js";

export interface Sides<T> {
  base: T;
  repo: T;
  template: T;
}

/** A merged text: settled stretches, and stretches where the sides disagree. */
export type Region = string | Sides<string>;

export function mergeLines(sides: Sides<string>): Region[] {
  const base = splitLines(sides.base);
  const lines = { repo: splitLines(sides.repo), template: splitLines(sides.template) };
  const hunks = (["repo", "template"] as const)
    .flatMap((side) => diffLines(base, lines[side]).map((hunk) => ({ ...hunk, side })))
    .sort((a, b) => a.from - b.from);

  const regions: Region[] = [];
  const shift = { repo: 0, template: 0 };
  let done = 0;
  for (let index = 0, hunk = hunks[0]; hunk; ) {
    const { from } = hunk;
    const start = { repo: from + shift.repo, template: from + shift.template };
    let to = from;
    for (; hunk && hunk.from <= to; hunk = hunks[++index]) {
      to = Math.max(to, hunk.to);
      shift[hunk.side] = hunk.end - hunk.to;
    }
    const textOf = (side: "repo" | "template") => lines[side].slice(start[side], to + shift[side]).join("");
    const region = { base: base.slice(from, to).join(""), repo: textOf("repo"), template: textOf("template") };
    regions.push(base.slice(done, from).join(""));
    if (region.repo === region.base) regions.push(region.template);
    else regions.push(region.template === region.base || region.template === region.repo ? region.repo : region);
    done = to;
  }
  regions.push(base.slice(done).join(""));
  return regions;
}
