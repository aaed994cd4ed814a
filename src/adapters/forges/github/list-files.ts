import * as v from "valibot";
import type { Mode } from "../../../core/tree.js";
import type { FileListings } from "../forge.js";
import type { GraphClient } from "../graphql.js";
import { type FilesQuery, listingInBatches } from "../list-files.js";
import { repositoryField } from "./api.js";

const TreeEntry = v.object({ name: v.string(), mode: v.number(), oid: v.string() });
const Directory = v.nullable(v.object({ entries: v.optional(v.array(TreeEntry)) }));

const DIRECTORY_MODE = 0o40000;

/** Per repo. With 50 repos, a query is then no larger than a survey's. */
const MAX_DIRECTORIES = 20;

function selection({ address, base, directories }: FilesQuery, index: number): string {
  const fields = directories.map((directory, at) => {
    const expression = JSON.stringify(`refs/heads/${base}:${directory}`);
    return `d${at}: object(expression: ${expression}) { __typename ... on Tree { entries { name mode oid } } }`;
  });
  return repositoryField(address, index, fields.join(" "));
}

export const githubFileLister = (graph: GraphClient) =>
  listingInBatches(
    () => MAX_DIRECTORIES,
    async (queries) => {
      const { data, errors } = await graph.queryPartial(`query { ${queries.map(selection).join("\n")} }`, {});
      return queries.map(({ directories }, index): FileListings => {
        const isFaulty = errors.some(({ path }) => path?.[0] === `r${index}`);
        const repo = graph.validate(v.nullish(v.record(v.string(), Directory)), data[`r${index}`]);
        if (!repo || isFaulty) return new Map();
        const rowsOf = (at: number) =>
          (repo[`d${at}`]?.entries ?? []).map(({ name, oid, mode }) => ({
            name,
            id: oid,
            mode: mode === DIRECTORY_MODE ? undefined : (mode.toString(8) as Mode),
          }));
        return new Map(directories.map((directory, at) => [directory, rowsOf(at)]));
      });
    },
  );
