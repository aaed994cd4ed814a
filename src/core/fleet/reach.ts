import { MANAGED_FILE } from "../config/load.js";
import { printYaml } from "../data/print-yaml.js";
import { isOpaque } from "../merge/text/compare.js";
import { unifiedDiff } from "../merge/text/unified.js";
import { gather } from "../need.js";
import { type Entry, entryAt, sameEntry, type Tree } from "../tree.js";
import type { DesiredState } from "./desired-state.js";
import { changeId, isBookkeeping, planCommit } from "./plan.js";
import type { Reach } from "./report.js";

/**
 * What a change to the policy does to one repo: the difference between the repo after each policy's pull request.
 * `before` is absent for a repo that the base did not govern. With the same change id, no file of `repo` is read.
 */
export function reachOf(before: DesiredState | undefined, after: DesiredState, repo: Tree): Reach | undefined {
  const config = before ? configDiff(before, after) : "";
  if (before && changeId(before) === changeId(after)) {
    return config ? { files: false, diffs: [], config, problem: false } : undefined;
  }
  const old = before && planCommit(before, repo);
  const fresh = planCommit(after, repo);
  if (!before && fresh.writes.size === 0) return undefined;

  // The effective config says what the managed file's lines mean.
  const isShown = (path: string) => !isBookkeeping(path) && !(path === MANAGED_FILE && config);
  const paths = [...new Set([...(old?.writes.keys() ?? []), ...fresh.writes.keys()])].filter(isShown).sort();
  const diffs = gather(paths, (path) => {
    const [from, to] = gather([old, fresh], (plan) =>
      plan?.writes.has(path) ? plan.writes.get(path) : entryAt(repo, path),
    );
    return sameEntry(from, to) ? [] : [{ path, diff: textDiff(from, to) }];
  }).flat();
  return { files: true, diffs, config, problem: fresh.conflicts.some((path) => !old?.conflicts.includes(path)) };
}

function configDiff(before: DesiredState, after: DesiredState): string {
  return unifiedDiff(printYaml(before.satelliteConfig.rendered()), printYaml(after.satelliteConfig.rendered()));
}

function textDiff(from: Entry | undefined, to: Entry | undefined): string {
  const contents = gather([from, to], (entry) => entry?.bytes ?? Buffer.alloc(0));
  const [old = "", fresh = ""] = contents.map(String);
  return contents.some(isOpaque) ? "" : unifiedDiff(old, fresh);
}
