import * as v from "valibot";
import { retrying } from "../../http/api.js";
import type { GraphClient } from "../graphql.js";
import { checksOf, type ProgressQuery, progressInBatches, utc } from "../progress.js";
import { repositoryField } from "./api.js";

const Commit = v.object({ commit: v.object({ statusCheckRollup: v.nullable(v.object({ state: v.string() })) }) });
const Pull = v.object({ createdAt: v.string(), commits: v.object({ nodes: v.nullable(v.array(v.nullable(Commit))) }) });
const Repository = v.nullish(v.object({ pullRequest: v.nullable(Pull) }));

/** The rollup sums up check runs and commit statuses: https://docs.github.com/en/graphql/reference/objects#statuscheckrollup */
const PULL_FIELDS = "createdAt commits(last: 1) { nodes { commit { statusCheckRollup { state } } } }";

const selection = ({ address, number }: ProgressQuery, index: number) =>
  repositoryField(address, index, `pullRequest(number: ${number}) { ${PULL_FIELDS} }`);

export const githubProgress = (graph: GraphClient) =>
  progressInBatches(50, async (queries) => {
    const { data, errors } = await retrying(() =>
      graph.queryPartial(`query { ${queries.map(selection).join("\n")} }`, {}),
    );
    return queries.map((_, index) => {
      const pull = graph.validate(Repository, data[`r${index}`])?.pullRequest;
      if (!pull) return {};
      // A token that may not read the checks gets a null, with an error beside it.
      const isRefused = errors.some(({ path }) => path?.[0] === `r${index}`);
      const state = pull.commits.nodes?.[0]?.commit.statusCheckRollup?.state;
      return { opened: utc(pull.createdAt), checks: isRefused ? undefined : checksOf(state) };
    });
  });
