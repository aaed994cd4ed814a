// GitLab publishes no schema as a package. This is the part that we use, after the types in its `app/graphql`.
import { buildSchema, execute, parse, validate, valueFromASTUntyped } from "graphql";
import { reply } from "./server.js";

const schema = buildSchema(`
  type Query { projects(fullPaths: [String!], first: Int): ProjectConnection, project(fullPath: ID!): Project }
  extend type Query { namespace(fullPath: ID!): Namespace }
  type Namespace {
    projects(includeSubgroups: Boolean = false, notAimedForDeletion: Boolean = false, first: Int, after: String): ProjectConnection!
  }
  type PageInfo { hasNextPage: Boolean!, endCursor: String }
  type ProjectConnection { nodes: [Project], pageInfo: PageInfo! }
  type Project {
    fullPath: ID!
    archived: Boolean
    visibility: String
    isForked: Boolean!
    topics: [String!]
    repository: Repository
    mergeRequest(iid: String!): MergeRequest
    mergeRequests(sourceBranches: [String!], state: MergeRequestState, sort: MergeRequestSort, first: Int): MergeRequestConnection
  }
  type Repository {
    empty: Boolean!
    rootRef: String
    blobs(paths: [String!]!, ref: String, refType: RefType, first: Int): RepositoryBlobConnection
    paginatedTree(path: String, ref: String, refType: RefType): TreeConnection
  }
  type TreeConnection { pageInfo: PageInfo, nodes: [Tree] }
  # https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/graphql/types/tree/tree_type.rb
  type Tree { blobs: BlobConnection!, trees: EntryConnection!, submodules: EntryConnection! }
  type EntryConnection { nodes: [Entry] }
  type Entry { name: String!, sha: String! }
  type BlobConnection { nodes: [Blob] }
  type Blob { name: String!, sha: String!, mode: String }
  enum RefType { HEADS TAGS }
  type RepositoryBlobConnection { nodes: [RepositoryBlob] }
  type RepositoryBlob { path: String!, oid: String!, mode: String, rawTextBlob: String }
  enum MergeRequestState { opened closed locked merged all }
  enum MergeRequestSort { CREATED_ASC CREATED_DESC }
  type MergeRequestConnection { nodes: [MergeRequest] }
  type MergeRequest {
    iid: String!
    sourceProjectId: Int
    targetProjectId: Int!
    webUrl: String
    title: String!
    description: String
    sourceBranch: String!
    targetBranch: String!
    draft: Boolean!
    conflicts: Boolean!
    shouldBeRebased: Boolean!
    autoMergeEnabled: Boolean!
    state: MergeRequestState!
    diffHeadSha: String
    createdAt: String!
    headPipeline: Pipeline
  }
  type Pipeline { id: ID!, status: PipelineStatusEnum! }
  # https://docs.gitlab.com/api/graphql/reference/#pipelinestatusenum
  enum PipelineStatusEnum {
    CANCELED CANCELING CREATED FAILED MANUAL PENDING PREPARING RUNNING SCHEDULED SKIPPED SUCCESS WAITING_FOR_CALLBACK
    WAITING_FOR_RESOURCE
  }
`);

const CALLS_GITALY = ["paginatedTree", "submodules", "empty", "rootRef", "blobs", "rawTextBlob", "shouldBeRebased"];
const CONNECTIONS = ["paginatedTree", "trees", "submodules", "projects", "blobs", "mergeRequests"];

/** As GitLab's `BaseField` and `BaseResolver` count it. */
function complexity(selectionSet, variables) {
  return (selectionSet?.selections ?? []).reduce((sum, field) => {
    const name = field.name.value;
    const args = Object.fromEntries(
      field.arguments.map((each) => [each.name.value, valueFromASTUntyped(each.value, variables)]),
    );
    const own =
      1 +
      CALLS_GITALY.includes(name) +
      Boolean(args.sort) +
      (args.paths?.length ?? 0) +
      ("includeSubgroups" in args ? 10 : 0);
    const scale = CONNECTIONS.includes(name) ? 1 + Math.min(args.first ?? 100, 100) * 0.01 : 1;
    return sum + Math.floor((own + complexity(field.selectionSet, variables)) * scale);
  }, 0);
}

