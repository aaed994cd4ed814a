import * as v from "valibot";
import { once } from "../../../core/memo.js";
import { encodePath } from "../../../core/paths.js";
import { type Api, ignoreStatus } from "../../http/api.js";
import type { FileRequest, FoundFiles, Lister, RepoTraits } from "../list-repos.js";
import { Repository } from "./survey.js";

const Listed = v.object({
  ...Repository.entries,
  fork: v.boolean(),
  mirror: v.boolean(),
  topics: v.nullable(v.array(v.string()), []),
});
type Listed = v.InferOutput<typeof Listed>;

/** A directory, or any path of an empty repo, gives a list. */
const Contents = v.union([v.object({ type: v.string(), content: v.nullish(v.string()) }), v.array(v.unknown())]);

/** A repo is no more public than its owner. */
function traitsOf({ private: isPrivate, owner, topics }: Listed): RepoTraits {
  const shared = owner.visibility === "limited" ? "internal" : owner.visibility === "public" ? "public" : "private";
  return { visibility: isPrivate ? "private" : shared, topics };
}

export function giteaLister(api: Api): Lister {
  async function readFiles(location: string, request: FileRequest): Promise<FoundFiles> {
    const read = async (path: string) => {
      const found = await api
        .get(`/repos/${encodePath(`${location}/contents/${path}`)}`, Contents)
        .catch(ignoreStatus(404));
      return found && !Array.isArray(found) ? Buffer.from(found.content ?? "", "base64").toString() : undefined;
    };
    const [text, ...others] = await Promise.all([request.text, ...request.paths].map(read));
    return { text, paths: request.paths.filter((_, index) => others[index] !== undefined) };
  }

  return {
    // The search covers both orgs and users, and needs no extra token scope.
    async list(group, request) {
      const owner = await api
        .get(`/users/${encodeURIComponent(group)}`, v.object({ id: v.number() }))
        .catch(ignoreStatus(404));
      if (!owner) return undefined;
      const repos: Listed[] = [];
      for (let page = 1; ; page++) {
        const path = `/repos/search?uid=${owner.id}&exclusive=true&sort=id&order=asc&limit=50&page=${page}`;
        const { value, headers } = await api.getWithHeaders(path, v.object({ data: v.array(Listed) }));
        repos.push(...value.data);
        if (value.data.length === 0 || repos.length >= Number(headers["x-total-count"])) break;
      }
      return repos.map((repo) => ({
        ...traitsOf(repo),
        location: repo.full_name,
        isInactive: repo.archived || repo.fork || repo.mirror,
        files: once(() => readFiles(repo.full_name, request)),
      }));
    },
    async describe(location) {
      const repo = await api.get(`/repos/${encodePath(location)}`, Listed).catch(ignoreStatus(404));
      return repo && traitsOf(repo);
    },
  };
}
