import * as v from "valibot";
import { encodePath } from "../../../core/paths.js";
import type { PullRequest } from "../../../core/pull-request/proposal.js";
import { MODE } from "../../../core/tree.js";
import { type Api, hasStatus, ignoreStatus } from "../../http/api.js";
import { type Connection, missingRepo } from "../connection.js";
import type { Survey, SurveyRequest } from "../forge.js";
import { find } from "../paged.js";
import { pullsByBranch, requestedBranches, type SurveyQuery, surveyedFiles } from "../survey.js";

export const Repository = v.object({
  full_name: v.string(),
  default_branch: v.string(),
  default_merge_style: v.optional(v.string()),
  archived: v.boolean(),
  empty: v.boolean(),
  private: v.boolean(),
  owner: v.object({ visibility: v.optional(v.string()) }),
  description: v.optional(v.string()),
  website: v.optional(v.string()),
});

export const Pull = v.object({
  number: v.number(),
  html_url: v.string(),
  title: v.string(),
  body: v.string(),
  state: v.string(),
  merged: v.boolean(),
  /** `label` keeps the branch's name after the branch is deleted; `ref` does not. */
  head: v.object({ label: v.string(), ref: v.string(), repo_id: v.number() }),
  base: v.object({ label: v.string(), repo_id: v.number() }),
  assignees: v.nullish(v.array(v.object({ login: v.string() }))),
});
type Pull = v.InferOutput<typeof Pull>;

const Contents = v.array(v.nullable(v.object({ type: v.string(), sha: v.string(), content: v.nullish(v.string()) })));
const Event = v.object({ type: v.string() });

const DRAFT_PREFIX = /^(WIP:|\[WIP\])\s*/i;
/** Gitea cannot list pull requests by branch, so the search for a declined one has to end somewhere. */
const MAX_PULLS = 500;
const PAGE = 50;

export function toPullRequest(pull: Pull): PullRequest {
  const draft = DRAFT_PREFIX.test(pull.title);
  return {
    number: pull.number,
    url: pull.html_url,
    title: pull.title.replace(DRAFT_PREFIX, ""),
    body: pull.body,
    base: pull.base.label,
    draft,
    autoMerge: undefined,
    // Gitea's own `mergeable` is also false for a draft, and until a queued check has run, however long that takes.
    mergeable: true,
  };
}

const isFrom = (branch: string, { head, base }: Pull) => head.label === branch && head.repo_id === base.repo_id;

export function findOpen(api: Api, repo: string, branch: string): Promise<Pull | undefined> {
  return find(api.pages(`${repo}/pulls?state=open&limit=${PAGE}`, Pull), (each) => isFrom(branch, each));
}

