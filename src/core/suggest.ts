import { closest, distance } from "fastest-levenshtein";

/** A next step for a name that is not among the `known` ones. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "None is declared.";
  const nearest = known.find((each) => each.toLowerCase() === name.toLowerCase()) ?? closest(name, known);
  if (distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.max(2, name.length / 3)) {
    return `Did you mean "${nearest}"?`;
  }
  return known.length > 20 ? `The nearest is "${nearest}".` : `Use one of: ${known.join(", ")}.`;
}