export async function answerGraphQL({ world, maxRepos, mergeRequestJson, hasPipeline }, caller, { query, variables }) {
  if (query.length > 10_000) return reply(422, { errors: [{ message: "Query too large" }] });
  const document = parse(query);
  const errors = validate(schema, document);
  const cost = complexity(document.definitions[0].selectionSet, variables);
  if (cost > 250) errors.push({ message: `Query has complexity of ${cost}, which exceeds max complexity of 250` });
  if (errors.length > 0) return reply(200, { errors });

  const blobsOf =
    (repo) =>
    ({ paths, ref, first = 100 }) => {
      // https://gitlab.com/gitlab-org/gitlab/-/blob/master/lib/gitlab/git_ref_validator.rb
      if (/^refs\/(heads|remotes)\//.test(ref)) throw new Error("Ref is not valid");
      const commit = repo.git.tip(ref ?? undefined);
      const nodes = paths.flatMap((path) => {
        const found = commit && world.objects.lookup(commit, path);
        if (!found || found.mode === "40000") return [];
        const rawTextBlob = () =>
          world.objects.read(found.id).includes(0) ? null : world.objects.read(found.id).toString();
        return { path, oid: found.id, mode: found.mode, rawTextBlob };
      });
      return { nodes: nodes.slice(0, first) };
    };
  const treeOf =
    (repo) =>
    ({ path, ref }) => {
      const entries = (repo.git.tip(ref) && world.objects.list(repo.git.tip(ref), path)) || [];
      const tree = { blobs: { nodes: [] }, trees: { nodes: [] }, submodules: { nodes: [] } };
      for (const { name, mode, id } of entries.slice(0, 100))
        tree[{ 40000: "trees", 160000: "submodules" }[mode] ?? "blobs"].nodes.push({ name, mode, sha: id });
      return { pageInfo: { hasNextPage: entries.length > 100 }, nodes: [tree] };
    };
  const mergeRequestsOf =
    (repo) =>
    ({ sourceBranches, state, first = 100 }) => {
      const all = world.pulls(repo).filter(({ branch }) => sourceBranches.includes(branch));
      const nodes = all.map((pull) => mergeRequestJson(repo, pull)).filter((each) => each.state === state);
      return {
        nodes: nodes.slice(0, first).map((each) => ({
          ...each,
          sourceProjectId: each.source_project_id,
          targetProjectId: each.target_project_id,
          webUrl: each.web_url,
          sourceBranch: each.source_branch,
          targetBranch: each.target_branch,
          conflicts: each.has_conflicts,
          // `should_be_rebased?` in https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/models/merge_request.rb
          shouldBeRebased: () =>
            Boolean(repo.fastForwardOnly) &&
            world.objects.header(repo.git.tip(each.source_branch), "parent") !== repo.git.tip(each.target_branch),
          autoMergeEnabled: each.merge_when_pipeline_succeeds,
        })),
      };
    };
  function projects({ fullPaths, first = 100 }) {
    if (fullPaths.length > 50) throw new Error("You cannot provide more than 50 full_paths");
    if (fullPaths.length > maxRepos) throw new Error("Timeout on ProjectConnection.nodes");
    const current = fullPaths.flatMap((path) => {
      const repo = world.find(path, caller);
      // Archived ones are left out: https://gitlab.com/gitlab-org/gitlab/-/merge_requests/161355
      return repo?.location.toLowerCase() === path.toLowerCase() && !repo.archived ? repo : [];
    });
    // Newest first, whatever order they were asked for in.
    const nodes = [...new Set(current)].sort((a, b) => b.id - a.id).slice(0, first);
    return {
      nodes: nodes.map((repo) => ({
        fullPath: repo.location,
        archived: repo.archived,
        visibility: repo.public ? "public" : "private",
        repository: {
          empty: !repo.git.tip(),
          rootRef: repo.git.tip() && repo.git.defaultBranch,
          blobs: blobsOf(repo),
          paginatedTree: treeOf(repo),
        },
        mergeRequests: mergeRequestsOf(repo),
      })),
    };
  }
  function project({ fullPath }) {
    const repo = world.find(fullPath, caller);
    function mergeRequest({ iid }) {
      const pull = repo.pulls.find(({ number }) => number === Number(iid));
      const { state, sha } = mergeRequestJson(repo, pull);
      // Only a pipeline of the head counts, which may be one of merged results:
      // https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/graphql/types/merge_request_type.rb
      const status = { success: "SUCCESS", failure: "FAILED" }[pull.checks] ?? "RUNNING";
      const headPipeline = pull.checks || hasPipeline(repo, pull) ? { id: sha, status } : null;
      return { state, diffHeadSha: sha, createdAt: pull.opened.toISOString(), headPipeline };
    }
    return repo && { ...traitsOf(repo), mergeRequest };
  }
  // https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/graphql/types/project_type.rb
  const traitsOf = (repo) => ({
    fullPath: repo.location,
    archived: repo.archived,
    isForked: Boolean(repo.fork),
    topics: repo.topics,
    visibility: repo.public ? "public" : repo.internal ? "internal" : "private",
  });
  // https://gitlab.com/gitlab-org/gitlab/-/blob/master/app/graphql/resolvers/namespace_projects_resolver.rb
  function namespace({ fullPath }) {
    function projects({ includeSubgroups, first = 100, after }) {
      if (first > maxRepos) throw new Error("Timeout on ProjectConnection.nodes");
      const isWanted = ({ location }) => includeSubgroups || location.lastIndexOf("/") === fullPath.length;
      const { repos, pageInfo } = world.page(fullPath, caller, { first: Math.min(first, 100), after }, isWanted);
      return { pageInfo, nodes: repos.map((repo) => ({ ...traitsOf(repo), repository: { blobs: blobsOf(repo) } })) };
    }
    return world.page(fullPath, caller, { first: 1 }) && { projects };
  }
  return reply(
    200,
    await execute({ schema, document, rootValue: { projects, project, namespace }, variableValues: variables }),
  );
}