/** Surveys repos one by one: Gitea has no call for many. */
export function giteaSurveyor(api: Api, connection: Connection) {
  let readsFiles = true;

  /**
   * The pull requests of our branches, newest first, back to at least each branch's last merged one.
   *
   * This pages through all pull requests of the repo. Say a repo has 2,000: if ours was merged as #1,990, one page is
   * read. If our branch never had one, one page is read and one lookup confirms that. If ours was only ever declined,
   * the search stops after 500, and the open pull requests are searched instead.
   */
  async function readPulls(repo: string, branches: string[], base: string): Promise<Pull[]> {
    // This endpoint cannot take a base with a slash.
    const everHadOne = async (branch: string) =>
      base.includes("/") ||
      api.get(`${repo}/pulls/${encodePath(`${base}/${branch}`)}`, v.object({})).catch(ignoreStatus(404));
    const ours: Pull[] = [];
    const sought = new Set(branches);
    // These may still have an older open pull request. For the first branch, it may target another base.
    const givenUp: string[] = [];
    let seen = 0;
    for await (const pull of api.pages(`${repo}/pulls?state=all&limit=${PAGE}`, Pull)) {
      if (branches.some((branch) => isFrom(branch, pull))) {
        ours.push(pull);
        if (pull.merged) sought.delete(pull.head.label);
      }
      // The rest of a page costs no request.
      if (++seen % PAGE > 0) continue;
      for (const branch of sought) {
        if (seen < MAX_PULLS && (seen > PAGE || (await everHadOne(branch)))) continue;
        sought.delete(branch);
        if (seen === MAX_PULLS || branch === branches[0]) givenUp.push(branch);
      }
      if (sought.size === 0) break;
    }
    for (const branch of givenUp) {
      const isFound = ours.some((pull) => isFrom(branch, pull) && pull.state === "open");
      const open = isFound ? undefined : await findOpen(api, repo, branch);
      if (open) ours.push(open);
    }
    return ours;
  }

  /**
   * Gitea processes a branch deletion from a queue, and then closes the open pull request from that branch name, even
   * if the branch has been pushed again since. That does not count as a decline.
   */
  async function wasClosedInError(repo: string, { number, state, merged, head }: Pull): Promise<boolean> {
    if (state !== "closed" || merged || head.ref !== head.label) return false;
    let last: string | undefined;
    for await (const { type } of api.pages(`${repo}/issues/${number}/timeline`, Event)) {
      if (type === "close" || type === "delete_branch") last = type;
    }
    return last === "delete_branch";
  }

  async function readFiles(repo: string, request: SurveyRequest): Promise<Survey["files"]> {
    const { base, texts, ids } = request;
    const paths = [...new Set([...texts, ...ids])];
    if (!readsFiles || paths.length === 0) return new Map();
    const url = `${repo}/file-contents${base ? `?ref=${encodeURIComponent(base)}` : ""}`;
    const found = await api
      .get(`${url}${base ? "&" : "?"}body=${encodeURIComponent(JSON.stringify({ files: paths }))}`, Contents)
      .catch((error: unknown) => {
        // Forgejo and older Giteas lack this call, and answer without naming a missing ref.
        if (hasStatus(error, 404) && !base) readsFiles = false;
        return ignoreStatus(404, 414, 431)(error);
      });
    return surveyedFiles(request, (path) => {
      // The list ends early if the response grows too large.
      const file = found?.[paths.indexOf(path)];
      if (file === null) return null;
      if (file?.type !== "file") return undefined;
      return { id: file.sha, mode: MODE.file, content: () => Buffer.from(file.content ?? "", "base64") };
    });
  }

  return async ({ address, ...request }: SurveyQuery): Promise<Survey> => {
    const found = await api.get(`/repos/${address.path}`, Repository).catch(ignoreStatus(404));
    if (!found) throw missingRepo(connection, address.location);
    const movedTo = address.follow(found.full_name);
    const repo = `/repos/${address.path}`;
    const { base = found.default_branch } = request;
    const branches = requestedBranches(request);
    const facts = {
      defaultBranch: found.default_branch,
      movedTo,
      archived: found.archived,
      // `empty` stays true for a moment after the first push.
      empty: found.empty && !(await api.get(`${repo}/git/refs/heads`, v.array(v.unknown())).catch(ignoreStatus(404))),
      public: !found.private && found.owner.visibility === "public",
      internal: !found.private && found.owner.visibility === "limited",
    };
    if (found.empty) return { ...facts, closed: [], files: new Map() };

    // A repo with pull requests turned off answers 404 for their list.
    const [pulls = [], files] = await Promise.all([
      readPulls(repo, branches, base).catch(ignoreStatus(404)),
      readFiles(repo, request),
    ]);
    const lists = branches.map((branch) => pulls.filter((pull) => isFrom(branch, pull)));
    for (const list of lists) {
      if (list[0] && (await wasClosedInError(repo, list[0]).catch(ignoreStatus(403, 404)))) list.shift();
    }
    const byState = (_: string, index: number) => {
      const where = (fits: (pull: Pull) => boolean) => (lists[index] ?? []).filter(fits).map(toPullRequest);
      return {
        open: where(({ state }) => state === "open")[0],
        closed: where(({ state, merged }) => state === "closed" && !merged),
        merged: where(({ merged }) => merged),
      };
    };
    return { ...facts, ...pullsByBranch(request, byState), files };
  };
}
