import { repoDirectory } from "../../adapters/disk/repo-directory.js";
import { StorePool } from "../../adapters/git/store.js";
import { Worktree } from "../../adapters/git/worktree.js";
import type { FleetReport } from "../../core/fleet/report.js";
import type { Context } from "../context.js";
import type { StartOptions } from "./open-policy.js";

const loadRollout = () => import("./rollout.js");

export interface ReconcileOptions extends StartOptions {
  /** The directory of the policy repo, or of one satellite. */
  path?: string;
  /** Globs over entry ids, locations and `<stack>/<id>`. */
  only?: readonly string[];
  /** `i/n`, from 1. */
  shard?: string;
  /** Keep an issue in the policy repo that lists each satellite's state. */
  dashboard?: boolean;
}

/** Loading code is much of a small run, so each part of it loads while git works on something else. */
export async function reconcile(options: ReconcileOptions, context: Context): Promise<FleetReport> {
  const directory = repoDirectory(context.cwd, options.path);
  const [worktree, { startRun, surroundingsOf }] = await Promise.all([
    Worktree.open(directory, context.env),
    import("./open-policy.js"),
  ]);
  const stores = new StorePool(context.env);
  const where = surroundingsOf(directory, worktree, stores, context);
  try {
    const start = await startRun(options, where, loadRollout);
    return await (await loadRollout()).rollOut(start, options, where);
  } finally {
    await Promise.all([stores.close(), worktree?.close()]);
  }
}
