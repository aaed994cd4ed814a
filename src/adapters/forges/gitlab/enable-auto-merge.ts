import * as v from "valibot";
import { ReconcileError } from "../../../core/errors.js";
import { type Api, hasStatus } from "../../http/api.js";
import type { Credential } from "../connection.js";
import type { GraphClient } from "../graphql.js";
import { NotReady, notReadyIf } from "../not-ready.js";
import { MERGE_BY_HAND } from "../pr-attributes.js";

/** REST's `head_pipeline` may belong to an earlier commit, and a merged results pipeline does not name our commit. */
const QUERY = `query($project: ID!, $iid: String!) {
  project(fullPath: $project) { mergeRequest(iid: $iid) { state diffHeadSha headPipeline { id } } }
}`;

const Head = v.object({
  project: v.object({
    mergeRequest: v.object({
      state: v.string(),
      diffHeadSha: v.nullable(v.string()),
      headPipeline: v.nullable(v.object({ id: v.string() })),
    }),
  }),
});

/**
 * Sets a merge request to merge `commit` once its pipeline passes. This runs even if auto-merge already shows as on,
 * since GitLab cancels it some time after a push.
 */
export async function enableAutoMerge(
  { api, graph, credential }: { api: Api; graph: GraphClient; credential: Credential },
  { project, iid, path }: { project: string; iid: number; path: string },
  commit: string | undefined,
): Promise<void> {
  const head = await graph.query(QUERY, { project, iid: String(iid) }, Head);
  const { state, diffHeadSha: sha, headPipeline } = head.project.mergeRequest;
  if (state !== "opened") return;
  if (commit && sha !== commit) {
    throw new NotReady({ message: "GitLab does not show it at the commit that was pushed.", hint: MERGE_BY_HAND });
  }
  // Without a pipeline, GitLab would merge immediately, untested.
  if (!headPipeline) throw new NotReady({ message: "Its last commit has no pipeline.", hint: MERGE_BY_HAND });
  // Before 17.11 only the second name is known, and without it the request would merge at once.
  await api
    .request("PUT", `${path}/merge`, { sha, auto_merge: true, merge_when_pipeline_succeeds: true })
    .catch(notReadyIf(({ status }) => [405, 406, 409, 422].includes(status), MERGE_BY_HAND))
    .catch((error: unknown) => {
      if (!hasStatus(error, 401)) throw error;
      throw new ReconcileError("denied", {
        message: `${credential.source} may not merge into the base branch.`,
        hint: 'Give it the Maintainer role, or add its role to "Allowed to merge" of the protected branch.',
      });
    });
}
