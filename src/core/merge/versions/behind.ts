import type { Conflict, Resolution } from "../text/conflict.js";
import { resolveVersions } from "./resolve-versions.js";
import { compareVersions, readVersions } from "./version.js";

/** Versions are found line by line, and a dependency is known by the block that it stands in. */
function linesOf(path: string, text: string) {
  const lines = text.split(/\r?\n/);
  let block = "";
  return lines.flatMap((line) => {
    if (/[:=]\s*[[{]?\s*$|^\[/.test(line)) block = line;
    const read = /\d/.test(line) ? readVersions(path, `/${/[\w.-]+/.exec(block)?.[0] ?? ""}`, line) : undefined;
    return read?.versions.length ? [{ rest: read.rest.replace(/^-|,$/g, ""), versions: read.versions }] : [];
  });
}

/** The versions in the repo's file that are lower than the template's for the same thing. */
export function versionsBehind(path: string, repo: string, template: string): string[] {
  const theirs = new Map(linesOf(path, template).map(({ rest, versions }) => [rest, versions]));
  const lower = linesOf(path, repo).flatMap(({ rest, versions }) =>
    versions.filter((version, index) => {
      const other = theirs.get(rest)?.[index];
      return other && version.text !== other.text && !(compareVersions(version, other) >= 0);
    }),
  );
  return [...new Set(lower.map(({ text }) => text))];
}

/** A version that was `behind` at adoption was not lowered by the repo, so it is compared without the base. */
export function resolveBehind(path: string, conflict: Conflict, behind: readonly string[]): Resolution | undefined {
  if (behind.length === 0) return undefined;
  const [base, repo] = [conflict.base, conflict.repo].map(
    (text) => readVersions(path, conflict.pointer, text).versions,
  );
  const isAsAdopted = repo?.every(({ text }, index) => text === base?.[index]?.text || behind.includes(text));
  const resolution = isAsAdopted ? resolveVersions(path, { ...conflict, base: "" }, true) : undefined;
  return resolution?.winner === "template" ? resolution : undefined;
}
