import * as v from "valibot";
import type { Mode } from "../../../core/tree.js";
import type { FileListings } from "../forge.js";
import type { Graph } from "../graphql.js";
import { type FilesQuestion, listingInBatches } from "../list-files.js";
import { idEntry } from "../survey.js";

const Blobs = v.object({ nodes: v.array(v.object({ name: v.string(), sha: v.string(), mode: v.string() })) });
const Page = v.object({ pageInfo: v.object({ hasNextPage: v.boolean() }), nodes: v.array(v.object({ blobs: Blobs })) });
const Project = v.object({ fullPath: v.string(), repository: v.nullable(v.record(v.string(), v.nullable(Page))) });
const Projects = v.object({ projects: v.object({ nodes: v.array(v.nullable(Project)) }) });

/** Each adds about 50 to a query's complexity, of which GitLab allows 250. */
const MOST_DIRECTORIES = 4;

/** A directory of more than one page, 100 entries, is left out. */
export const gitlabFileLister = (graph: Graph) =>
  listingInBatches(MOST_DIRECTORIES, async (questions) => {
    const { base, directories } = questions[0] as FilesQuestion;
    const fields = directories.map(
      (directory, at) =>
        `d${at}: paginatedTree(path: ${JSON.stringify(directory)}, ref: $base, refType: HEADS) {
          pageInfo { hasNextPage } nodes { blobs { nodes { name sha mode } } } }`,
    );
    const query = `query($projects: [String!], $base: String!) {
      projects(fullPaths: $projects, first: 50) { nodes { fullPath repository { ${fields.join(" ")} } } } }`;
    const { data } = await graph.partial(query, { projects: questions.map(({ address }) => address.location), base });
    const nodes = data.projects ? graph.checked(Projects, data).projects.nodes : [];
    return questions.map(({ address }): FileListings => {
      const project = nodes.find((each) => each?.fullPath.toLowerCase() === address.location.toLowerCase());
      return new Map(
        directories.flatMap((directory, at) => {
          const page = project?.repository?.[`d${at}`];
          if (!page || page.pageInfo.hasNextPage) return [];
          const blobs = page.nodes.flatMap(({ blobs }) => blobs.nodes);
          return [
            [directory, new Map(blobs.map(({ name, sha, mode }) => [name, idEntry(sha, mode as Mode)]))] as const,
          ];
        }),
      );
    });
  });
