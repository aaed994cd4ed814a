import * as v from "valibot";
import { VISIBILITIES } from "../../../core/fleet/catalog/discover.js";
import { allNodes, type GraphClient, nodesOf, pageOf } from "../graphql.js";
import type { Lister } from "../list-repos.js";

const Traits = v.object({ visibility: v.picklist(VISIBILITIES), topics: v.nullable(v.array(v.string()), []) });

const Project = v.object({
  ...Traits.entries,
  fullPath: v.string(),
  archived: v.boolean(),
  isForked: v.boolean(),
  /** Null where the project has no repository, or the token may not read it. */
  repository: v.nullable(
    v.object({
      text: nodesOf(v.object({ rawTextBlob: v.nullable(v.string()) })),
      paths: nodesOf(v.object({ path: v.string() })),
    }),
  ),
});

const Namespace = v.object({ namespace: v.nullable(v.object({ projects: pageOf(Project) })) });

/** A namespace is a group or a user. Unlike REST's list of a group, it has no projects that are only shared with it. */
const LIST = `query($group: ID!, $first: Int!, $after: String, $text: [String!]!, $paths: [String!]!, $count: Int!) {
  namespace(fullPath: $group) {
    projects(includeSubgroups: true, notAimedForDeletion: true, first: $first, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes {
        fullPath archived isForked visibility topics
        repository {
          text: blobs(paths: $text, first: 1) { nodes { rawTextBlob } }
          paths: blobs(paths: $paths, first: $count) { nodes { path } }
        }
      }
    }
  }
}`;

const DESCRIBE = "query($location: ID!) { project(fullPath: $location) { visibility topics } }";

export function gitlabLister(graph: GraphClient): Lister {
  return {
    async list(group, { paths, text }) {
      const variables = { group, paths, text: [text], count: paths.length || 1 };
      const nodes = await allNodes(
        async (page) => (await graph.queryOnce(LIST, { ...variables, ...page }, Namespace)).namespace?.projects,
      );
      return nodes?.map(({ fullPath, archived, isForked, repository, ...traits }) => ({
        ...traits,
        location: fullPath,
        isInactive: archived || isForked || !repository,
        files: async () => ({
          paths: repository?.paths.nodes.map(({ path }) => path) ?? [],
          text: repository?.text.nodes[0]?.rawTextBlob ?? undefined,
        }),
      }));
    },
    describe: async (location) =>
      (await graph.query(DESCRIBE, { location }, v.object({ project: v.nullable(Traits) }))).project ?? undefined,
  };
}
