import type { FileChange } from "../core/update/report.js";

/** A sentence for each version race in a file, and for each block that stays removed. `quote` marks the file's own text. */
export function resolvedSentences({ races = [], skipped = [] }: FileChange, quote = (text: string) => text): string[] {
  const sentences = races.map((race) => {
    const loser = race.winner === "repo" ? "template" : "repo";
    const [won, lost] = [race.winner, loser].map((side) => `the ${side}'s ${quote(race[side as typeof loser])}`);
    return race.reason === "own-version"
      ? `${quote(race.name)}: ${won} is its own version, and wins over ${lost}`
      : `${quote(race.name)}: ${won} wins over ${lost}`;
  });
  const removed = skipped.map(({ name }) => `${quote(name)}: skipped a new version, as the repo has removed it`);
  return [...new Set([...sentences, ...removed])];
}
