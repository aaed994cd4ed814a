import { ReconcileError } from "../../errors.js";
import { pathMatcher } from "../../glob.js";
import { memoize } from "../../memo.js";
import { CONFLICTS, groupSlot, MAIN } from "../../update/state/slots.js";
import type { Satellite } from "./catalog.js";

/** One of the pull requests that a satellite may have open: the main one, one of `pull_request.groups`, or the conflicts. */
export interface Group {
  /** `null` for the main one. */
  name: string | null;
  /** Where its changes are recorded in the state. */
  slot: string;
  settings: ReturnType<typeof pullRequestSettings>;
  /** The group whose `limit` it counts against: its own name, or empty for the stack's. The conflicts count against none. */
  limitedAs?: string;
  matches(path: string): boolean;
}

export interface Groups {
  main: Group;
  conflicts: Group;
  /** Main first, and the conflicts last. */
  all: readonly Group[];
  /** The slots of the configured groups. */
  slots: readonly string[];
}

const DEFAULT_BRANCH = "stagefreight-reconcile";

/** The entry's settings over its stack's. */
function pullRequestSettings({ stack, settings }: Satellite) {
  const { groups: _, ...merged } = { branch: DEFAULT_BRANCH, ...stack.settings.pull_request, ...settings.pull_request };
  return { ...merged, direct: (settings.pull_request ?? stack.settings.pull_request) === false };
}

export const groupsOf = memoize((satellite: Satellite): Groups => {
  const settings = pullRequestSettings(satellite);
  const main = { name: null, slot: MAIN, settings, limitedAs: "", matches: () => false };
  const conflicts = {
    name: CONFLICTS,
    slot: CONFLICTS,
    settings: { ...settings, branch: `${settings.branch}-${CONFLICTS}`, automerge: false, direct: false },
    matches: () => false,
  };
  const [ofStack, own] = [satellite.stack, satellite].map(({ settings }) => settings.pull_request || undefined);
  const configured = Object.entries(settings.direct ? {} : { ...ofStack?.groups, ...own?.groups }).map(
    ([name, { files, ...overrides }]): Group => ({
      name,
      slot: groupSlot(name),
      settings: { ...settings, branch: `${settings.branch}-${name}`, ...overrides },
      limitedAs: overrides.limit === undefined ? "" : name,
      matches: pathMatcher(files),
    }),
  );
  return { main, conflicts, all: [main, ...configured, conflicts], slots: configured.map(({ slot }) => slot) };
});

/** The branch of each group, main's first. */
export function branchesOf(satellite: Satellite): string[] {
  const branches = groupsOf(satellite).all.map(({ settings }) => settings.branch);
  const shared = branches.find((branch, index) => branches.indexOf(branch) < index);
  if (shared === undefined) return branches;
  const message = `Two pull requests of ${satellite.anchor.location} would use the branch "${shared}".`;
  throw new ReconcileError("config", {
    ...satellite.position,
    message,
    hint: 'Give each group a "branch" of its own.',
  });
}
