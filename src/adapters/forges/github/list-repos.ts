import * as v from "valibot";
import { VISIBILITIES } from "../../../core/fleet/catalog/discover.js";
import { retrying } from "../../http/api.js";
import { allNodes, type GraphClient, nodesOf, pageOf } from "../graphql.js";
import type { FileRequest, Lister, RepoTraits } from "../list-repos.js";

const TRAITS = "visibility repositoryTopics(first: 20) { nodes { topic { name } } }";

const Traits = v.object({
  visibility: v.pipe(v.string(), v.toLowerCase(), v.picklist(VISIBILITIES)),
  repositoryTopics: nodesOf(v.object({ topic: v.object({ name: v.string() }) })),
});

const Repository = v.looseObject({
  ...Traits.entries,
  nameWithOwner: v.string(),
  isArchived: v.boolean(),
  text: v.nullable(v.object({ text: v.nullish(v.string()) })),
});

const Owner = v.object({ repositoryOwner: v.nullable(v.object({ repositories: pageOf(Repository) })) });

/** Null for what is missing, and empty for a directory. */
const Blob = v.object({ oid: v.string() });

/** One query serves orgs and users, with any kind of token. Without `OWNER`, a user's list has other people's repos. */
function queryOf({ paths, text }: FileRequest): string {
  const blob = (path: string, field: string) =>
    `object(expression: ${JSON.stringify(`HEAD:${path}`)}) { ... on Blob { ${field} } }`;
  return `query($group: String!, $first: Int!, $after: String) { repositoryOwner(login: $group) {
    repositories(first: $first, after: $after, ownerAffiliations: [OWNER], isFork: false,
        orderBy: {field: CREATED_AT, direction: ASC}) {
      pageInfo { hasNextPage endCursor }
      nodes {
        nameWithOwner isArchived ${TRAITS}
        text: ${blob(text, "text")}
        ${paths.map((path, index) => `f${index}: ${blob(path, "oid")}`).join("\n")}
      }
    }
  } }`;
}

function traitsOf({ visibility, repositoryTopics }: v.InferOutput<typeof Traits>): RepoTraits {
  return { visibility, topics: repositoryTopics.nodes.map(({ topic }) => topic.name) };
}

export function githubLister(graph: GraphClient): Lister {
  return {
    async list(group, request) {
      const nodes = await allNodes(async (page) => {
        const data = await graph.queryOnce(queryOf(request), { group, ...page }, Owner);
        return data.repositoryOwner?.repositories;
      });
      return nodes?.map((repo) => ({
        ...traitsOf(repo),
        location: repo.nameWithOwner,
        isInactive: repo.isArchived,
        files: async () => ({
          paths: request.paths.filter((_, index) => v.is(Blob, repo[`f${index}`])),
          text: repo.text?.text ?? undefined,
        }),
      }));
    },
    async describe(location) {
      const [owner, name] = location.split("/");
      const query = `query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ${TRAITS} } }`;
      const { data, errors } = await retrying(() => graph.queryPartial(query, { owner, name }));
      const fault = errors.find(({ type }) => type !== "NOT_FOUND");
      if (fault) throw graph.failure(fault);
      return data.repository ? traitsOf(graph.validate(Traits, data.repository)) : undefined;
    },
  };
}
