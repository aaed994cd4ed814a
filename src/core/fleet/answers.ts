import { gather } from "../need.js";
import type { Answers } from "../pull-request/ticks.js";
import { differencesFrom } from "../pull-request/tree-merge.js";
import { overlay, type Tree, type Writes } from "../tree.js";
import { choicesFor } from "../update/choices.js";
import type { UpdatePlan } from "../update/plan.js";
import type { Winner } from "../update/preferences.js";
import type { ConflictSides, FileChange } from "../update/report.js";
import { sidesOf } from "../update/sides.js";
import { readState } from "../update/state/state.js";

/**
 * `planOn(tree)`, with the sides of each conflict, and with those settled that `answers` names. It does what a person
 * would: plans, takes a side in the files that come of it, and plans again, which brings what waited for the conflict.
 * May throw a `Need`.
 */
export function planWithAnswers(
  planOn: (tree: Tree) => UpdatePlan,
  tree: Tree,
  answers: Answers,
  isFinal?: boolean,
): UpdatePlan {
  const plan = planOn(tree);
  if (plan.conflicts.length === 0) return plan;
  const planned = overlay(plan.writes, tree);
  const state = readState(planned);
  if (!state) return plan;

  const settled: Writes = new Map();
  const files = gather(plan.files, (file): FileChange[] => {
    const { path, layer } = file;
    if (!plan.conflicts.includes(path)) return [file];
    const choices = choicesFor(planned, state, file);
    const sides = sidesOf(path, choices);
    const answer = answers.get(sides.id);
    const writes = answer && choices.writes[answer];
    if (!writes) return [{ ...file, sides }];
    for (const [each, entry] of writes) settled.set(each, entry);
    const { obstacle } = choices;
    // The next plan adds it with its mode and its baseline.
    if (obstacle) settled.delete(path);
    const change = changeBy(sides, answer);
    const gone = answer === "template" ? (obstacle?.deletes ?? []) : [];
    return [
      { ...file, change, note: undefined, rej: undefined, sides: { ...sides, answer, isFinal } },
      ...gone.map((each): FileChange => ({ path: each, layer, change: "deleted" })),
    ];
  }).flat();
  if (!files.some(({ sides }) => sides?.answer)) return { ...plan, files };

  const writes = new Map([...plan.writes, ...settled]);
  const next = planWithAnswers(planOn, overlay(writes, tree), new Map());
  for (const [path, entry] of next.writes) writes.set(path, entry);
  const byPath = new Map(files.map((file) => [file.path, file]));
  for (const file of next.files) {
    if (file.change === "conflict" || (byPath.get(file.path)?.change ?? "waiting") === "waiting")
      byPath.set(file.path, file);
  }
  return { ...plan, files: [...byPath.values()], conflicts: next.conflicts, writes: differencesFrom(tree, writes) };
}

function changeBy({ kind }: ConflictSides, answer: Winner): FileChange["change"] {
  if (kind === "lines") return "merged";
  if (answer === "repo") return "skipped";
  return kind === "template-deleted" ? "deleted" : kind === "whole" ? "updated" : "added";
}
