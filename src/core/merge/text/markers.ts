import type { Region } from "./lines.js";

/** The text with git's diff3 markers around each conflict. The last marker names the layer. */
export function drawMarkers(regions: readonly Region[], layer: string): string {
  const label = layer.replace(/[\r\n]+/g, " ");
  const draw = (region: Region) =>
    typeof region === "string"
      ? region
      : `<<<<<<< repo\n${region.repo}||||||| base\n${region.base}=======\n${region.template}>>>>>>> ${label}\n`;
  return regions.map(draw).join("");
}

/** Whether one of our conflicts, or a piece of one, is left. A page that only quotes git's markers has none. */
export function hasMarkers(bytes: Buffer): boolean {
  const text = bytes.toString("latin1");
  if (/^(\xEF\xBB\xBF)?<{7} repo\r?$|^\|{7} base\r?$/m.test(text)) return true;
  return (text.match(/^>{7} /gm)?.length ?? 0) > (text.match(/^<{7} /gm)?.length ?? 0);
}
