import { printYaml } from "../data/print-yaml.js";
import { maskSecrets } from "../looks-secret.js";
import { isOpaque } from "../merge/text/compare.js";
import { unifiedDiff } from "../merge/text/unified.js";
import { gather } from "../need.js";
import { MANAGED_FILE } from "../paths.js";
import { type Entry, entryAt, sameEntry, type Tree } from "../tree.js";
import type { DesiredState } from "./desired-state.js";
import { isGovernedElsewhere } from "./other-policy.js";
import { changeId, isBookkeeping, isCurrent, planCommit } from "./plan.js";
import type { Reach } from "./report.js";

/**
 * What a change to the policy does to one repo: the difference between what the repo would end up with under each
 * policy, whichever setting causes it. `before` is absent for a repo that the base did not govern.
 */
export function reachOf(before: DesiredState | undefined, after: DesiredState, repo: Tree): Reach | undefined {
  const config = before ? configDiff(before, after) : "";
  const onlyConfig = config ? { files: false, diffs: [], config, problem: false } : undefined;
  // The forge can tell this much with no fetch.
  if (before && isCurrent(after, repo) && isCurrent(before, repo)) return onlyConfig;
  if ([after, before ?? after].every((each) => isGovernedElsewhere(each, repo, () => undefined))) return undefined;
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
    // A file that the repo has not edited need not be read from it.
    const given = before?.composition.files.get(path)?.entry;
    if (sameEntry(from, to)) return [];
    const ofPolicy = [before, after].map((each) =>
      path === MANAGED_FILE ? each?.satelliteConfig.managed : each?.composition.files.get(path)?.entry,
    );
    return [{ path, diff: textDiff(path, sameEntry(from, given) ? given : from, to, ofPolicy) }];
  }).flat();
  if (before && diffs.length === 0 && changeId(before) === changeId(after)) return onlyConfig;
  return { files: true, diffs, config, problem: fresh.conflicts.some((path) => !old?.conflicts.includes(path)) };
}

function configDiff(before: DesiredState, after: DesiredState): string {
  const [old = "", fresh = ""] = [before, after].map(({ satelliteConfig }) => printYaml(satelliteConfig.rendered()));
  const known = [before, after].map(({ satelliteConfig }) => satelliteConfig.managed.bytes).join("\n");
  return maskSecrets(unifiedDiff(old, fresh), MANAGED_FILE, [], known);
}

/** Whoever reads a preview can read the policy, but perhaps not the repo. */
function textDiff(
  path: string,
  from: Entry | undefined,
  to: Entry | undefined,
  ofPolicy: Array<Entry | undefined>,
): string {
  const contents = gather([from, to], (entry) => entry?.bytes ?? Buffer.alloc(0));
  const [old = "", fresh = ""] = contents.map(String);
  if (contents.some(isOpaque)) return "";
  const known = gather(ofPolicy, (entry) => entry?.bytes).join("\n");
  return maskSecrets(unifiedDiff(old, fresh), path, [old, fresh], known);
}
