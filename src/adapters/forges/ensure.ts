import { setTimeout as sleep } from "node:timers/promises";
import { type Problem, ReconcileError } from "../../core/errors.js";
import { hasStatus, retrying } from "../http.js";
import type { Connection } from "./connection.js";
import type { ForgeApi, PullRequest, PullRequestSpec } from "./forge.js";
import { find } from "./paged.js";

/** A comment or an issue. */
export interface Post {
  id: number;
  url: string;
  author: string | undefined;
  title?: string;
  body: string;
}

export type PostText = Pick<Post, "title" | "body">;

export interface Posts {
  list(): AsyncIterable<Post>;
  create(text: PostText): Promise<Post>;
  edit(post: Post, text: PostText): Promise<unknown>;
}

/** A forge's plain calls. `ensuring` makes them safe to repeat, in the same way for every forge. */
export interface Endpoints
  extends Pick<ForgeApi, "maxBodyBytes" | "closePullRequest" | "signer" | "readAbout" | "writeAbout"> {
  /** The user name that the token acts as. */
  whoAmI(): Promise<string>;
  findPullRequest(branch: string): Promise<PullRequest | undefined>;
  createPullRequest(spec: PullRequestSpec): Promise<PullRequest>;
  editPullRequest(open: PullRequest, spec: PullRequestSpec): Promise<PullRequest>;
  /** Each of these adds to what is there, and throws if it could not add all. */
  add: Record<Trimming, (pullRequest: PullRequest, names: readonly string[]) => Promise<unknown>>;
  /** False if the forge is not ready yet. */
  enableAutoMerge(pullRequest: PullRequest): Promise<boolean>;
  /** How long to wait for that, on a forge where it is sure to pass. */
  autoMergePatienceMs?: number;
  disableAutoMerge(pullRequest: PullRequest): Promise<unknown>;
  comments(pullRequest: number): Posts;
  issues: Posts;
}

const TRIMMINGS = { labels: "add the label", reviewers: "ask for a review from", assignees: "assign" };
type Trimming = keyof typeof TRIMMINGS;

const NO_CHECKS: Problem = {
  message: "A pull request that is opened with the job's own token starts no checks by itself.",
  hint: 'Pass the token of an App or a user as the "token" input.',
};
const AUTO_MERGE_WAIT_MS = { first: 250, longest: 4000, total: 7000 };
/** Every forge takes 255 characters, a draft's prefix included. */
const LONGEST_TITLE = 240;

/** Forges trim a text and change its line ends. */
const tidy = (text = "") => text.replaceAll("\r", "").trim();

function fitTitle(title: string): string {
  const letters = [...title.replace(/\s+/g, " ").trim()];
  return letters.length > LONGEST_TITLE ? `${letters.slice(0, LONGEST_TITLE - 1).join("")}…` : letters.join("");
}

export function ensuring(forge: Endpoints, { credential, warn }: Connection): ForgeApi {
  const warnOf = (what: string, error: unknown) => {
    if (!(error instanceof ReconcileError)) throw error;
    warn({ message: `Could not ${what}: ${error.problems[0]?.message}`, hint: error.problems[0]?.hint });
  };

  /** Forges refuse a whole list for one bad name, so after a refusal each name is tried alone. */
  async function add(kind: Trimming, pullRequest: PullRequest, names: readonly string[] = []): Promise<void> {
    if (names.length === 0) return;
    try {
      await forge.add[kind](pullRequest, names);
    } catch (error) {
      const isRefusal = error instanceof ReconcileError && ["forge", "not-found"].includes(error.code);
      if (isRefusal && names.length > 1) for (const name of names) await add(kind, pullRequest, [name]);
      else warnOf(`${TRIMMINGS[kind]} ${names.join(", ")} on ${pullRequest.url}`, error);
    }
  }

  async function update(open: PullRequest, spec: PullRequestSpec): Promise<PullRequest> {
    const hasText = tidy(open.body) === tidy(spec.body);
    if (hasText && open.title === spec.title && open.base === spec.base && open.draft === spec.draft) return open;
    const edited = await forge.editPullRequest(open, spec);
    if (!hasText) await add("labels", edited, spec.labels);
    return edited;
  }

  async function create(spec: PullRequestSpec): Promise<PullRequest> {
    const created = await retrying(async (isRetry) => {
      // The first try may have worked though its answer was lost.
      return (isRetry && (await forge.findPullRequest(spec.branch))) || forge.createPullRequest(spec);
    }).catch(async (error: unknown) => {
      // Another run may have opened it since the survey.
      const open = hasStatus(error, 409, 422) && (await forge.findPullRequest(spec.branch));
      if (!open) throw error;
      return update(open, spec);
    });
    if (credential.isBuiltIn) warn(NO_CHECKS);
    for (const kind of Object.keys(TRIMMINGS) as Trimming[]) await add(kind, created, spec[kind]);
    return created;
  }

  async function ensurePost(posts: Posts, marker: string, given: PostText): Promise<string> {
    const text = { ...given, body: given.body.includes(marker) ? given.body : `${given.body}\n\n${marker}` };
    const me = await forge.whoAmI();
    const findOurs = () => find(posts.list(), ({ author, body }) => author === me && body.includes(marker));
    const post =
      (await findOurs()) ?? (await retrying(async (isRetry) => (isRetry && (await findOurs())) || posts.create(text)));
    if (tidy(post.body) !== tidy(text.body) || post.title !== text.title) await posts.edit(post, text);
    return post.url;
  }

  async function enableAutoMerge(pullRequest: PullRequest): Promise<void> {
    const { first, longest, total } = AUTO_MERGE_WAIT_MS;
    for (let tries = 0, waited = 0; !(await forge.enableAutoMerge(pullRequest)); tries++) {
      if (waited >= (forge.autoMergePatienceMs ?? total)) {
        const hint = "Check that it has checks to wait for, or merge it by hand.";
        throw new ReconcileError("forge", { message: "The forge is not ready to merge it.", hint });
      }
      const wait = Math.min(first * 3 ** tries, longest);
      await sleep(wait);
      waited += wait;
    }
  }

  const { maxBodyBytes, closePullRequest, signer, readAbout } = forge;
  return {
    maxBodyBytes,
    closePullRequest,
    signer,
    readAbout,
    ensurePullRequest(open, given) {
      const spec = { ...given, title: fitTitle(given.title) };
      return open ? update(open, spec) : create(spec);
    },
    async setAutoMerge(pullRequest, on) {
      if (pullRequest.autoMerge === on) return;
      if (!on) await forge.disableAutoMerge(pullRequest);
      else await enableAutoMerge(pullRequest).catch((error) => warnOf(`set ${pullRequest.url} to auto-merge`, error));
    },
    ensureComment: (pullRequest, marker, body) => ensurePost(forge.comments(pullRequest), marker, { body }),
    ensureIssue: (marker, title, body) => ensurePost(forge.issues, marker, { title: fitTitle(title), body }),
    writeAbout: forge.writeAbout,
  };
}
