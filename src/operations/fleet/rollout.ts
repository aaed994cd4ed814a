import { ReconcileError } from "../../core/errors.js";
import { repoOf, type Satellite } from "../../core/fleet/catalog.js";
import { isPaused } from "../../core/fleet/delivery.js";
import type { Policy } from "../../core/fleet/policy.js";
import type { FleetReport } from "../../core/fleet/report.js";
import { choose, shardFilter } from "../../core/fleet/waves.js";
import { fleetPage } from "../../report/fleet-page.js";
import type { Access } from "../access/access.js";
import { warnOfFallbacks } from "../config/presets.js";
import type { Start } from "./open-policy.js";
import type { ReconcileOptions } from "./reconcile.js";
import type { FleetRun } from "./run.js";
import { visitAll } from "./schedule.js";
import type { Surroundings } from "./working-policy.js";

/** Takes the policy that a run starts from to its satellites. */
export async function rollOut(start: Start, options: ReconcileOptions, where: Surroundings): Promise<FleetReport> {
  const isInShard = shardFilter(options.shard);
  const candidates = choose(start.own ? [start.own] : start.policy.satellites, options.only);
  const run = await runOf(start, where);
  const satellites = await visitAll(run, start, candidates, candidates.filter(isInShard));
  warnOfFallbacks(run.fallbacks, where.context);
  const report = { dryRun: start.dryRun, reason: start.reason, base: start.base, shard: options.shard, satellites };
  // A run over part of the fleet would wipe the rest off the page.
  const isWhole = !start.dryRun && !start.own && !options.only?.length;
  return options.dashboard && isWhole ? { ...report, dashboard: await showDashboard(run, report) } : report;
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
