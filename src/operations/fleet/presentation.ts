import type { Survey } from "../../adapters/forges/forge.js";
import { forgeOf } from "../../core/config/anchor.js";
import { textAt } from "../../core/data/node.js";
import { deliveryOf, policyId } from "../../core/fleet/catalog/delivery.js";
import { isMorePublic } from "../../core/fleet/catalog/discover.js";
import type { DesiredState } from "../../core/fleet/desired-state.js";
import type { Present } from "../../core/fleet/group-proposal.js";
import { titleFor } from "../../core/fleet/title.js";
import { layersOf } from "../../core/layers/compose/compose.js";
import type { ChangePlan } from "../../core/pull-request/proposal.js";
import { CONFLICTS } from "../../core/update/state/slots.js";
import { pullRequestBody } from "../../report/pull-request.js";
import { visibilityOf } from "../access/visibility.js";
import type { FleetRun } from "./run.js";

/** The settings and text of a satellite's pull requests. History loads only when a title or text is written. */
export function presenter(run: FleetRun, desired: DesiredState, survey: Survey): Present {
  const { policy, satellite, satelliteConfig, composition } = desired;
  const isLeaving = satellite.settings.leave ?? false;
  const visibility = visibilityOf(survey);
  const mayQuotePolicy = () => visibility === "private" || !isMorePublic(visibility, run.policyVisibility());
  const commitUrl = (id: string) => {
    const isGitLab = forgeOf(policy.config, policy.anchor.forge).provider === "gitlab";
    return `${policy.url.replace(/\.git$/, "")}${isGitLab ? "/-" : ""}/commit/${id}`;
  };

  return (group, commitsBehind) => {
    const commits = () => {
      const found = mayQuotePolicy() ? commitsBehind() : [];
      return found?.length ? run.history()?.newestFirst(found) : found;
    };
    const origin = () => ({
      policy: { location: policy.anchor.location, url: policy.url },
      stack: satellite.stack.id,
      layersOf: (path: string) => {
        const file = composition.files.get(path);
        return file && layersOf(file);
      },
      managed: [...composition.files.keys()].filter((path) => !desired.isExcluded(path)).sort(),
      isLeaving,
      commits: commits()?.map((commit) => ({ ...commit, url: commitUrl(commit.id) })),
      text: group.settings.body,
    });
    const delivery = deliveryOf(satellite, group, satelliteConfig.facts);
    const title = ({ files, conflicts, adoption }: ChangePlan) => {
      const behind = group.settings.title === undefined && !isLeaving && !adoption ? commits() : undefined;
      const named = behind && titleFor(behind, files);
      const isPlain = group.name === null || (group.name === CONFLICTS && conflicts.length === 0);
      // The title ends up in the repo's history, which must not claim a change that the repo did not get.
      const notes = [isPlain ? [] : group.name, files.length === 0 ? "no file changes" : []].flat();
      return named ? `${named}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}` : delivery.title;
    };
    return {
      delivery,
      now: textAt(composition.answers.get("now")),
      policy: policyId(policy),
      at: satellite.anchor.location,
      title,
      describe: (plan, limit) => pullRequestBody(origin(), plan, limit),
    };
  };
}
