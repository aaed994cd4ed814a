import type { Values } from "../layers/variables/variables.js";
import { splitLines } from "../merge/text/diff.js";
import type { PlaceholderOffer } from "./report.js";
import { findValue, type Segment, withTag } from "./retemplate.js";

/** A shorter value, such as `1`, is in a line by chance more often than not. */
const MIN_LENGTH = 2;

/** Each value with the name that gives it, the longest first. */
export function knownValues({ scope, secrets, sampled }: Values): Array<[name: string, value: string]> {
  const names = Object.keys(scope).filter((name) => name !== "now" && !secrets.has(name) && !sampled.has(name));
  const entries = names.map((name): [string, unknown] => [name, scope[name]]);
  if (names.includes("facts")) entries.push(["facts.slug", (scope.facts as { slug?: string } | undefined)?.slug]);
  return entries
    .filter(([, value]) => typeof value === "string" || typeof value === "number")
    .map(([name, value]): [string, string] => [name, String(value)])
    .filter(([, value]) => value.trim().length >= MIN_LENGTH)
    .sort(([, a], [, b]) => b.length - a.length);
}

/** Offers each known value in new text, and puts a placeholder where `accept` agrees. */
export function templatize(
  segments: readonly Segment[],
  values: Values,
  accept: (offer: Omit<PlaceholderOffer, "path">) => boolean,
): Segment[] {
  const known = knownValues(values);
  const replace = (segment: Segment, line: string): Segment[] => {
    if (segment.kind !== "text") return [segment];
    for (const [name, value] of known) {
      const at = findValue(segment.source, value);
      if (at < 0 || !accept({ line, name, value })) continue;
      return withTag(segment, at, value.length, `{{ ${name} }}`).flatMap((part) => replace(part, line));
    }
    return [segment];
  };
  return segments.flatMap((segment) =>
    segment.isNew
      ? splitLines(segment.source).flatMap((source) => replace({ ...segment, source }, source.trim()))
      : segment,
  );
}
