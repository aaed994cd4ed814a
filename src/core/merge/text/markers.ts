import { restoreStyle, type TextStyle } from "./line-endings.js";
import type { Region } from "./lines.js";

/** A merged text with open conflicts, and how its file is written. */
export interface ConflictedText {
  regions: readonly Region[];
  style: TextStyle;
  encoding: "utf8" | "latin1";
}

/** The file with git's diff3 markers around each conflict. The last marker names the layer. */
export function drawMarkers({ regions, style, encoding }: ConflictedText, layer: string): Buffer {
  const label = Buffer.from(layer.replace(/[\r\n]+/g, " ")).toString(encoding);
  const draw = (region: Region) =>
    typeof region === "string"
      ? region
      : `<<<<<<< repo\n${region.repo}||||||| base\n${region.base}=======\n${region.template}>>>>>>> ${label}\n`;
  const finalNewline = style.finalNewline || regions.at(-1) === "";
  return Buffer.from(restoreStyle(regions.map(draw).join(""), { ...style, finalNewline }), encoding);
}

/** Whether one of our conflicts, or a piece of one, is left. A page that only quotes git's markers has none. */
export function hasMarkers(bytes: Buffer): boolean {
  const text = bytes.toString("latin1");
  if (/^(\xEF\xBB\xBF)?<{7} repo\r?$|^\|{7} base\r?$/m.test(text)) return true;
  return (text.match(/^>{7} /gm)?.length ?? 0) > (text.match(/^<{7} /gm)?.length ?? 0);
}
