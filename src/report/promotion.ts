import type { BlastRadius, Landed } from "../core/reflux/report.js";
import { code, didNotFit, fit, tableSection } from "./markdown.js";
import { count, visible } from "./text.js";

export function radiusSentence({ dependents, destinations, satellites, complete }: BlastRadius): string {
  const groups = [
    satellites.length > 0 && count(satellites.length, "other satellite"),
    dependents.length > 0 && count(dependents.length, "dependent layer"),
    destinations.length > 0 && count(destinations.length, "other destination"),
    !complete && "every repo elsewhere that uses the layer",
  ].filter(Boolean);
  return groups.length > 0 ? `The change reaches ${groups.join(" and ")}.` : "No other user of the layer was found.";
}

/** Forges turn `@` and `#` in a title into mentions and references, so only a plain path is named. */
export function promotionTitle(from: string, landed: readonly Landed[]): string {
  const paths = [...new Set(landed.map(({ path }) => path))];
  const isPlain = paths.length === 1 && /^[\w./-]{1,80}$/.test(paths.join(""));
  return `Promote ${isPlain ? paths.join("") : count(paths.length, "file")} from ${visible(from)}`;
}

export function promotionBody(from: string, landed: readonly Landed[], radius: BlastRadius, limit: number): string {
  const rows = landed.map(({ path, mode, name }) => [code(path), mode, code(name)]);
  const satellites = radius.satellites.map((name) => `- ${code(name)}`);
  return fit(
    limit,
    `This moves an edit that was made in ${code(from)} into the template.`,
    tableSection(["File", "Mode", "Layer"], rows, didNotFit("file", "")),
    radiusSentence(radius),
    { blocks: satellites, separator: "\n", omitted: didNotFit("satellite", "") },
  );
}
