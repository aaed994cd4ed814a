import * as v from "valibot";
import type { GraphClient } from "../graphql.js";
import { checksOf, type ProgressQuery, progressInBatches, utc } from "../progress.js";

const MergeRequest = v.object({ createdAt: v.string(), headPipeline: v.nullable(v.object({ status: v.string() })) });
const Projects = v.record(v.string(), v.nullable(v.object({ mergeRequest: v.nullable(MergeRequest) })));

/** Each merge request adds about 8 to a query's complexity. GitLab allows 250. */
const PER_QUERY = 20;

const selection = ({ address, number }: ProgressQuery, index: number) =>
  `p${index}: project(fullPath: ${JSON.stringify(address.location)}) {
    mergeRequest(iid: "${number}") { createdAt headPipeline { status } } }`;

/** GitLab gives a null for a pipeline that the token may not see, as it does for none. */
export const gitlabProgress = (graph: GraphClient) =>
  progressInBatches(PER_QUERY, async (queries) => {
    const projects = await graph.query(`query { ${queries.map(selection).join("\n")} }`, {}, Projects);
    return queries.map((_, index) => {
      const found = projects[`p${index}`]?.mergeRequest;
      return found ? { opened: utc(found.createdAt), checks: checksOf(found.headPipeline?.status) } : {};
    });
  });
