import { pathsMeant } from "../../adapters/disk/paths.js";
import { applyWrites } from "../../adapters/disk/write.js";
import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import type { Writes } from "../../core/tree.js";
import { choicesFor } from "../../core/update/choices.js";
import { openConflicts } from "../../core/update/conflicts.js";
import type { ResolveReport } from "../../core/update/report.js";
import type { ConflictRecord } from "../../core/update/state/state-files.js";
import type { Context } from "../context.js";
import { openLinked } from "./directory.js";

interface ResolveOptions {
  side: "keep" | "take" | undefined;
  files?: readonly string[];
  dryRun?: boolean;
}

/** Takes one side of the conflicts that are still open in a directory. It needs no template and no network. */
export async function resolveConflicts(
  dest: string,
  { side, files = [], dryRun = false }: ResolveOptions,
  context: Context,
): Promise<ResolveReport> {
  if (side !== "keep" && side !== "take") {
    const hint = "Give --keep for this repo's side, or --take for the template's.";
    throw new ReconcileError("usage", { message: "Choose one side of the conflicts.", hint });
  }
  const { directory, repo, state } = await openLinked(dest, context, { willWrite: !dryRun });
  const open = await runWithLoads(() => openConflicts(state, repo));
  const named = files.flatMap((name) => conflictsNamed(name, pathsMeant(name, directory, context.cwd), open));

  const writes: Writes = new Map();
  const resolved: ResolveReport["resolved"] = [];
  const byHand: string[] = [];
  for (const conflict of files.length > 0 ? new Set(named) : open) {
    const { path } = conflict;
    const choices = await runWithLoads(() => choicesFor(repo, state, conflict));
    const chosen = choices.writes[side === "keep" ? "repo" : "template"];
    if (!chosen) byHand.push(path);
    else
      resolved.push({ path, deleted: [...chosen.keys()].filter((each) => !chosen.get(each) && each !== conflict.rej) });
    for (const [each, entry] of chosen ?? []) writes.set(each, entry);
  }
  if (!dryRun) await applyWrites(directory, writes, repo);
  const done = new Set(resolved.map(({ path }) => path));
  const conflicts = open.map(({ path }) => path).filter((path) => !done.has(path));
  return { dryRun, side, resolved, byHand, conflicts };
}

function conflictsNamed(name: string, meanings: readonly string[], open: readonly ConflictRecord[]): ConflictRecord[] {
  for (const meant of meanings) {
    const found = open.filter(
      ({ path, rej }) => rej === meant || `${path}/`.startsWith(`${meant}/`) || /^\.?$/.test(meant),
    );
    if (found.length > 0) return found;
  }
  const hint = open.length > 0 ? `These have one: ${open.map(({ path }) => path).join(", ")}` : "No file has one.";
  throw new ReconcileError("usage", { message: `"${name}" has no open conflict.`, hint });
}
