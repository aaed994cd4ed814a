import { isDeepStrictEqual } from "node:util";
import { stacksOf } from "../../../core/config/resolve.js";
import { byId, nodeAt, toJson } from "../../../core/data/node.js";
import { orNothing } from "../../../core/errors.js";
import type { Satellite } from "../../../core/fleet/catalog/catalog.js";
import type { Governance } from "../../../core/fleet/catalog/policy.js";
import { fetchedPolicy } from "../../../core/fleet/config/own-config.js";
import { type CommandResult, type RunCommand, WOULD_RUN } from "../../../core/fleet/refresh/refresh.js";
import { once, remember } from "../../../core/memo.js";
import { gather, onDemand } from "../../../core/need.js";
import { contentDigest, digest } from "../../../core/pull-request/marks.js";
import type { PolicyWorkspace } from "../../access/base-policy.js";
import { jobRepoUrl } from "../../access/job-checkout.js";
import type { ReconcileParams } from "../../options.js";
import type { OpenedPolicy } from "../policy/open-policy.js";

/** Makes the runner of one satellite's commands. With `writes` false, it only reports that they would run. */
export type Refresher = (satellite: Satellite) => (writes: boolean) => RunCommand;

/** Decides which of the policy's commands this run may start. */
export function refresherFor(
  { policy, own }: OpenedPolicy,
  options: ReconcileParams,
  { context, trust }: PolicyWorkspace,
): Refresher {
  const { job } = context;
  const commandsIn = ({ config }: Governance, stack: string) => {
    const node = nodeAt(byId(stacksOf(config.node)).get(stack), "refresh");
    return node && toJson(node);
  };
  // A fleet run that is not forced writes only from the clean tip of `policy.ref`. A satellite may follow any branch.
  const isDefaultBranch = !own && !options.force && job?.branch === job?.defaultBranch;
  // Prefer the job's own repo: the config on a branch could name any repo as the policy repo.
  const url = (!own && job && jobRepoUrl(job)) || policy.url;
  const published = once(() => orNothing(() => fetchedPolicy({ url, directory: policy.directory }, trust.open)));
  const isPublished = (stack: string) => {
    const other = published();
    return other !== undefined && isDeepStrictEqual(commandsIn(other, stack), commandsIn(policy, stack));
  };
  const notRun = (why: string): CommandResult => ({ kind: "not-run", reason: `did not run, since ${why}` });

  return (satellite) => {
    const started = new Map<string, () => CommandResult>();
    return (writes) => (rule, files) => {
      if (own && !options.refresh) return notRun("a satellite's own run needs --refresh for that");
      if (!writes) return WOULD_RUN;
      if (job?.pullRequest) return notRun("this job is for a change under review");
      if (!isDefaultBranch && !isPublished(satellite.stack.id))
        return notRun("the policy's default branch does not name that command");
      gather(files.values(), (entry) => entry.bytes);
      const start = async () =>
        (await import("./refresh-command.js")).runRule(rule, files, { policy, satellite, context });
      return remember(started, digest(rule.settings, contentDigest(new Map(files))), () => onDemand(start))();
    };
  };
}
