import * as v from "valibot";
import { MODE, type Mode } from "../../../core/tree.js";
import type { TreeRow } from "../../git/objects.js";
import type { FileListings, FilesRequest } from "../forge.js";
import { type GraphClient, nodesOf } from "../graphql.js";
import { type FilesQuery, listingInBatches } from "../list-files.js";

const Row = v.object({ name: v.string(), sha: v.string(), mode: v.optional(v.string()) });
const Rows = v.optional(nodesOf(Row), { nodes: [] });
const Tree = v.object({ blobs: Rows, trees: Rows, submodules: Rows });
const Page = v.object({ pageInfo: v.object({ hasNextPage: v.boolean() }), nodes: v.array(Tree) });
const Project = v.object({ fullPath: v.string(), repository: v.nullable(v.record(v.string(), v.nullable(Page))) });
const Projects = v.object({ projects: nodesOf(v.nullable(Project)) });

/** Each directory adds about 50 to a query's complexity, or 100 with `isWhole`. GitLab allows 250. */
const maxDirectories = ({ isWhole }: FilesRequest) => (isWhole ? 2 : 4);

const rowsOf = ({ blobs, trees, submodules }: v.InferOutput<typeof Tree>): TreeRow[] => [
  ...blobs.nodes.map(({ name, sha, mode }) => ({ name, id: sha, mode: mode as Mode })),
  ...trees.nodes.map(({ name, sha }) => ({ name, id: sha })),
  ...submodules.nodes.map(({ name, sha }) => ({ name, id: sha, mode: MODE.submodule })),
];

/** A directory of more than one page, 100 entries, is left out. */
export const gitlabFileLister = (graph: GraphClient) =>
  listingInBatches(maxDirectories, async (queries) => {
    const { base, directories, isWhole } = queries[0] as FilesQuery;
    const others = isWhole ? "trees { nodes { name sha } } submodules { nodes { name sha } }" : "";
    const fields = directories.map(
      (directory, at) =>
        `d${at}: paginatedTree(path: ${JSON.stringify(directory)}, ref: $base, refType: HEADS) {
          pageInfo { hasNextPage } nodes { blobs { nodes { name sha mode } } ${others} } }`,
    );
    const query = `query($projects: [String!], $base: String!) {
      projects(fullPaths: $projects, first: 50) { nodes { fullPath repository { ${fields.join(" ")} } } } }`;
    const { data } = await graph.queryPartial(query, {
      projects: queries.map(({ address }) => address.location),
      base,
    });
    const nodes = data.projects ? graph.validate(Projects, data).projects.nodes : [];
    return queries.map(({ address }): FileListings => {
      const project = nodes.find((each) => each?.fullPath.toLowerCase() === address.location.toLowerCase());
      return new Map(
        directories.flatMap((directory, at) => {
          const page = project?.repository?.[`d${at}`];
          return !page || page.pageInfo.hasNextPage ? [] : [[directory, page.nodes.flatMap(rowsOf)] as const];
        }),
      );
    });
  });
