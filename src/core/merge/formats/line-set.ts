import { baseNameOf } from "../document/format.js";
import { keepEffects } from "../rules/keep-effects.js";
import { IGNORED, type Rule, type RuleKind } from "../rules/rule.js";
import { type Choose, mergeWithChoices } from "../text/conflict.js";
import { splitLines } from "../text/diff.js";
import { mapSides, pickChanged, type Side, type Sides } from "../text/lines.js";
import { mergeSequence, type SequenceItem } from "../text/merge-sequence.js";
import type { MergeFormat } from "./format.js";

/** Files that are a set of rules, one to a line. */
type LineSet = Exclude<RuleKind, "editorconfig">;

export const mergeLineSet: MergeFormat = ({ path, texts, resolve }) => {
  const kind = lineSetOf(path);
  return kind && mergeWithChoices(resolve, (choose) => mergeRules(texts, kind, choose));
};

function lineSetOf(path: string): LineSet | undefined {
  const name = baseNameOf(path);
  if (name === "codeowners") return "owners";
  if (name === ".gitattributes") return "attributes";
  if (name.endsWith(".dockerignore")) return "dockerignore";
  return /\.[\w-]*ignore$|^\.(mailmap|git-blame-ignore-revs)$/.test(name) ? "ignore" : undefined;
}

interface Line extends SequenceItem {
  /** The blank lines above it. */
  before: string;
  line: string;
  rule: Rule | undefined;
}

const SECTION = /^\^?\[[^\]]*\](?=[\s[]|$)/;

const patternOf = (line: string) => /^\s*((?:\\.|\S)*)/.exec(line)?.[1] ?? "";

/** What the built-in macro `binary` stands for. */
const BINARY = ["binary", "-diff", "-merge", "-text"];

function ruleOf(id: string, text: string, kind: LineSet, section: string): Rule {
  if (kind === "ignore" || kind === "dockerignore") {
    const isException = text.startsWith("!");
    const values = new Map([[IGNORED, isException ? "" : "yes"]]);
    return { id, text, pattern: text.slice(Number(isException)).trim(), values };
  }
  const pattern = patternOf(text);
  const words = wordsOf(text.trim().slice(pattern.length).replace(/\s#.*/, ""));
  // Each of GitLab's sections names owners of its own.
  if (kind === "owners") return { id, text, pattern, values: new Map([[section, words.sort().join(" ")]]) };
  const attributes = words.flatMap((word) => (word === "binary" ? BINARY : word));
  const values = new Map(attributes.map((word) => [word.replace(/^[-!]|=.*/g, ""), word.startsWith("!") ? "" : word]));
  return { id, text, pattern, values };
}

const wordsOf = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Both sides' changes to one path's owners, unless both replaced the same one, or none would be left. */
function mergeOwners(lines: Sides<string>): string | undefined {
  if (Object.values(lines).some((line) => line.includes("#"))) return undefined;
  let isContested = false;
  const sequence = mergeSequence(
    mapSides(lines, (line) => wordsOf(line).map((id) => ({ id, isEntry: true }))),
    {
      survivesRemoval: () => false,
      groupOf: () => "",
      orderMatters: false,
      choose() {
        isContested = true;
        return "repo";
      },
    },
  );
  const [pattern, ...owners] = sequence.map(({ element }) => element.id);
  const gap = /\S(\s+)\S/.exec(lines.repo)?.[1];
  return isContested || owners.length === 0 || !gap ? undefined : `${pattern}${gap}${owners.join(" ")}\n`;
}

function rulesOf(text: string, kind: LineSet): { rules: Line[]; blank: string } {
  const rules: Line[] = [];
  const seen = new Map<string, number>();
  let blank = "";
  let section = "";
  for (const line of splitLines(text)) {
    const rule = line.trim();
    if (rule === "") {
      blank += line;
      continue;
    }
    const isEntry = !rule.startsWith("#");
    // Only the last line for a path names its owners, so the path alone is the rule's identity within a section.
    const header = kind === "owners" ? SECTION.exec(rule)?.[0] : undefined;
    section = header ?? section;
    const name = kind === "owners" && isEntry ? `${section} ${header ? "" : patternOf(rule)}` : rule;
    const count = seen.get(name) ?? 0;
    seen.set(name, count + 1);
    const id = isEntry ? `${count} ${name}` : name;
    rules.push({
      id,
      isEntry,
      before: blank,
      line,
      rule: isEntry && !header ? ruleOf(id, line, kind, section) : undefined,
    });
    blank = "";
  }
  return { rules, blank };
}

/** Takes both sides' additions and removals, in order. `choose` is asked where both changed one rule. */
function mergeRules(texts: Sides<string>, kind: LineSet, choose: Choose): string {
  const parsed = mapSides(texts, (text) => rulesOf(text, kind));
  const sides = mapSides(parsed, ({ rules }) => rules);
  const words = mapSides(
    sides,
    (rules) => new Map(rules.map(({ id, line }) => [id, line.trim().split(/\s+/).join(" ")])),
  );
  const isEdited = (id: string, side: Side) => words[side].has(id) && words[side].get(id) !== words.base.get(id);
  const chooseRule = (id: string) => choose({ pointer: "", ...mapSides(words, (known) => known.get(id) ?? "") });

  const sequence = mergeSequence(sides, {
    survivesRemoval: (id) => (isEdited(id, "repo") || isEdited(id, "template")) && words[chooseRule(id)].has(id),
    groupOf: ({ isEntry, line }) => (kind === "attributes" && isEntry ? patternOf(line) : undefined),
    orderMatters: false,
    choose: (rules) => choose({ pointer: "", ...mapSides(rules, (each) => each.map(({ line }) => line).join("")) }),
  });
  const lines = sequence.flatMap((versions): Line | [] => {
    const { element, base, repo, template } = versions;
    const { id } = element;
    if (!repo || !template) return repo ?? template ?? element;
    const before = pickChanged(base?.before ?? "", repo.before, template.before);
    const clashes = isEdited(id, "repo") && isEdited(id, "template") && words.repo.get(id) !== words.template.get(id);
    if (!clashes) {
      const isGiven = (isEdited(id, "template") && !isEdited(id, "repo")) || repo.line === base?.line;
      return { ...(isGiven ? template : repo), before };
    }
    const line = base && repo.rule && mergeOwners({ base: base.line, repo: repo.line, template: template.line });
    const chosen = line ? { ...repo, line } : versions[chooseRule(id)];
    return chosen ? { ...chosen, before } : [];
  });

  const rules = mapSides(sides, (each) => each.flatMap(({ rule }) => rule ?? []));
  const ordered = keepEffects(lines, rules, kind, choose);
  if (typeof ordered === "string") return texts[ordered];
  const end = pickChanged(parsed.base.blank, parsed.repo.blank, parsed.template.blank);
  const text = ordered.map(({ before, line }) => before + line).join("") + end;
  // A rule that has become the first must not start the file with its blank line.
  return /^\s*\n/.test(texts.repo) || /^\s*\n/.test(texts.template) ? text : text.replace(/^\s*\n/, "");
}
