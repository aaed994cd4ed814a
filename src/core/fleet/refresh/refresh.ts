import { memoize } from "../../memo.js";
import { gather } from "../../need.js";
import { contentDigest, digest } from "../../pull-request/marks.js";
import { diffTrees } from "../../pull-request/tree-merge.js";
import { type Entry, isRegularFile, overlay, type Tree, type Writes, walk } from "../../tree.js";
import { asGitWouldAdd } from "../../update/files/git-attributes.js";
import { describeObstacle, obstacleAt } from "../../update/files/path-collisions.js";
import { joinGroups } from "../../update/units.js";
import type { RefreshRule } from "../catalog/refresh-rules.js";

// A command's output is on our branch and nowhere else. The commit that brings it carries two stamps:
//
//   digest(commands, files before, files after)   the next run plans the same "before", and takes "after" from the branch
//   digest(commands, files after, files after)    a person has built on the branch, and left those files alone
//
// While one of them fits, nothing runs. A failure leaves no stamp.

export type Files = ReadonlyMap<string, Entry>;

export type CommandResult =
  | { kind: "done"; files: Files }
  /** `reason` follows the program's name and quotes nothing of the repo's. `output` may. */
  | { kind: "failed"; reason: string; output: string }
  /** `not-run` in a run that may not run it. `would-run` in one that writes nothing. */
  | { kind: "not-run"; reason: string }
  | { kind: "would-run" };

export const WOULD_RUN: CommandResult = { kind: "would-run" };

/** May throw a `Need`. */
export type RunCommand = (rule: RefreshRule, files: Files) => CommandResult;

export interface Refreshed {
  /** What the commands changed in the tree. */
  writes: Writes;
  stamps: string[];
  /** A command ran, so its stamps are on no commit yet. */
  isNew: boolean;
  results: Array<{ rule: RefreshRule; result: CommandResult }>;
}

/** What our branch has from an earlier run. */
export interface Earlier {
  stamps: readonly string[];
  /** Its version of the files that it changes. */
  writes: Writes;
}

const allFiles = memoize((tree: Tree) => walk(tree));

function filesFor(rules: readonly RefreshRule[], tree: Tree): Files {
  return new Map([...allFiles(tree)].filter(([path]) => rules.some((rule) => rule.covers(path))));
}

function changesBetween(before: Files, after: Files): Writes {
  return diffTrees(overlay(before), overlay(after));
}

/** Runs the rules on `tree` in their order, unless `earlier` has what came of that. May throw a `Need`. */
export function refresh(rules: readonly RefreshRule[], tree: Tree, earlier: Earlier, run: RunCommand): Refreshed {
  const parts = gather(chainsOf(rules, tree), (chain) => refreshChain(chain, tree, earlier, run));
  return {
    writes: new Map(parts.flatMap(({ writes }) => [...writes])),
    stamps: parts.flatMap(({ stamps }) => stamps),
    isNew: parts.some(({ isNew }) => isNew),
    results: parts.flatMap(({ results }) => results),
  };
}

/** Rules that share a file see each other's output, so they run and are stamped as one. */
function chainsOf(rules: readonly RefreshRule[], tree: Tree): RefreshRule[][] {
  const nameOf = (rule: RefreshRule) => `\0${rules.indexOf(rule)}`;
  const linked = rules.map((rule) => [nameOf(rule), ...rule.settings.files, ...filesFor([rule], tree).keys()]);
  return joinGroups(linked).map((paths) => rules.filter((rule) => paths.includes(nameOf(rule))));
}

function refreshChain(chain: readonly RefreshRule[], tree: Tree, earlier: Earlier, run: RunCommand): Refreshed {
  const commands = chain.map(({ settings: { run, files, env } }) => [run, files, env]);
  const stamp = (...sides: Files[]) => digest(commands, ...sides.map((files) => contentDigest(new Map(files))));
  const before = filesFor(chain, tree);
  const finished = (files: Files, isNew: boolean): Refreshed => ({
    writes: changesBetween(before, files),
    stamps: [...new Set([stamp(before, files), stamp(files, files)])],
    isNew,
    results: chain.map((rule) => ({ rule, result: { kind: "done", files } })),
  });
  const known = [filesFor(chain, overlay(earlier.writes, tree)), before].find((files) =>
    earlier.stamps.includes(stamp(before, files)),
  );
  if (known) return finished(known, false);

  let current = tree;
  for (const rule of chain) {
    const step = runOn(current, rule, run);
    if (!(step instanceof Map)) {
      const stopped = step.kind === "would-run" ? chain : [rule];
      return { writes: new Map(), stamps: [], isNew: false, results: stopped.map((rule) => ({ rule, result: step })) };
    }
    current = overlay(step, current);
  }
  return finished(filesFor(chain, current), true);
}

function runOn(tree: Tree, rule: RefreshRule, run: RunCommand): Writes | CommandResult {
  const files = filesFor([rule], tree);
  const link = [...files].find(([, entry]) => !isRegularFile(entry));
  if (link) return { kind: "failed", reason: "did not start", output: `${link[0]} is not a regular file.` };
  const result = run(rule, files);
  if (result.kind !== "done") return result;
  const writes = changesBetween(files, result.files);
  for (const path of writes.keys()) {
    const obstacle = obstacleAt(tree, path, new Set());
    if (!obstacle) continue;
    return { kind: "failed", reason: "gave a file that has no room", output: `${path}: ${describeObstacle(obstacle)}` };
  }
  return asGitWouldAdd(writes, tree);
}
