import { STATE_DIRECTORY } from "../../paths.js";

/**
 * The part of an update that one pull request carries. Each slot has an index and a pack that no other writes, so
 * pull requests of different slots merge in any order.
 */
export interface Slot {
  name: string;
  includes(path: string): boolean;
  /** The slots of all the repo's groups. Each group records the same list, and git merges equal changes. */
  groups?: readonly string[];
}

/** It also writes the files that all slots share. */
export const MAIN = "main";
export const CONFLICTS = "conflicts";
export const WHOLE_UPDATE: Slot = { name: MAIN, includes: () => true };

export const groupSlot = (group: string) => `group-${encodeURIComponent(group)}`;
export const isGroupSlot = (name: string) => /^group-[^/\\]+$/.test(name);

export const indexFile = (slot: string) => `${STATE_DIRECTORY}/${slot}.json`;
export const packFile = (slot: string) => `${STATE_DIRECTORY}/${slot}.pack`;
export const isPackFile = (path: string) => path.startsWith(`${STATE_DIRECTORY}/`) && path.endsWith(".pack");
