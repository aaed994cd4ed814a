import * as v from "valibot";
import { compareText, groupBy } from "../../../core/collections.js";
import type { PullRequest } from "../../../core/pull-request/proposal.js";
import type { Mode } from "../../../core/tree.js";
import { type Api, ignoreStatus, unexpectedResponse } from "../../http/api.js";
import { type Connection, missingRepo } from "../connection.js";
import type { Survey } from "../forge.js";
import { type GraphClient, nodesOf } from "../graphql.js";
import {
  fileCount,
  fillBatches,
  pullsByBranch,
  requestedBranches,
  type SurveyQuery,
  surveyedFiles,
  surveyInBatches,
} from "../survey.js";
import { plainTitle, unescapeQuickActions } from "./quick-actions.js";

const MergeRequest = v.object({
  iid: v.string(),
  sourceProjectId: v.nullable(v.number()),
  targetProjectId: v.number(),
  sourceBranch: v.string(),
  webUrl: v.string(),
  title: v.string(),
  description: v.nullable(v.string()),
  targetBranch: v.string(),
  draft: v.boolean(),
  conflicts: v.optional(v.boolean()),
  shouldBeRebased: v.optional(v.boolean()),
  autoMergeEnabled: v.optional(v.boolean()),
});

const Blobs = v.nullable(
  nodesOf(v.object({ path: v.string(), oid: v.string(), mode: v.string(), rawTextBlob: v.nullish(v.string()) })),
);

const Project = v.object({
  archived: v.boolean(),
  visibility: v.string(),
  repository: v.nullable(v.object({ empty: v.boolean(), rootRef: v.nullable(v.string()), texts: Blobs, ids: Blobs })),
  opened: nodesOf(MergeRequest),
  closed: nodesOf(MergeRequest),
  merged: nodesOf(MergeRequest),
});
type Project = v.InferOutput<typeof Project>;

const Projects = v.object({ projects: nodesOf(v.nullable(v.looseObject({ fullPath: v.string() }))) });

const RestProject = v.object({
  path_with_namespace: v.string(),
  archived: v.optional(v.boolean()),
  visibility: v.optional(v.string()),
  default_branch: v.nullish(v.string()),
  empty_repo: v.optional(v.boolean(), false),
});

const PROJECTS_PER_QUERY = 50;
/** Each path adds to a query's complexity, of which GitLab allows 250. */
const PATHS_PER_QUERY = 40;

const FIELDS = "iid sourceProjectId targetProjectId sourceBranch webUrl title description targetBranch draft";
const mergeRequests = (state: string, fields: string) =>
  `${state}: mergeRequests(sourceBranches: $branches, state: ${state}, sort: CREATED_DESC, first: 20) { nodes { ${fields} } }`;

/** All that varies is in variables, which do not count towards the limit on a query's size. */
const QUERY = `query($projects: [String!], $branches: [String!], $base: String, $texts: [String!]!, $ids: [String!]!) {
  projects(fullPaths: $projects, first: ${PROJECTS_PER_QUERY}) { nodes {
    fullPath archived visibility
    repository {
      empty rootRef
      texts: blobs(paths: $texts, ref: $base, refType: HEADS, first: ${PATHS_PER_QUERY}) { nodes { path oid mode rawTextBlob } }
      ids: blobs(paths: $ids, ref: $base, refType: HEADS, first: ${PATHS_PER_QUERY}) { nodes { path oid mode } }
    }
    ${mergeRequests("opened", `${FIELDS} conflicts shouldBeRebased autoMergeEnabled`)}
    ${mergeRequests("closed", FIELDS)}
    ${mergeRequests("merged", FIELDS)}
  } }
}`;

/** One query reads the same paths from every project, so this is their union. */
function pathsOf(queries: SurveyQuery[]) {
  const texts = [...new Set(queries.flatMap((each) => each.texts))];
  const ids = [...new Set(queries.flatMap((each) => each.ids))].filter((path) => !texts.includes(path));
  return { texts, ids };
}

/** One query has one list of branches and one base. Projects that want the same files go together. */
function split(queries: SurveyQuery[]): SurveyQuery[][] {
  const pathsKey = ({ texts, ids }: SurveyQuery) => String([texts, ids]);
  const sorted = queries.toSorted((a, b) => compareText(pathsKey(a), pathsKey(b)));
  const groups = groupBy(sorted, (query) => JSON.stringify([requestedBranches(query), query.base]));
  const fits = (batch: SurveyQuery[]) =>
    batch.length <= PROJECTS_PER_QUERY && fileCount(pathsOf(batch)) <= PATHS_PER_QUERY;
  return [...groups.values()].flatMap((group) => fillBatches(group, fits));
}

