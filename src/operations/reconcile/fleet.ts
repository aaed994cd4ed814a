import { resolve } from "node:path";
import pLimit from "p-limit";
import { repoPlace } from "../../adapters/disk/place.js";
import { StorePool } from "../../adapters/git/store.js";
import { Worktree } from "../../adapters/git/worktree.js";
import { readCatalog } from "../../core/fleet/catalog.js";
import { readPolicy } from "../../core/fleet/policy.js";
import type { FleetReport } from "../../core/fleet/report.js";
import { matcher } from "../../core/glob.js";
import { settle } from "../../core/need.js";
import type { Context } from "../context.js";
import { openRef } from "../sources.js";
import { trustFor } from "../trusted.js";
import { type FleetRun, reconcileSatellite } from "./satellite.js";

export interface ReconcileOptions {
  /** The policy repo's directory. */
  path?: string;
  dryRun?: boolean;
  /** Globs over entry ids and locations. */
  only?: readonly string[];
}

const PARALLEL_SATELLITES = 8;

export async function reconcile(options: ReconcileOptions, context: Context): Promise<FleetReport> {
  const directory = resolve(context.cwd, options.path ?? ".");
  const root = repoPlace(directory);
  const trust = trustFor(directory, context);
  const policy = await settle(() => readPolicy(root, openRef, { open: trust.open }));
  const isChosen = options.only?.length ? matcher(options.only) : () => true;
  const catalog = await settle(() => readCatalog(policy));
  const satellites = catalog.filter(({ id, anchor }) => isChosen(id) || isChosen(anchor.location));

  const run: FleetRun = {
    context,
    policy,
    revision: (await Worktree.open(directory, context.env))?.head,
    access: await trust.access(),
    stores: new StorePool(context.env),
    dryRun: options.dryRun ?? false,
  };
  let done = 0;
  try {
    const rows = await pLimit(PARALLEL_SATELLITES).map(satellites, async (satellite) => {
      const row = await reconcileSatellite(run, satellite);
      context.progress(++done, satellites.length, row.at);
      return row;
    });
    return { dryRun: run.dryRun, satellites: rows };
  } finally {
    await run.stores.close();
  }
}
