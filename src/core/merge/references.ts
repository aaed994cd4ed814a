/**
 * Finds a merge in which one side has removed or renamed what the other has begun to refer to.
 *
 *   base            repo                          template          merged
 *   build: {…}      build: {…}                    compile: {…}      compile: {…}
 *                   ship: { needs: build }                          ship: { needs: build }
 *
 * Each side works and the merge does not, so the removal becomes a conflict.
 */

import { baseNameOf, formatOf } from "./document/format.js";
import { isWellFormed, syntaxOf } from "./document/read.js";
import { conflictsBetween, type MergedText, type Resolve } from "./text/conflict.js";
import { BOTH_WAYS, compareLines, mapConflicts, mapSides, SIDES, type Sides, takeSide } from "./text/lines.js";

/** One way to refer to a name. In each pattern, the first group has one name or a list of them. */
interface Kind {
  files: RegExp;
  uses: RegExp;
  definitions: RegExp;
}

const YAML = /\.ya?ml$/;
/** The rest of a line, and the bare items below it. */
const LIST = String.raw`(.*(?:\n *- *["']?[\w.-]+["']? *$)*)`;
const listAt = (keys: string) => new RegExp(`^ *(?:${keys}):${LIST}`, "gm");
const KEY = String.raw`(?:^ *(?:- )?|[{,] *)["']?([\w.:-]+)["']?:(?=[\s"{[])`;
const ASSIGNED = String.raw`(?<![\w.-])(\w+) *[:?+]?=`;
const any = (...patterns: string[]) => new RegExp(patterns.join("|"), "gm");

const KINDS: readonly Kind[] = [
  { files: YAML, uses: listAt("needs|extends|depends_on"), definitions: any(KEY) },
  { files: YAML, uses: listAt("stage"), definitions: listAt("stages") },
  { files: YAML, uses: /\bsteps\.([\w-]+)\./g, definitions: /\bid: *(\S+)/g },
  {
    files: YAML,
    uses: /\b(?:needs|matrix|inputs|parameters|env)\.([\w-]+)/g,
    definitions: any(KEY, ASSIGNED, String.raw`- name: *(\S+)$`),
  },
  { files: /^package\.json$/, uses: /\b(?:npm|pnpm|yarn|bun) run ([\w:.-]+)/g, definitions: any(KEY) },
  {
    files: /\.(json|ya?ml)$/,
    uses: /["']#\/(?:\$defs|definitions|components\/\w+)\/([\w.-]+)/g,
    definitions: any(KEY),
  },
  {
    files: /\.(ya?ml|sh|bash|mk)$|^(makefile|dockerfile)/,
    uses: /\$[{(]?([A-Za-z_]\w+)/g,
    definitions: any(KEY, ASSIGNED, String.raw`\b(?:ARG|ENV|for|read(?: -r)?) (\w+)`),
  },
  { files: /^makefile|\.mk$/, uses: /^\w[\w-]*:(?!=)([^#=\n]*)$/gm, definitions: /^(\w[\w -]*):(?!=)/gm },
];

const wordsOf = (text: string): string[] => text.match(/\.?\w(?:[\w.:-]*\w)?/g) ?? [];

function namesIn(text: string, pattern: RegExp): Set<string> {
  return new Set([...text.matchAll(pattern)].flatMap((match) => wordsOf(match.slice(1).join(" "))));
}

const withoutComments = (text: string) => text.replace(/(?:^|[ \t])#.*/gm, "");

/** A name that `merged` uses and lacks, though the one side that uses it has it. */
function findDangling(path: string, texts: Sides<string>, merged: string) {
  const kinds = KINDS.filter(({ files }) => files.test(baseNameOf(path)));
  const text = kinds.length > 0 ? withoutComments(merged) : "";
  for (const { uses, definitions } of kinds) {
    const used = namesIn(text, uses);
    const defined = used.size > 0 ? namesIn(text, definitions) : used;
    const missing = [...used].filter((name) => !defined.has(name));
    if (missing.length === 0) continue;
    const sides = mapSides(texts, (each) => {
      const code = withoutComments(each);
      return { used: namesIn(code, uses), defined: namesIn(code, definitions) };
    });
    for (const [user, other] of BOTH_WAYS) {
      const names = missing.filter(
        (name) => sides[user].used.has(name) && sides[user].defined.has(name) && !sides[other].used.has(name),
      );
      if (names.length > 0) return { names: new Set(names), user };
    }
  }
  return undefined;
}

/** Returns the clean merge `merged`, or adds a conflict to it where a definition that is still used was removed. */
export function checkReferences(path: string, texts: Sides<string>, merged: MergedText, resolve: Resolve): MergedText {
  const text = takeSide(merged.regions, "repo");
  const dangling = findDangling(path, texts, text);
  if (!dangling) return merged;
  const { names, user } = dangling;
  const restore = ({ base, template }: Sides<string>) =>
    wordsOf(template).some((word) => names.has(word)) ? template : base;
  const restored = mapConflicts(compareLines({ base: text, repo: text, template: texts[user] }), restore).join("");
  const format = formatOf(path);
  const isSound = restored !== text && (!format || isWellFormed(restored, syntaxOf(format, [restored])));
  const kept = isSound ? restored : texts[user];
  const versions = { base: kept, repo: text, template: text, [user]: kept };
  const regions = conflictsBetween(versions);
  const hunks = regions.filter((region) => typeof region !== "string");
  const conflict = { pointer: "", ...mapSides(SIDES, (side) => takeSide(hunks, side)) };
  // A side's whole text would undo the other's changes, which only a person may choose.
  const resolution = isSound ? resolve(conflict) : undefined;
  return {
    regions: resolution ? [versions[resolution.winner]] : regions,
    conflicts: [...merged.conflicts, { ...conflict, resolution }],
  };
}