const visibilityFlags = (visibility = "") => ({ public: visibility === "public", internal: visibility === "internal" });

function ours({ nodes }: Project["opened"], branch: string): PullRequest[] {
  const found = nodes.filter((each) => each.sourceBranch === branch && each.sourceProjectId === each.targetProjectId);
  return found.map((each) => ({
    number: Number(each.iid),
    url: each.webUrl,
    title: plainTitle(each.title),
    body: unescapeQuickActions(each.description),
    base: each.targetBranch,
    draft: each.draft,
    autoMerge: each.autoMergeEnabled ?? false,
    // With fast-forward or semi-linear merges, one that is behind its base cannot be merged either.
    mergeable: !each.conflicts && !each.shouldBeRebased,
  }));
}

function filesOf(query: SurveyQuery, asked: string[], { texts, ids }: NonNullable<Project["repository"]>) {
  const blobs = [...(texts?.nodes ?? []), ...(ids?.nodes ?? [])];
  // A base that does not exist looks like one that has none of the files.
  const isKnown = texts && ids && (blobs.length > 0 || query.base === undefined);
  return surveyedFiles(query, (path) => {
    if (!isKnown || !asked.includes(path)) return undefined;
    const blob = blobs.find((each) => each.path === path);
    return blob ? { id: blob.oid, mode: blob.mode as Mode, content: () => blob.rawTextBlob } : null;
  });
}

export function gitlabSurveyor(
  api: Api,
  graph: GraphClient,
  connection: Connection,
): (query: SurveyQuery) => Promise<Survey> {
  const ask = surveyInBatches<Survey | undefined>({
    split,
    async ask(queries) {
      const paths = pathsOf(queries);
      const texts = paths.texts.slice(0, PATHS_PER_QUERY);
      const ids = paths.ids.slice(0, PATHS_PER_QUERY - texts.length);
      const first = queries[0] as SurveyQuery;
      const projects = queries.map(({ address }) => address.location);
      const variables = { projects, branches: requestedBranches(first), base: first.base, texts, ids };
      const { data, errors } = await graph.queryPartial(QUERY, variables);
      if (!data.projects && errors[0]) throw graph.failure(errors[0]);
      const { nodes } = graph.validate(Projects, data).projects;
      return queries.map((query) => {
        const { location } = query.address;
        const index = nodes.findIndex((each) => each?.fullPath.toLowerCase() === location.toLowerCase());
        if (index < 0) return undefined;
        const fault = errors.find(({ path }) => path?.[2] === index);
        if (fault) return graph.failure(fault);
        const project = graph.validate(Project, nodes[index]);
        if (!project.repository) {
          return graph.failure({ type: "FORBIDDEN", message: `No access to the code of ${location}` });
        }
        return {
          defaultBranch: project.repository.rootRef ?? undefined,
          archived: project.archived,
          empty: project.repository.empty,
          ...visibilityFlags(project.visibility),
          ...pullsByBranch(query, (branch) => ({
            open: ours(project.opened, branch)[0],
            closed: ours(project.closed, branch),
            merged: ours(project.merged, branch),
          })),
          files: filesOf(query, [...texts, ...ids], project.repository),
        };
      });
    },
  });

  return async (query) => {
    const found = await ask(query);
    if (found) return found;
    // GraphQL leaves out a project that has moved or is archived. REST has both.
    const { address } = query;
    const project = await api
      .get(`/projects/${encodeURIComponent(address.location)}`, RestProject)
      .catch(ignoreStatus(404));
    if (!project) throw missingRepo(connection, address.location);
    const movedTo = address.follow(project.path_with_namespace);
    if (project.archived) {
      const facts = { defaultBranch: project.default_branch ?? undefined, ...visibilityFlags(project.visibility) };
      return { ...facts, movedTo, archived: true, empty: project.empty_repo, closed: [], files: new Map() };
    }
    const again = await ask(query);
    if (!again)
      throw unexpectedResponse(connection.url, `has ${address.location}, but leaves it out of its GraphQL API`);
    return { ...again, movedTo };
  };
}
