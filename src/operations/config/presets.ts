import { uniqueBy } from "../../core/collections.js";
import { cacheFiles, PRESET_CACHE, staleIn } from "../../core/config/preset-cache.js";
import { formatPresetRef } from "../../core/config/preset-ref.js";
import type { Preset } from "../../core/config/preset-store.js";
import type { PresetUse } from "../../core/config/presets.js";
import { attemptAsync, ReconcileError } from "../../core/errors.js";
import { remember } from "../../core/memo.js";
import type { Tree, Writes } from "../../core/tree.js";
import type { Context } from "../context.js";

/** One preset file, however many sections use it. */
export interface PresetReport {
  ref: string;
  /** The repo's address, and the branch, tag or commit asked of it. Both are `null` for a local preset. */
  source: string | null;
  requested: string | null;
  path: string;
  kind: Preset["kind"];
  revision: string | null;
  from: Preset["from"];
  sections: string[];
  /** Why the source could not be reached, if the cache was used instead. */
  warning: string | null;
}

export function describePresets(uses: readonly PresetUse[]): PresetReport[] {
  const rows = new Map<string, PresetReport>();
  for (const use of uses) {
    const { source, path, kind, revision = null, from, failure, section } = use;
    const ref = from === "working-tree" ? use.file : formatPresetRef(use);
    const isOwn = ref === path;
    const { sections } = remember(rows, ref, () => ({
      ref,
      source: (!isOwn && source?.url) || null,
      requested: (!isOwn && source?.ref) || null,
      path,
      kind: isOwn ? "local" : kind,
      revision,
      from,
      sections: [],
      warning: failure?.message ?? null,
    }));
    if (!sections.includes(section)) sections.push(section);
  }
  return [...rows.values()];
}

/** Warns once of each source whose cached copy had to stand in. */
export function warnOfFallbacks(presets: readonly Preset[], context: Context): void {
  const failures = presets.flatMap(({ failure }) => failure ?? []);
  for (const failure of uniqueBy(failures, ({ message }) => message)) {
    const message = `${failure.message} Its presets are read from the cache, which may be stale.`;
    context.warn({ ...failure, message });
  }
}

/** What was fetched and is not yet in the cache. May throw a `Need`. */
export function cacheWrites(tree: Tree, presets: readonly Preset[]): Writes {
  const fetched = presets.filter(({ from }) => from === "source");
  return staleIn(tree, cacheFiles(fetched));
}

/** Returns the paths that it wrote. A failure is only a warning, since the cache is only a fallback. */
export async function refreshCache(directory: string, writes: Writes, context: Context): Promise<string[]> {
  if (writes.size === 0) return [];
  const { applyWrites } = await import("../../adapters/disk/write.js");
  const result = await attemptAsync(applyWrites(directory, writes));
  if (!(result instanceof ReconcileError)) return [...writes.keys()];
  const [problem] = result.problems;
  context.warn({ message: `${PRESET_CACHE} was not refreshed. ${problem?.message}`, hint: problem?.hint });
  return [];
}
