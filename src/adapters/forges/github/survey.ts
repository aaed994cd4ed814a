import type { ReconcileError } from "../../../core/errors.js";
import { remember } from "../../../core/memo.js";
import type { Entry, Mode } from "../../../core/tree.js";
import { type Connection, missingRepo } from "../connection.js";
import type { PullRequest, Survey, SurveyRequest } from "../forge.js";
import type { Graph } from "../graphql.js";
import { chunks, exactEntry, idEntry, inBatches, type Question, sinceLastMerged } from "../survey.js";

interface Pull {
  number: number;
  isCrossRepository: boolean;
  url: string;
  title: string;
  body: string;
  baseRefName: string;
  isDraft: boolean;
  mergeable?: string;
  autoMergeRequest?: object | null;
}

interface TreeEntry {
  type: string;
  mode: number;
  oid: string;
  object?: { text: string | null } | null;
}

type Pulls = { nodes: Array<Pull | null> };
type Base = { target: Record<string, TreeEntry | null> } | null;

interface Repository {
  nameWithOwner: string;
  isArchived: boolean;
  isEmpty: boolean;
  visibility: string;
  defaultBranchRef: { name: string } | null;
  base?: Base;
  open: Pulls;
  closed: Pulls;
  merged: Pulls;
}

const REPOS_PER_QUERY = 50;
const PULL_FIELDS = "number isCrossRepository url title body baseRefName isDraft";

/** JSON's strings are GraphQL's too. */
const quote = (text: string) => JSON.stringify(text);

function selection({ branch, base, texts, ids }: SurveyRequest): string {
  const pulls = (state: string, fields: string) =>
    `${state.toLowerCase()}: pullRequests(headRefName: ${quote(branch)}, states: ${state}, first: 10,
      orderBy: {field: CREATED_AT, direction: DESC}) { nodes { ${fields} } }`;
  const files = [...ids, ...texts].map((path, index) => {
    const text = index < ids.length ? "" : "object { ... on Blob { text } }";
    return `f${index}: file(path: ${quote(path)}) { type mode oid ${text} }`;
  });
  const ref = base === undefined ? "defaultBranchRef" : `ref(qualifiedName: ${quote(`refs/heads/${base}`)})`;
  return `nameWithOwner isArchived isEmpty visibility defaultBranchRef { name }
    ${files.length > 0 ? `base: ${ref} { target { ... on Commit { ${files.join(" ")} } } }` : ""}
    ${pulls("OPEN", `${PULL_FIELDS} mergeable autoMergeRequest { enabledAt }`)}
    ${pulls("CLOSED", PULL_FIELDS)}
    ${pulls("MERGED", "number isCrossRepository")}`;
}

/** Repos that are asked the same share one fragment. */
function queryOf(questions: Question[]): string {
  const fragments = new Map<string, string>();
  const repos = questions.map((question, index) => {
    const [owner = "", ...name] = question.address.location.split("/");
    const fragment = remember(fragments, selection(question), () => `S${fragments.size}`);
    return `r${index}: repository(owner: ${quote(owner)}, name: ${quote(name.join("/"))}) { ...${fragment} }`;
  });
  const definitions = [...fragments].map(([fields, name]) => `fragment ${name} on Repository { ${fields} }`);
  return `query { ${repos.join("\n")} }\n${definitions.join("\n")}`;
}

function ours({ nodes }: Pulls): PullRequest[] {
  return nodes
    .filter((pull): pull is Pull => pull?.isCrossRepository === false)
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

function filesOf({ ids, texts }: SurveyRequest, base: Base | undefined): Survey["files"] {
  const files = new Map<string, Entry | undefined>();
  if (!base) return files;
  for (const [index, path] of [...ids, ...texts].entries()) {
    const file = base.target[`f${index}`];
    if (!file) files.set(path, undefined);
    if (file?.type !== "blob") continue;
    const mode = file.mode.toString(8) as Mode;
    const entry = texts.includes(path) ? exactEntry(file.oid, mode, file.object?.text) : idEntry(file.oid, mode);
    if (entry) files.set(path, entry);
  }
  return files;
}

function toSurvey(question: Question, repo: Repository): Survey {
  const open = ours(repo.open);
  const base = question.base ?? repo.defaultBranchRef?.name;
  const merged = ours(repo.merged).map(({ number }) => number);
  return {
    defaultBranch: repo.defaultBranchRef?.name,
    movedTo: question.address.follow(repo.nameWithOwner),
    archived: repo.isArchived,
    empty: repo.isEmpty,
    public: repo.visibility === "PUBLIC",
    // A branch may have one for each base.
    open: open.find((each) => each.base === base) ?? open[0],
    closed: sinceLastMerged(ours(repo.closed), merged),
    files: filesOf(question, repo.base),
  };
}

export function githubSurveyor(graph: Graph, connection: Connection): (question: Question) => Promise<Survey> {
  return inBatches<Question, Survey>({
    split: (questions) => chunks(questions, REPOS_PER_QUERY),
    async ask(questions, repeat) {
      const { data, errors } = await graph.partial<Record<string, Repository | null>>(
        queryOf(questions),
        {},
        { repeat },
      );
      // A missing repo or file is a null with this error beside it. Any other null must not pass for "not there".
      const faults = errors.filter(({ type }) => type !== "NOT_FOUND");
      return questions.map((question, index): Survey | ReconcileError => {
        const fault = faults.find(({ path }) => path?.[0] === `r${index}`);
        if (fault) return graph.failure(fault);
        const repo = data[`r${index}`];
        return repo ? toSurvey(question, repo) : missingRepo(connection, question.address.location);
      });
    },
  });
}
