import { remember } from "../../../core/memo.js";
import { compareText } from "../../../core/order.js";
import type { Entry, Mode } from "../../../core/tree.js";
import { type Api, unless } from "../../http/api.js";
import { type Connection, missingRepo } from "../connection.js";
import type { PullRequest, Survey } from "../forge.js";
import type { Graph } from "../graphql.js";
import { exactEntry, idEntry, inBatches, type Question, sinceLastMerged } from "../survey.js";
import { plainTitle, rearm } from "./quick-actions.js";

interface MergeRequest {
  iid: string;
  sourceProjectId: number | null;
  targetProjectId: number;
  webUrl: string;
  title?: string;
  description?: string | null;
  targetBranch: string;
  draft: boolean;
  conflicts?: boolean;
  autoMergeEnabled?: boolean;
}

interface Blob {
  path: string;
  oid: string;
  mode: Mode;
  rawTextBlob?: string | null;
}

type Nodes<T> = { nodes: T[] } | null;

interface Project {
  fullPath: string;
  archived: boolean;
  visibility: string;
  repository: { empty: boolean; rootRef: string | null; texts?: Nodes<Blob>; ids?: Nodes<Blob> } | null;
  opened: Nodes<MergeRequest>;
  closed: Nodes<MergeRequest>;
  merged: Nodes<MergeRequest>;
}

const PROJECTS_PER_QUERY = 50;
/** Each path adds to a query's complexity, of which GitLab allows 250. */
const PATHS_PER_QUERY = 40;

const IDENTITY = "iid sourceProjectId targetProjectId";
const FIELDS = `${IDENTITY} webUrl title description targetBranch draft`;
const mergeRequests = (state: string, fields: string) =>
  `${state}: mergeRequests(sourceBranches: [$branch], state: ${state}, sort: CREATED_DESC, first: 10) { nodes { ${fields} } }`;

/** All that varies is in variables, which do not count towards the limit on a query's size. */
const QUERY = `query($projects: [String!], $branch: String!, $base: String, $texts: [String!]!, $ids: [String!]!) {
  projects(fullPaths: $projects, first: ${PROJECTS_PER_QUERY}) { nodes {
    fullPath archived visibility
    repository {
      empty rootRef
      texts: blobs(paths: $texts, ref: $base, first: ${PATHS_PER_QUERY}) { nodes { path oid mode rawTextBlob } }
      ids: blobs(paths: $ids, ref: $base, first: ${PATHS_PER_QUERY}) { nodes { path oid mode } }
    }
    ${mergeRequests("opened", `${FIELDS} conflicts autoMergeEnabled`)}
    ${mergeRequests("closed", FIELDS)}
    ${mergeRequests("merged", IDENTITY)}
  } }
}`;

/** The paths to ask of every project in a batch. */
function pathsOf(questions: Question[]) {
  const texts = [...new Set(questions.flatMap((each) => each.texts))];
  const ids = [...new Set(questions.flatMap((each) => each.ids))].filter((path) => !texts.includes(path));
  return { texts, ids };
}

/** One query has one branch and one base. Projects that want the same files go together. */
function split(questions: Question[]): Question[][] {
  const groups = new Map<string, Question[][]>();
  const sorted = questions.map((question) => ({ question, key: String([question.texts, question.ids]) }));
  for (const { question } of sorted.sort((a, b) => compareText(a.key, b.key))) {
    const batches = remember(groups, JSON.stringify([question.branch, question.base]), () => []);
    const last = batches.at(-1) ?? [];
    const { texts, ids } = pathsOf([...last, question]);
    const fits = last.length < PROJECTS_PER_QUERY && texts.length + ids.length <= PATHS_PER_QUERY;
    if (last.length > 0 && fits) last.push(question);
    else batches.push([question]);
  }
  return [...groups.values()].flat();
}

function ours(list: Nodes<MergeRequest>): PullRequest[] {
  return (list?.nodes ?? [])
    .filter(({ sourceProjectId, targetProjectId }) => sourceProjectId === targetProjectId)
    .map((each) => ({
      number: Number(each.iid),
      url: each.webUrl,
      title: plainTitle(each.title ?? ""),
      body: rearm(each.description ?? null),
      base: each.targetBranch,
      draft: each.draft,
      autoMerge: each.autoMergeEnabled ?? false,
      mergeable: !each.conflicts,
    }));
}

function filesOf(question: Question, asked: string[], { texts, ids }: NonNullable<Project["repository"]>) {
  const files = new Map<string, Entry | undefined>();
  if (!texts || !ids) return files;
  const blobs = [...texts.nodes, ...ids.nodes];
  // A base that does not exist looks like one that has none of the files.
  if (blobs.length === 0 && question.base !== undefined) return files;
  for (const path of [...question.ids, ...question.texts].filter((each) => asked.includes(each))) {
    const blob = blobs.find((each) => each.path === path);
    const isText = question.texts.includes(path);
    const entry = blob && (isText ? exactEntry(blob.oid, blob.mode, blob.rawTextBlob) : idEntry(blob.oid, blob.mode));
    if (entry || !blob) files.set(path, entry);
  }
  return files;
}

export function gitlabSurveyor(
  api: Api,
  graph: Graph,
  connection: Connection,
): (question: Question) => Promise<Survey> {
  const ask = inBatches<Question, Survey | undefined>({
    split,
    async ask(questions, repeat) {
      const paths = pathsOf(questions);
      const texts = paths.texts.slice(0, PATHS_PER_QUERY);
      const ids = paths.ids.slice(0, PATHS_PER_QUERY - texts.length);
      const { branch, base } = questions[0] as Question;
      const projects = questions.map(({ address }) => address.location);
      const variables = { projects, branch, base: base && `refs/heads/${base}`, texts, ids };
      const { data, errors } = await graph.partial<{ projects: Nodes<Project | null> }>(QUERY, variables, { repeat });
      if (!data.projects && errors[0]) throw graph.failure(errors[0]);
      const nodes = data.projects?.nodes ?? [];
      return questions.map((question) => {
        const { location } = question.address;
        const index = nodes.findIndex((each) => each?.fullPath.toLowerCase() === location.toLowerCase());
        const project = nodes[index];
        if (!project) return undefined;
        const fault = errors.find(({ path }) => path?.[2] === index);
        if (fault) return graph.failure(fault);
        if (!project.repository)
          return graph.failure({ type: "FORBIDDEN", message: `No access to the code of ${location}` });
        const merged = ours(project.merged).map(({ number }) => number);
        return {
          defaultBranch: project.repository.rootRef ?? undefined,
          archived: project.archived,
          empty: project.repository.empty,
          public: project.visibility === "public",
          open: ours(project.opened)[0],
          closed: sinceLastMerged(ours(project.closed), merged),
          files: filesOf(question, [...texts, ...ids], project.repository),
        };
      });
    },
  });

  return async (question) => {
    const found = await ask(question);
    if (found) return found;
    // GraphQL leaves out a project that has moved. REST follows it.
    const { address } = question;
    const path = `/projects/${encodeURIComponent(address.location)}`;
    const project = await api.request<{ path_with_namespace: string }>("GET", path).catch(unless(404));
    const movedTo = project && address.follow(project.path_with_namespace);
    const moved = movedTo && (await ask({ ...question }));
    if (!moved) throw missingRepo(connection, address.location);
    return { ...moved, movedTo };
  };
}
