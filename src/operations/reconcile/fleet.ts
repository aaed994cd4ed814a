import { resolve } from "node:path";
import { StorePool } from "../../adapters/git/store.js";
import { Worktree } from "../../adapters/git/worktree.js";
import { ReconcileError } from "../../core/errors.js";
import { repoOf, type Satellite } from "../../core/fleet/catalog.js";
import { isPaused } from "../../core/fleet/delivery.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { FleetReport, SatelliteReport } from "../../core/fleet/report.js";
import { choose, gatekeepers, type Hold, planHolds, shardFilter } from "../../core/fleet/rollout.js";
import { remember } from "../../core/memo.js";
import { fleetPage } from "../../report/fleet-page.js";
import { warnOfFallbacks } from "../config/presets.js";
import type { Context } from "../context.js";
import type { Access } from "../trust/access.js";
import { trustFor } from "../trust/trust.js";
import type { Surroundings } from "./policy.js";
import type { FleetRun } from "./run.js";
import { type Visit, Visitor } from "./satellite.js";
import { type Start, type StartOptions, startRun } from "./start.js";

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

export async function reconcile(options: ReconcileOptions, context: Context): Promise<FleetReport> {
  const isInShard = shardFilter(options.shard);
  const directory = resolve(context.cwd, options.path ?? ".");
  const worktree = await Worktree.open(directory, context.env);
  const stores = new StorePool(context.env);
  const where = { directory, worktree, stores, context, trust: trustFor(directory, context) };
  try {
    const start = await startRun(options, where);
    const candidates = choose(start.own ? [start.own] : start.policy.satellites, options.only);
    const run = await runOf(start, where);
    const satellites = await visitAll(run, start, candidates, candidates.filter(isInShard));
    warnOfFallbacks(run.fallbacks, context);
    const report = { dryRun: start.dryRun, reason: start.reason, base: start.base, shard: options.shard, satellites };
    // A run over part of the fleet would wipe the rest off the page.
    const isWhole = !start.dryRun && !start.own && !options.only?.length;
    return options.dashboard && isWhole ? { ...report, dashboard: await showDashboard(run, report) } : report;
  } finally {
    await Promise.all([stores.close(), worktree?.close()]);
  }
}

async function runOf(start: Start, { context, trust, stores }: Surroundings): Promise<FleetRun> {
  const { policy, revision, before, base, own } = start;
  const earlier = new Map(before?.satellites.filter((each) => !isPaused(each)).map((each) => [repoOf(each), each]));
  const counterpart = (each: Satellite) => {
    const satellite = earlier.get(repoOf(each));
    return satellite && { policy: before as Policy, revision: base, satellite };
  };
  const access = await trust.access();
  return {
    context,
    policy,
    revision,
    stores,
    access,
    now: context.now(),
    counterpart: base === undefined ? undefined : counterpart,
    isPublic: !own && context.job !== undefined && (context.job.isPublic ?? (await mayBePublic(policy, access))),
    fallbacks: [...policy.config.presets],
    throttled: new Map(),
  };
}

/** For a job whose event does not tell. A forge that does not answer is taken to say yes. */
async function mayBePublic(policy: Policy, access: Access): Promise<boolean> {
  const asked = access.repoAt(policy.url).then((repo) => repo.survey({ branch: policy.ref, texts: [], ids: [] }));
  return asked.then(
    (survey) => survey.public,
    () => true,
  );
}

/** `candidates` are the satellites of all shards, and `chosen` those of this one. */
function visitAll(run: FleetRun, start: Start, candidates: readonly Satellite[], chosen: readonly Satellite[]) {
  const visitor = new Visitor(run);
  const standings = new Map<Satellite, Visit>();
  const holds = new Map<string, Promise<Map<Satellite, Hold>>>();
  const holdsIn = async (stack: string) => {
    const inStack = (satellite: Satellite) => satellite.stack.id === stack;
    // A comparison looks past waves, and a satellite that pulls cannot see the others.
    const isGated = start.base === undefined && !start.own;
    const keepers = isGated ? gatekeepers(run.policy.satellites.filter(inStack), chosen.filter(inStack)) : [];
    const found = await Promise.all(keepers.map(async (each) => [each, await visitor.visit(each, false)] as const));
    for (const [satellite, standing] of found) standings.set(satellite, standing);
    return planHolds(new Map(found), candidates.filter(inStack));
  };

  let done = 0;
  return Promise.all(
    chosen.map(async (satellite): Promise<SatelliteReport> => {
      const hold = (await remember(holds, satellite.stack.id, () => holdsIn(satellite.stack.id))).get(satellite);
      const known = start.dryRun && !hold ? standings.get(satellite) : undefined;
      const { request: _, ...row } = known ?? (await visitor.visit(satellite, !start.dryRun, hold));
      run.context.progress(++done, chosen.length, row.at);
      return row;
    }),
  );
}

/** A dashboard that cannot be shown takes nothing away from the run that it reports. */
async function showDashboard({ access, policy, context }: FleetRun, report: FleetReport): Promise<string | undefined> {
  const shard = report.shard === undefined ? "" : ` ${report.shard}`;
  const marker = `<!-- stagefreight:dashboard${shard} -->`;
  try {
    const { api } = await access.repoAt(policy.url);
    if (!api) throw new ReconcileError("usage", { message: "A plain git remote has no issues." });
    const page = fleetPage(report, api.maxBodyBytes - marker.length - 1);
    return await api.ensureIssue(marker, `Fleet dashboard${shard}`, `${page}\n${marker}`);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    context.warn({ message: `The dashboard was not updated. ${error.message}` });
    return undefined;
  }
}
