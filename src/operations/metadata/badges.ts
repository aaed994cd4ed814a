import { posix, resolve } from "node:path";
import { portablePath } from "../../adapters/disk/paths.js";
import { applyWrites } from "../../adapters/disk/write.js";
import { Absent } from "../../core/facts/registry.js";
import { badgesOf, drawBadge } from "../../core/metadata/badges.js";
import { runWithLoads } from "../../core/need.js";
import { checkInside } from "../../core/paths.js";
import { entryAt, entryOf, type Writes } from "../../core/tree.js";
import { loadConfig } from "../config/config.js";
import type { Context } from "../context.js";

interface BadgesOptions {
  /** The repo's directory. */
  path?: string;
  /** The directory for the images, from the top of the repo. */
  output?: string;
  /** Further badges: texts that may hold facts, by label. */
  badges?: Record<string, string>;
  dryRun?: boolean;
}

interface BadgeReport {
  label: string;
  text: string | null;
  path: string;
  status: "written" | "would-write" | "unchanged" | "skipped";
  /** Why its fact has no value. */
  reason: string | null;
}

export interface BadgesReport {
  badges: BadgeReport[];
}

export async function drawBadges(options: BadgesOptions, context: Context): Promise<BadgesReport> {
  const { output = ".stagefreight/badges", dryRun } = options;
  const { directory, tree, facts } = await loadConfig({ path: options.path, dryRun: true }, context);
  const folder = portablePath(directory, resolve(directory, output));
  const writes: Writes = new Map();
  const badges = await runWithLoads(() =>
    badgesOf(facts, options.badges ?? {}).map(({ label, name, text }): BadgeReport => {
      const path = posix.join(folder, name);
      checkInside(path, {});
      if (text instanceof Absent) {
        return { label, text: null, path, status: "skipped", reason: `${text.reason} ${text.hint}` };
      }
      const image = entryOf(drawBadge(label, text));
      if (entryAt(tree, path)?.id === image.id) return { label, text, path, status: "unchanged", reason: null };
      writes.set(path, image);
      return { label, text, path, status: dryRun ? "would-write" : "written", reason: null };
    }),
  );
  if (!dryRun) await applyWrites(directory, writes, tree);
  return { badges };
}
