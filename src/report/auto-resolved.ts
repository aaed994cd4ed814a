import type { FileChange } from "../core/update/report.js";

/** A sentence for each version race in a file, and for each block that stays removed. `quote` marks the file's own text. */
export function resolvedSentences({ races = [], skipped = [] }: FileChange, quote = (text: string) => text): string[] {
  const sentences = races.map((race) => {
    const loser = race.winner === "repo" ? "template" : "repo";
    const sideOf = (side: typeof race.winner) => `the ${side}'s ${quote(race[side])}`;
    const wins = race.reason === "own-version" ? "is its own version, and wins" : "wins";
    return `${quote(race.name)}: ${sideOf(race.winner)} ${wins} over ${sideOf(loser)}`;
  });
  const removed = skipped.map(({ name }) => `${quote(name)}: skipped a new version, as the repo has removed it`);
  return [...new Set([...sentences, ...removed])];
}
