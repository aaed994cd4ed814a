import { splitLines } from "./diff.js";
import { restoreStyle, type TextStyle } from "./line-endings.js";
import { mapConflicts, type Region, type Sides } from "./lines.js";

/** A merged text with open conflicts, and how its file is written. */
export interface ConflictedText {
  regions: readonly Region[];
  style: TextStyle;
  encoding: "utf8" | "latin1";
}

/** The file with git's diff3 markers around each conflict. The last marker names the layer. */
export function drawMarkers({ regions, style, encoding }: ConflictedText, layer: string): Buffer {
  const label = Buffer.from(layer.replace(/[\r\n]+/g, " ")).toString(encoding);
  const draw = ({ base, repo, template }: Sides<string>) =>
    `<<<<<<< repo\n${repo}||||||| base\n${base}=======\n${template}>>>>>>> ${label}\n`;
  const finalNewline = style.finalNewline || regions.at(-1) === "";
  return Buffer.from(restoreStyle(mapConflicts(regions, draw).join(""), { ...style, finalNewline }), encoding);
}

/** Whether one of our conflicts, or a piece of one, is left. A page that only quotes git's markers has none. */
export function hasMarkers(bytes: Buffer): boolean {
  const text = bytes.toString("latin1");
  if (/^(\xEF\xBB\xBF)?<{7} repo\r?$|^\|{7} base\r?$/m.test(text)) return true;
  return (text.match(/^>{7} /gm)?.length ?? 0) > (text.match(/^<{7} /gm)?.length ?? 0);
}

/**
 * The regions of a text that `drawMarkers` wrote, less the conflicts that a person has mended. `undefined` if the
 * markers are broken. `=======` also underlines headings, so where a conflict has several, `template` tells which is ours.
 */
export function readMarkers(text: string, template = ""): Region[] | undefined {
  const lines = splitLines(text);
  const regions: Region[] = [];
  const join = (from: number, to?: number) => lines.slice(from, to).join("");
  let done = 0;
  let [start, base, quoted] = [-1, -1, 0];
  let dividers: number[] = [];
  for (const [index, line] of lines.entries()) {
    if (/^<{7} repo\r?$/m.test(line)) {
      if (start >= 0) return undefined;
      [start, base, quoted, dividers] = [index, -1, 0, []];
    } else if (start < 0) continue;
    else if (/^\|{7} base\r?$/m.test(line)) base = index;
    else if (/^={7}\r?$/m.test(line) && base >= 0) dividers.push(index);
    else if (line.startsWith("<<<<<<< ")) quoted++;
    else if (line.startsWith(">>>>>>> ") && quoted-- === 0) {
      const below = (at: number) => join(at + 1, index).replaceAll("\r\n", "\n");
      const [divider] =
        dividers.length > 1
          ? dividers.filter((at) => template !== "" && template.includes(below(at).trimEnd()))
          : dividers;
      if (divider === undefined) return undefined;
      const sides = { repo: join(start + 1, base), base: join(base + 1, divider), template: join(divider + 1, index) };
      regions.push(join(done, start), sides);
      [done, start] = [index + 1, -1];
    }
  }
  regions.push(join(done));
  const plain = regions.filter((region) => typeof region === "string").join("");
  return hasMarkers(Buffer.from(plain, "latin1")) ? undefined : regions;
}
