/**
 * In a file where the last matching rule wins, two sides' changes can undo each other without touching:
 *
 *   repo       *.png binary
 *   template   * text
 *   joined     *.png binary, * text      images are now text
 *   result     * text, *.png binary
 *
 * Sample paths are made from the patterns, and each version is asked which rule decides them. A side that changed the
 * answer must get its own. If both did, the narrower rule must win. A rule in the way is moved, and if no order will
 * do, that is a conflict.
 */
import type { Choose } from "../text/conflict.js";
import { diffLines } from "../text/diff.js";
import { mapSides, type Side, type Sides } from "../text/lines.js";
import { IGNORED, isAnchored, type Rule, type RuleKind, RuleMatcher, samplesOf } from "./rule.js";

/** A rule of the merged file, or something between rules. */
interface RuleItem {
  rule: Rule | undefined;
  isEntry: boolean;
  /** The blank lines above it. */
  before: string;
}

/** Past these, the sides differ too much to be checked, and conflict as a whole. */
const MAX_PAIRS = 20_000;
const MAX_ROUNDS = 50;

interface Violation {
  deciding: Sides<Rule | undefined>;
  /** The rule that decides in the merged file, and the one that should. */
  actual: Rule | undefined;
  expected: Rule | undefined;
}

const rulesIn = (items: readonly RuleItem[]) => items.flatMap(({ rule }) => rule ?? []);

/** The items in an order that keeps both sides' effects, or the side that gets the whole file. */
export function keepEffects<T extends RuleItem>(
  merged: T[],
  versions: Sides<Rule[]>,
  kind: RuleKind,
  choose: Choose,
): T[] | Side {
  const chooseWhole = () =>
    choose({ pointer: "", ...mapSides(versions, (rules) => rules.map(({ text }) => text).join("")) });
  const matcher = new RuleMatcher(kind);
  const paths = samplePaths(versions, kind);
  if (!paths) return chooseWhole();
  const ids = mapSides(versions, (rules) => new Set(rules.map(({ id }) => id)));
  const isOnlyIn = (side: "repo" | "template", rule: Rule | undefined): rule is Rule =>
    !!rule && !ids.base.has(rule.id) && !ids[side === "repo" ? "template" : "repo"].has(rule.id);

  let [items, sides] = [merged, versions];
  // A rule that already lost a conflict over its own line is left out of the check.
  const drop = (losers: ReadonlySet<string>) => {
    items = items.filter(({ rule }) => !rule || !losers.has(rule.id));
    sides = mapSides(sides, (rules) => rules.filter(({ id }) => !losers.has(id)));
  };
  const present = new Set(rulesIn(items).map(({ id }) => id));
  drop(new Set([...ids.repo, ...ids.template].filter((id) => !present.has(id) && !ids.base.has(id))));

  const tried = new Set<string>();
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const violation = findViolation(paths, sides, rulesIn(items), matcher);
    if (!violation) return items;
    const { deciding, actual, expected } = violation;
    const [late, early] = [actual, expected].map((rule) =>
      items.findIndex((item) => rule && item.rule?.id === rule.id),
    ) as [number, number];
    const pair = [actual?.id, expected?.id].sort().join("\0");
    if (early >= 0 && early < late && !tried.has(pair)) {
      tried.add(pair);
      items = isOnlyIn("template", expected) ? move(items, early, late + 1) : move(items, late, early);
      continue;
    }
    const own = (side: "repo" | "template") => [deciding[side], actual].find((rule) => isOnlyIn(side, rule));
    const [repo, template] = [own("repo"), own("template")];
    const winner = choose({
      pointer: "",
      base: "",
      repo: (repo ?? deciding.repo)?.text ?? "",
      template: (template ?? deciding.template)?.text ?? "",
    });
    const losers = [winner !== "repo" && repo, winner !== "template" && template].filter((rule) => !!rule);
    if (losers.length === 0) return winner;
    drop(new Set(losers.map(({ id }) => id)));
  }
  return chooseWhole();
}

/** Moves a rule with the comments directly above it. Those at the very top are about the file, and stay. */
function move<T extends RuleItem>(items: T[], from: number, to: number): T[] {
  const startOf = (index: number) => {
    let start = index;
    while (items[start - 1]?.isEntry === false && !items[start]?.before.includes("\n")) start--;
    return start === 0 ? index : start;
  };
  const [start, target] = [startOf(from), to < from ? startOf(to) : to];
  const block = items.slice(start, from + 1);
  const rest = items.toSpliced(start, block.length);
  if (target > start) return rest.toSpliced(target - block.length, 0, ...block);
  // The two trade their blank lines, so that the gap above the place stays there.
  const [moved, displaced] = [block[0], rest[target]] as [T, T];
  return rest.toSpliced(target, 1, { ...moved, before: displaced.before }, ...block.slice(1), {
    ...displaced,
    before: moved.before,
  });
}

