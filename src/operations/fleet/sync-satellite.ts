import { fetchFirstCommitDate } from "../../adapters/git/fetch.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { CONFIG_FILE } from "../../core/config/load.js";
import { textAt } from "../../core/data/node.js";
import { orNothing } from "../../core/errors.js";
import type { Satellite } from "../../core/fleet/catalog.js";
import { deliveryOf, pullRequestSettings } from "../../core/fleet/delivery.js";
import type { Wanted } from "../../core/fleet/desired-state.js";
import { changeId, isBookkeeping, planCommit } from "../../core/fleet/plan.js";
import { withTemplatePaths } from "../../core/fleet/privacy.js";
import type { Hold } from "../../core/fleet/waves.js";
import { layersOf } from "../../core/layers/compose/compose.js";
import { gather, onDemand, runWithLoads } from "../../core/need.js";
import { entryAt } from "../../core/tree.js";
import { ANSWERS_FILE, BASELINE_FILE, LOCK_FILE, MANIFEST_FILE, readAnswers } from "../../core/update/state.js";
import { pullRequestBody } from "../../report/pull-request.js";
import { type Proposal, Target } from "../pull-request/pull-request-branch.js";
import { assess, offeredNow } from "./check-satellite.js";
import type { Surveyed } from "./forge-file-tree.js";
import type { FleetRun } from "./run.js";
import type { Visit } from "./satellite-runner.js";

const FIRST_READS = [CONFIG_FILE, LOCK_FILE, ANSWERS_FILE, BASELINE_FILE, MANIFEST_FILE];

export interface StepOptions {
  hold: Hold | undefined;
  /** Absent in a dry run. */
  beforeWrite: (() => void) | undefined;
}

/** Fetches a satellite, plans its change and, unless it is held or this is a dry run, delivers it. */
export async function bringInStep(
  run: FleetRun,
  satellite: Satellite,
  { forge, survey }: Surveyed,
  store: ObjectStore,
  { hold, beforeWrite }: StepOptions,
): Promise<Partial<Visit>> {
  const target = await Target.fetch(store, forge, survey, pullRequestSettings(satellite));
  if (!target) return { status: "skipped", reason: "The repo has no commit yet." };

  // The plan reads these one after another, and each would otherwise be a fetch of its own.
  await runWithLoads(() => gather(FIRST_READS, (path) => orNothing(() => entryAt(target.base.tree, path)?.bytes)));

  const since = onDemand(() => fetchFirstCommitDate(forge.remote, run.context.env));
  const { wanted, proposal, reach } = await runWithLoads(() => {
    const { branch } = target;
    const now = orNothing(() => branch && textAt(readAnswers(branch.tip.tree).get("now"))) ?? offeredNow(survey);
    const assessed = assess(run, satellite, target.base.tree, since, now);
    return { ...assessed, proposal: proposalOf(assessed.wanted) };
  });
  const decision = await target.decide(proposal);
  const request = decision.kind !== "propose" ? undefined : target.isOpen ? "open" : "wanted";
  const planned = decision.kind === "declined" ? [] : decision.plan.files;
  const files = run.isPublic && !survey.public ? withTemplatePaths(planned, wanted) : planned;
  const isSettled = (decision.kind === "nothing" || decision.kind === "declined") && !target.hasLeftovers;
  const foreseen = {
    ...target.foresee(proposal, decision),
    files,
    request,
    isSettled,
    reach: await runWithLoads(reach),
  } as const;

  const capped = request === "wanted" && run.throttled.get(satellite.forge.url);
  const held: Hold | undefined = hold ?? (capped ? { status: "deferred", reason: capped } : undefined);
  if (held && (decision.kind === "propose" || decision.kind === "commit")) {
    return { ...foreseen, ...held, branch: request === "open" ? foreseen.branch : null };
  }
  if (!beforeWrite) return foreseen;
  beforeWrite();
  return { ...foreseen, ...(await target.apply(proposal, decision, run.context)) };
}

function proposalOf(wanted: Wanted): Proposal {
  const { policy, satellite, governed, composition } = wanted;
  const origin = {
    policy: { location: policy.anchor.location, url: policy.url },
    stack: satellite.stack.id,
    layersOf: (path: string) => {
      const file = composition.files.get(path);
      return file && layersOf(file);
    },
    isLeaving: satellite.settings.leave ?? false,
  };
  return {
    id: changeId(wanted),
    delivery: deliveryOf(satellite, governed.facts),
    now: textAt(composition.answers.get("now")),
    plan: (repo) => planCommit(wanted, repo),
    describe: (plan, limit) => pullRequestBody(origin, plan, limit),
    isBookkeeping,
  };
}
