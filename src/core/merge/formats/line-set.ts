import { baseNameOf } from "../document/format.js";
import { type Choose, mergeWithChoices } from "../text/conflict.js";
import { splitLines } from "../text/diff.js";
import { changed, mapSides, type Side, type Sides } from "../text/lines.js";
import { mergeSequence, type SequenceItem } from "../text/merge-sequence.js";
import type { MergeFormat } from "./format.js";

/** Files that are a set of rules, one to a line. */
type LineSet = "ignore" | "attributes" | "owners";

export const lineSets: MergeFormat = {
  matches: (path) => lineSetOf(path) !== undefined,
  merge({ path, texts, resolve }) {
    const kind = lineSetOf(path);
    return kind && mergeWithChoices(resolve, (choose) => mergeLineSet(texts, kind, choose));
  },
};

function lineSetOf(path: string): LineSet | undefined {
  const name = baseNameOf(path);
  if (name === "codeowners") return "owners";
  if (name === ".gitattributes") return "attributes";
  return /\.[\w-]*ignore$|^\.(mailmap|git-blame-ignore-revs)$/.test(name) ? "ignore" : undefined;
}

interface Rule extends SequenceItem {
  /** The blank lines above it. */
  blank: string;
  line: string;
}

const SECTION = /^\^?\[[^\]]*\](?=[\s[]|$)/;

const patternOf = (line: string) => /^\s*((?:\\.|\S)*)/.exec(line)?.[1] ?? "";

function rulesOf(text: string, kind: LineSet): { rules: Rule[]; blank: string } {
  const rules: Rule[] = [];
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
    rules.push({ id: isEntry ? `${count} ${name}` : name, isEntry, blank, line });
    blank = "";
  }
  return { rules, blank };
}

/** Takes both sides' additions and removals, in order. `choose` is asked where both changed one rule. */
function mergeLineSet(texts: Sides<string>, kind: LineSet, choose: Choose): string {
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
  const lines = sequence.flatMap((versions) => {
    const { element, base, repo, template } = versions;
    const { id } = element;
    if (!repo || !template) return [{ ...(repo ?? template ?? element), isNew: !base && !repo }];
    const clashes = isEdited(id, "repo") && isEdited(id, "template") && words.repo.get(id) !== words.template.get(id);
    const line = clashes
      ? versions[chooseRule(id)]?.line
      : isEdited(id, "template") && !isEdited(id, "repo")
        ? template.line
        : changed(base?.line, repo.line, template.line);
    return line === undefined
      ? []
      : [{ ...element, blank: changed(base?.blank ?? "", repo.blank, template.blank), line, isNew: false }];
  });

  if (kind === "owners") raiseCatchAll(lines);
  if (kind === "ignore") keepExceptions(lines, (id) => !words.template.has(id));
  const end = changed(parsed.base.blank, parsed.repo.blank, parsed.template.blank);
  const text = lines.map(({ blank, line }) => blank + line).join("") + end;
  // A rule that is now the first leaves the blank line above it behind.
  return /^\s*\n/.test(texts.repo) || /^\s*\n/.test(texts.template) ? text : text.replace(/^\s*\n/, "");
}

/** Below the repo's own rules, the template's new rule for `*` would take every path from its owners. */
function raiseCatchAll(lines: Array<Rule & { isNew: boolean }>): void {
  const catchAll = lines.findIndex(({ isEntry, isNew, line }) => isEntry && isNew && patternOf(line) === "*");
  const firstRule = lines.findIndex(({ isEntry }) => isEntry);
  // A GitLab section has a catch-all of its own.
  if (catchAll <= firstRule || lines.slice(0, catchAll).some(({ line }) => SECTION.test(line.trim()))) return;
  const start = lines.findLastIndex((each, index) => index < catchAll && (each.isEntry || !each.isNew)) + 1;
  const top = lines.findLastIndex((each, index) => index <= firstRule && each.blank !== "");
  lines.splice(Math.max(top, 0), 0, ...lines.splice(start, catchAll + 1 - start));
}

/** The last rule that matches counts, so the template's new `.env*` would undo the repo's own `!.env.example` above it. */
function keepExceptions(lines: Array<Rule & { isNew: boolean }>, isOwn: (id: string) => boolean): void {
  const lastName = (line: string) =>
    line
      .trim()
      .replace(/^!|\/$/g, "")
      .replace(/^.*\//, "");
  const exceptions = lines.filter(({ id, line }) => line.startsWith("!") && isOwn(id));
  for (const rule of lines.filter(({ isNew, isEntry, line }) => isNew && isEntry && !line.startsWith("!"))) {
    const parts = lastName(rule.line).split("*");
    const covers = (name: string) =>
      parts.length === 1 ? name === parts[0] : name.startsWith(parts[0] ?? "") && name.endsWith(parts.at(-1) ?? "");
    const undone = exceptions.find(({ line }) => covers(lastName(line)));
    const [from, to] = undone ? [lines.indexOf(rule), lines.indexOf(undone)] : [0, 0];
    if (from <= to) continue;
    lines.splice(from, 1);
    lines.splice(to, 0, { ...rule, blank: "" });
  }
}