/** A path for each pattern, and for the overlap of each two that the sides changed and that could disagree. */
function samplePaths(sides: Sides<Rule[]>, kind: RuleKind): string[] | undefined {
  const withEffect = (rule: Rule) => ({ rule, effect: [...rule.values].join() });
  const texts = mapSides(sides, (rules) => rules.map(({ text }) => text));
  const hunks = mapSides(texts, (each) => diffLines(texts.base, each));
  const changesOf = (side: Side) =>
    hunks[side].flatMap(({ start, end }) => sides[side].slice(start, end)).map(withEffect);
  const [ours, theirs] = [changesOf("repo"), changesOf("template")];
  const [inRepo, inTemplate] = [new Set(texts.repo), new Set(texts.template)];
  const old = sides.base.filter(({ text }) => inRepo.has(text) && inTemplate.has(text)).map(withEffect);
  const changes = [...ours, ...theirs];
  // Rules that all have the same effect cannot undo each other.
  const bothRemove = [inRepo, inTemplate].every((kept) => texts.base.some((text) => !kept.has(text)));
  if (!bothRemove && new Set([...old, ...changes].map(({ effect }) => effect)).size < 2) return [];
  const patterns = new Set(Object.values(sides).flatMap((rules: Rule[]) => rules.map(({ pattern }) => pattern)));
  const paths = new Set([...patterns].flatMap((pattern) => samplesOf(pattern)));

  let pairs = 0;
  const addOverlaps = (changes: typeof ours, others: typeof ours) => {
    const effects = new Set(others.map(({ effect }) => effect));
    for (const { rule, effect } of changes) {
      // A plain path overlaps only with what its own sample shows.
      const isPlain = isAnchored(rule.pattern, kind) && !/[*?[{]/.test(rule.pattern);
      if (isPlain || (effects.size === 1 && effects.has(effect))) continue;
      const names = samplesOf(rule.pattern).map((sample) => sample.replace(/.*\//, ""));
      for (const other of others) {
        if (other.effect === effect) continue;
        if (++pairs > MAX_PAIRS) return false;
        for (const name of names) {
          for (const sample of samplesOf(other.rule.pattern, name)) paths.add(sample);
          for (const sample of samplesOf(other.rule.pattern)) paths.add(`${sample}/${name}`);
        }
      }
    }
    return true;
  };
  if (!addOverlaps(ours, theirs) || !addOverlaps(theirs, ours)) return undefined;
  // A third rule matters only in rare cases, so a long file is not refused for having too many.
  if (2 * changes.length * (changes.length + old.length) < MAX_PAIRS && addOverlaps(changes, [...changes, ...old]))
    addOverlaps(old, changes);
  const isNested = kind !== "attributes" && kind !== "editorconfig";
  // What has an extension is taken for a file.
  const isFile = (path: string) => /[^/]\.\w+$/.test(path);
  const directories = new Set([...patterns].filter((each) => each.endsWith("/")).flatMap((each) => samplesOf(each)));
  return [...paths]
    .flatMap((path) => (isNested ? [path, `${path}/x`] : path))
    .filter((path) =>
      path.split("/").every((_, index, steps) => {
        const above = steps.slice(0, index).join("/");
        return !isFile(above) || directories.has(above);
      }),
    );
}

const valueIn = (rule: Rule | undefined, property: string) => rule?.values.get(property) ?? "";

function findViolation(
  paths: readonly string[],
  sides: Sides<Rule[]>,
  merged: Rule[],
  matcher: RuleMatcher,
): Violation | undefined {
  // A rule that one side removed no longer hides the other side's own.
  const kept = new Set(merged.map(({ id }) => id));
  const decideKept = mapSides(sides, (rules) => matcher.decider(rules.filter(({ id }) => kept.has(id))));
  const decideAll = sides.base.some(({ id }) => !kept.has(id)) && mapSides(sides, (rules) => matcher.decider(rules));
  const decideMerged = matcher.decider(merged);
  for (const path of paths) {
    const answers = mapSides(decideKept, (decide) => decide(path));
    const before = decideAll ? mapSides(decideAll, (decide) => decide(path)) : answers;
    const got = decideMerged(path);
    for (const property of new Set(
      [before.repo, answers.repo, answers.template, got].flatMap((each) => [...each.keys()]),
    )) {
      const actual = got.get(property);
      const isAgreed =
        valueIn(before.repo.get(property), property) === valueIn(before.template.get(property), property);
      const deciding = mapSides(isAgreed ? before : answers, (answer) => answer.get(property));
      // A rule that both edited has been merged as a line.
      if (actual && deciding.repo?.id === actual.id && deciding.template?.id === actual.id) continue;
      const allowed = winnersOf(deciding, path, property, matcher);
      if (allowed.some((rule) => valueIn(rule, property) === valueIn(actual, property))) continue;
      return { deciding, actual, expected: allowed[0] };
    }
  }
  return undefined;
}

/** Of the rules that decide a path on each side, those that may decide it in the result. */
function winnersOf(
  { base, repo, template }: Sides<Rule | undefined>,
  path: string,
  property: string,
  matcher: RuleMatcher,
) {
  const agree = (a: Rule | undefined, b: Rule | undefined) => valueIn(a, property) === valueIn(b, property);
  const isUnchanged = (rule: Rule | undefined) => rule?.pattern === base?.pattern && agree(rule, base);
  if (agree(repo, template) || isUnchanged(template)) return [repo];
  if (isUnchanged(repo)) return [template];
  if (!repo || !template) return [repo ?? template];
  // `!keep.log` says nothing against a directory that is ignored as a whole.
  const [exception, rule] = valueIn(repo, property) ? [template, repo] : [repo, template];
  const isInside = () => matcher.depthsOf(rule.pattern, path.replace(/\/?[^/]*$/, "")).length > 0 && path.includes("/");
  if (property === IGNORED && !isAnchored(exception.pattern, matcher.kind) && isInside()) return [repo, template];
  const isRepoWider = matcher.covers(repo.pattern, template.pattern);
  if (isRepoWider !== matcher.covers(template.pattern, repo.pattern)) return [isRepoWider ? template : repo];
  // An exception that only overlaps with a rule, as `!keep.*` does with `*.log`, may go either way.
  if (property === IGNORED && !isRepoWider) return [repo, template];
  return agree(repo, base) ? [template] : agree(template, base) ? [repo] : [];
}
