import { type Composition, type Contribution, skippedAt } from "../layers/compose/compose.js";
import { layerName } from "../layers/graph/graph.js";
import { overriding } from "../layers/variables/variables.js";
import { memoize, once } from "../memo.js";
import { diffLines } from "../merge/text/diff.js";
import { gather } from "../need.js";
import { type Entry, entryAt, textOf } from "../tree.js";
import type { UpdateSides } from "./files/tracked-files.js";
import type { FileChange } from "./report.js";
import { readBaseline } from "./state/state.js";
import type { BaselineFile } from "./state/state-index.js";

/** Whether a file name with Liquid may have rendered as `path`, judging by its literal text. */
function mayName(source: string, path: string): boolean {
  const words = source.split(/\{[{%].*?[}%]\}|\.(?:tmpl|treelay)$|\//).filter(Boolean);
  return words.length === 0 || words.some((word) => path.includes(word));
}

/** The variables that decide a part which a file loses: a block, or all of one layer's content. */
function readsBehindPart(composition: Composition, path: string, base: BaselineFile): string[] {
  const file = composition.files.get(path);
  const steps = file?.contributions ?? [];
  const off = skippedAt(composition, path);
  const lostBlock = base.blocks?.some((id) => !file?.blocks?.positions.has(id));
  const hadPart = ({ layer }: (typeof off)[number]) =>
    (base.producedBy ?? [base.layer]).includes(layerName(layer)) && !steps.some((step) => step.layer === layer);
  const blocks = steps.filter(({ strategy }) => strategy === "block");
  return (lostBlock ? [...off, ...blocks] : off.filter(hadPart)).flatMap(({ reads }) => reads);
}

const linesOf = (entry: Entry | undefined) => (entry ? textOf(entry).split("\n") : []);

/** Whether the other value of a boolean gives a longer file, with a line that the baseline has and the output lacks. */
function losesLines(base: Entry | undefined, output: Entry | undefined, other: Entry | undefined): boolean {
  const [before, after, longer] = [new Set(linesOf(base)), linesOf(output), linesOf(other)];
  const kept = new Set(after);
  return longer.length > after.length && longer.some((line) => before.has(line) && !kept.has(line));
}

/** Whether a line of Liquid may render as `line`, judging by its literal text. A partial may give any line. */
function mayGive(source: string, line: string): boolean {
  const words = source.split(/\{[{%].*?[}%]\}/).map((word) => word.trim());
  if (words.length === 1) return words[0] === line.trim();
  const hasOutput = words.some(Boolean) || /\{\{|\{%-?\s*(render|include)\b/.test(source);
  return hasOutput && words.every((word) => line.includes(word));
}

/** Whether the output has dropped a line of the baseline that a source still holds, so that a condition has hidden it. */
function hidesLines(base: Entry | undefined, output: Entry | undefined, sources: readonly string[]): boolean {
  const before = linesOf(base);
  return diffLines(before, linesOf(output))
    .flatMap(({ from, to, start, end }) => (to - from > end - start ? before.slice(from, to) : []))
    .some((line) => line.trim() !== "" && sources.some((source) => mayGive(source, line)));
}

/**
 * Reasons for review: deletions that a detected value may cause, with no change to the policy.
 *
 * Say `docker.yml` has `when: "{{ docker }}"`, and `docker` detects a `Dockerfile`. A repo that renames its
 * `Dockerfile` would lose `docker.yml`, so that update waits for a person.
 */
export function detectedDeletions({ repo, state, composition }: UpdateSides, files: readonly FileChange[]): string[] {
  const { values } = composition;
  const { detected, scope } = values;
  if (detected.size === 0 || !state) return [];
  const movedFrom = new Map([...state.files].map(([path, { movedTo }]) => [movedTo, path]));
  const named = once(() =>
    [
      ...composition.skipped.filter(({ path }) => !path),
      ...[...composition.files.values()].flatMap((file) => file.contributions),
    ].filter(({ source }) => source.includes("{")),
  );
  const flipped = memoize((name: string) => composition.withValues(overriding(values, [name], (value) => !value)));

  const behindFile = (path: string) => {
    const steps = [...skippedAt(composition, path), ...(composition.deleted.get(path) ?? []).slice(-1)];
    const all = [...steps, ...named().filter(({ source }) => mayName(source, path))];
    return all.flatMap(({ reads }) => reads).find((name) => detected.has(name));
  };
  const behindPart = (path: string, base: BaselineFile) => {
    const file = composition.files.get(path);
    const reads = [...skippedAt(composition, path), ...(file?.contributions ?? [])].flatMap((step) => step.reads);
    const switches = reads.filter((name) => detected.has(name) && typeof scope[name] === "boolean");
    // A value that is not a boolean has no opposite to try.
    const isHidden = (step: Contribution, name: string) =>
      detected.has(name) &&
      !switches.includes(name) &&
      hidesLines(readBaseline(repo, base), file?.entry, linesOf(entryAt(step.layer.dir.tree, step.source)));
    return (
      readsBehindPart(composition, path, base).find((name) => detected.has(name)) ??
      switches.find((name) =>
        losesLines(readBaseline(repo, base), file?.entry, flipped(name).files.get(path)?.entry),
      ) ??
      file?.contributions.flatMap((step) => step.reads.filter((name) => isHidden(step, name)))[0]
    );
  };
  return gather(files, ({ path: at, change }) => {
    const path = movedFrom.get(at) ?? at;
    const base = state.files.get(path);
    const isWhole = change === "deleted";
    if (!base || (!isWhole && change !== "updated" && change !== "merged")) return [];
    const name = isWhole ? behindFile(path) : behindPart(path, base);
    return name
      ? `It deletes ${isWhole ? "" : "a part of "}${at} because of "${name}", which is detected in the repo.`
      : [];
  }).flat();
}
