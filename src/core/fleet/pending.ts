import { MANAGED_FILE } from "../paths.js";
import type { MarkedFile } from "../pull-request/file-list.js";
import type { Tree } from "../tree.js";
import { TREELAY_VERSION } from "../update/state/state-files.js";
import type { Unit } from "../update/units.js";
import type { DesiredState } from "./desired-state.js";
import type { Offer } from "./offers.js";
import { configIn, desiredId, planCommit, stateOf } from "./plan.js";
import { type PolicyHistory, SHORT_ID } from "./policy-history.js";

export type Pending = ReturnType<typeof pendingChanges>;

/** The paths that a repo lacks, as a mark records them, and the commits behind them. May throw a `Need`. */
export function pendingChanges(
  desired: DesiredState,
  repo: Tree,
  offers: readonly Offer[],
  history: () => PolicyHistory | undefined,
) {
  const whole = planCommit(desired, repo);
  const { leave } = desired.satellite.settings;
  const state = whole.units.length > 0 && !leave ? stateOf(repo) : undefined;
  const revision = state && "revision" in state.source ? state.source.revision?.slice(0, SHORT_ID) : undefined;
  const files = new Map<string, MarkedFile>();
  for (const path of whole.units.flatMap(({ paths }) => paths)) {
    files.set(path, {
      id: desiredId(desired, path),
      rev: whole.revs.get(path),
      was: path === MANAGED_FILE ? configIn(desired, repo) : undefined,
      since: offers.map(({ marked }) => marked?.get(path)?.since).find(Boolean) ?? revision,
    });
  }
  const hasNewOutput = ({ paths }: Unit) => paths.some((path) => path === MANAGED_FILE || whole.revs.has(path));
  return {
    files,
    /** A repo's first pull request is not split, nor is its last. */
    isWhole: whole.units.length > 0 && (!state || state.version === TREELAY_VERSION),
    hasNewOutput,
    commitsBehind(unit: Unit) {
      const { paths } = unit;
      // A revert can take the repo back behind the commit that a mark records.
      const since = [files.get(paths[0] as string)?.since, revision].flatMap((each) => each || []);
      return history()?.commitsBehind({ desired, state, paths, since, hasNewOutput: hasNewOutput(unit) });
    },
  };
}
