import { cloneUrl } from "../../core/config/anchor.js";
import { Api } from "../http.js";
import type { ForgeRepo, PullRequest } from "./forge.js";

interface Pull {
  number: number;
  html_url: string;
  title: string;
  body: string;
  head: { ref: string; repo_id: number };
}

const DRAFT_PREFIX = "WIP: ";

function toPullRequest({ number, html_url, title, body }: Pull): PullRequest {
  const draft = title.startsWith(DRAFT_PREFIX);
  return { number, url: html_url, title: draft ? title.slice(DRAFT_PREFIX.length) : title, body, draft };
}

export function giteaRepo(url: string, location: string, token: () => Promise<string>): ForgeRepo {
  const api = new Api(`${url.replace(/\/+$/, "")}/api/v1/repos/${location}`, async () => ({
    authorization: `token ${await token()}`,
  }));
  return {
    remote: { url: cloneUrl({ url }, location), login: async () => ({ user: "x-access-token", token: await token() }) },

    async survey(branch) {
      const repo = await api.request<{ id: number; default_branch: string }>("GET", "");
      for (let page = 1; ; page++) {
        const pulls = await api.request<Pull[]>("GET", `/pulls?state=open&limit=50&page=${page}`);
        const ours = pulls.find(({ head }) => head.ref === branch && head.repo_id === repo.id);
        if (ours || pulls.length === 0)
          return { defaultBranch: repo.default_branch, pullRequest: ours && toPullRequest(ours) };
      }
    },

    async ensurePullRequest({ pullRequest: open, defaultBranch }, branch, { title, body, draft }) {
      if (open?.title === title && open.body === body && open.draft === draft) return open;
      const text = { title: draft ? DRAFT_PREFIX + title : title, body };
      return toPullRequest(
        open
          ? await api.request<Pull>("PATCH", `/pulls/${open.number}`, text)
          : await api.request<Pull>("POST", "/pulls", { ...text, head: branch, base: defaultBranch }),
      );
    },
  };
}
