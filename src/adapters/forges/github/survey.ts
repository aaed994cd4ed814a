import * as v from "valibot";
import type { ReconcileError } from "../../../core/errors.js";
import { remember } from "../../../core/memo.js";
import type { PullRequest } from "../../../core/pull-request/proposal.js";
import type { Mode } from "../../../core/tree.js";
import { type Connection, missingRepo } from "../connection.js";
import type { Survey, SurveyRequest } from "../forge.js";
import type { GraphClient } from "../graphql.js";
import {
  fileCount,
  fillBatches,
  pullsByBranch,
  RECENT_MERGES,
  requestedBranches,
  type SurveyQuery,
  surveyedFiles,
  surveyInBatches,
  withoutFiles,
} from "../survey.js";
import { repositoryField } from "./api.js";

const Pull = v.object({
  number: v.number(),
  isCrossRepository: v.boolean(),
  url: v.string(),
  title: v.string(),
  body: v.string(),
  baseRefName: v.string(),
  isDraft: v.boolean(),
  headRefOid: v.optional(v.string()),
  mergeable: v.optional(v.string()),
  autoMergeRequest: v.nullish(v.object({})),
});

const TreeEntry = v.object({
  type: v.string(),
  mode: v.number(),
  oid: v.string(),
  object: v.nullish(v.object({ text: v.nullish(v.string()) })),
});

const Pulls = v.object({ nodes: v.array(Pull) });
const Tip = v.nullable(v.object({ target: v.nullable(v.object({ oid: v.string() })) }));

/** The other fields are aliases for each branch: `open0`, `closed0`, `merged0`, `tip0`, `open1` and so on. */
const Repository = v.looseObject({
  nameWithOwner: v.string(),
  isArchived: v.boolean(),
  isEmpty: v.boolean(),
  visibility: v.string(),
  defaultBranchRef: v.nullable(v.object({ name: v.string() })),
  base: v.nullish(v.object({ target: v.record(v.string(), v.nullable(TreeEntry)) })),
});
type Repository = v.InferOutput<typeof Repository>;

const REPOS_PER_QUERY = 50;
/** Repos times files. GitHub stops a query after ten seconds, and does not say how much fits in them. */
const FILES_PER_QUERY = 1000;
const PULL_FIELDS = "number isCrossRepository url title body baseRefName isDraft";

/** A JSON string is a valid GraphQL string. */
const quote = (text: string) => JSON.stringify(text);

function selection(request: SurveyRequest): string {
  const { base, texts, ids } = request;
  const pulls = requestedBranches(request).flatMap((branch, index) => {
    const list = (state: string, first: number, fields = "") =>
      `${state.toLowerCase()}${index}: pullRequests(headRefName: ${quote(branch)}, states: ${state}, first: ${first},
        orderBy: {field: CREATED_AT, direction: DESC}) { nodes { ${PULL_FIELDS} ${fields} } }`;
    return [
      list("OPEN", 10, "mergeable autoMergeRequest { enabledAt }"),
      list("CLOSED", 10),
      list("MERGED", RECENT_MERGES, "headRefOid"),
      `tip${index}: ref(qualifiedName: ${quote(`refs/heads/${branch}`)}) { target { oid } }`,
    ];
  });
  const files = [...ids, ...texts].map((path, index) => {
    const text = index < ids.length ? "" : "object { ... on Blob { text } }";
    return `f${index}: file(path: ${quote(path)}) { type mode oid ${text} }`;
  });
  const ref = base === undefined ? "defaultBranchRef" : `ref(qualifiedName: ${quote(`refs/heads/${base}`)})`;
  return `nameWithOwner isArchived isEmpty visibility defaultBranchRef { name }
    ${files.length > 0 ? `base: ${ref} { target { ... on Commit { ${files.join(" ")} } } }` : ""}
    ${pulls.join("\n")}`;
}

/** Repos with the same selection share one fragment. */
function queryOf(queries: SurveyQuery[]): string {
  const fragments = new Map<string, string>();
  const repos = queries.map((query, index) => {
    const fragment = remember(fragments, selection(query), () => `S${fragments.size}`);
    return repositoryField(query.address, index, `...${fragment}`);
  });
  const definitions = [...fragments].map(([fields, name]) => `fragment ${name} on Repository { ${fields} }`);
  return `query { ${repos.join("\n")} }\n${definitions.join("\n")}`;
}

function ours({ nodes }: v.InferOutput<typeof Pulls>): PullRequest[] {
  return nodes
    .filter((pull) => !pull.isCrossRepository)
    .map((pull) => ({
      number: pull.number,
      url: pull.url,
      title: pull.title,
      body: pull.body,
      base: pull.baseRefName,
      draft: pull.isDraft,
      autoMerge: Boolean(pull.autoMergeRequest),
      mergeable: pull.mergeable !== "CONFLICTING",
    }));
}

function toSurvey(query: SurveyQuery, repo: Repository, graph: GraphClient): Survey {
  const base = query.base ?? repo.defaultBranchRef?.name;
  const pulls = pullsByBranch(query, (_, index) => {
    const list = (state: string) => graph.validate(Pulls, repo[`${state}${index}`]);
    const [open, merged] = [ours(list("open")), list("merged")];
    const tip = graph.validate(Tip, repo[`tip${index}`]);
    return {
      // A branch can have one open pull request for each base.
      open: open.find((each) => each.base === base) ?? open[0],
      closed: ours(list("closed")),
      merged: ours(merged),
      isSpent: !tip || merged.nodes.some((each) => each.baseRefName === base && each.headRefOid === tip.target?.oid),
    };
  });
  return {
    defaultBranch: repo.defaultBranchRef?.name,
    movedTo: query.address.follow(repo.nameWithOwner),
    archived: repo.isArchived,
    empty: repo.isEmpty,
    public: repo.visibility === "PUBLIC",
    internal: repo.visibility === "INTERNAL",
    ...pulls,
    files: surveyedFiles(query, (_, index) => {
      const file = repo.base?.target[`f${index}`];
      if (file === null) return null;
      if (file?.type !== "blob") return undefined;
      return { id: file.oid, mode: file.mode.toString(8) as Mode, content: () => file.object?.text };
    }),
  };
}

export function githubSurveyor(graph: GraphClient, connection: Connection): (query: SurveyQuery) => Promise<Survey> {
  const fits = (batch: SurveyQuery[]) =>
    batch.length <= REPOS_PER_QUERY && batch.reduce((sum, each) => sum + fileCount(each), 0) <= FILES_PER_QUERY;
  const ask = surveyInBatches<Survey>({
    split: (queries) => fillBatches(queries, fits),
    async ask(queries) {
      const { data, errors } = await graph.queryPartial(queryOf(queries), {});
      // A missing repo or file is a null with a NOT_FOUND error. A null from any other error must not count as missing.
      const faults = errors.filter(({ type }) => type !== "NOT_FOUND");
      return queries.map((query, index): Survey | ReconcileError => {
        const fault = faults.find(({ path }) => path?.[0] === `r${index}`);
        if (fault) return graph.failure(fault);
        const repo = graph.validate(v.nullable(Repository), data[`r${index}`]);
        return repo ? toSurvey(query, repo, graph) : missingRepo(connection, query.address.location);
      });
    },
  });
  return (query) => ask(fits([query]) ? query : withoutFiles(query));
}
