import { isInside, realPath } from "../../adapters/disk/paths.js";
import { onDemand } from "../../core/need.js";
import { type Context, mayHoldChange } from "../context.js";
import type { SourcesOptions } from "./layer-sources.js";

export interface Review extends Pick<SourcesOptions, "untrusted" | "base"> {
  /** The directory that relative refs must stay inside. */
  within?: string;
}

/** The restrictions on local paths for the layers in `directory`, if they may be a change under review. */
export function reviewOf(directory: string, context: Context): Review {
  if (!mayHoldChange(context.job)) return {};
  const { pullRequest, commit, workspace = context.cwd } = context.job ?? {};
  // A job for a comment runs for the default branch's tip, whatever its steps check out.
  const baseCommit = pullRequest ? pullRequest.baseCommit : commit;
  const openBase = async (revision: string) =>
    (await import("./base-policy.js")).sourcesAtBase(directory, revision, context);
  // A directory that the workflow placed outside the workspace may refer to its neighbours there.
  const isCheckedOut = [workspace, realPath(workspace)].some((outer) => isInside(outer, directory));
  return {
    untrusted: true,
    base: baseCommit === undefined ? undefined : onDemand(() => openBase(baseCommit)),
    within: isCheckedOut ? workspace : undefined,
  };
}
