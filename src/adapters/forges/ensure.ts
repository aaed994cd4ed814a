import type { Problem } from "../../core/errors.js";
import type { PullRequest } from "../../core/pull-request/proposal.js";
import { shorten, squeeze } from "../../core/text.js";
import { hasStatus, retrying } from "../http/api.js";
import type { Connection } from "./connection.js";
import type { ForgeApi, PullRequestSpec } from "./forge.js";
import { find } from "./paged.js";
import {
  type AttributeEndpoints,
  type AttributeStep,
  AttributeWriter,
  MAX_NOTE_BYTES,
  stepsLeftIn,
  stepsOf,
  withStepsLeft,
} from "./pr-attributes.js";

/** A comment or an issue. */
export interface Post {
  id: number;
  url: string;
  author: string | undefined;
  title?: string;
  body: string;
}

type PostText = Pick<Post, "title" | "body">;

export interface Posts {
  list(): AsyncIterable<Post>;
  create(text: PostText): Promise<Post>;
  edit(post: Post, text: PostText): Promise<unknown>;
}

/** A forge's raw API calls. `idempotentApi` makes them safe to repeat, in the same way for every forge. */
export interface Endpoints
  extends AttributeEndpoints,
    Pick<ForgeApi, "maxBodyBytes" | "closePullRequest" | "signer" | "readAbout" | "writeAbout"> {
  /** The user name that the token acts as. */
  whoAmI(): Promise<string>;
  findPullRequest(branch: string): Promise<PullRequest | undefined>;
  /** If a pull request can be created with labels: converts their names to what `createPullRequest` takes. */
  openingLabels?(names: readonly string[]): Promise<Array<string | number>>;
  createPullRequest(spec: PullRequestSpec, labels?: Array<string | number>): Promise<PullRequest>;
  editPullRequest(open: PullRequest, spec: PullRequestSpec): Promise<PullRequest>;
  disableAutoMerge(pullRequest: PullRequest): Promise<unknown>;
  comments(pullRequest: number): Posts;
  issues: Posts;
}

const NO_CHECKS: Problem = {
  message: "A pull request that is opened with the job's own token starts no checks by itself.",
  hint: 'Pass the token of an App or a user as the "token" input.',
};
/** Every forge takes 255 characters, a draft's prefix included. */
const MAX_TITLE = 240;

/** Forges trim a text and change its line ends. */
const normalise = (text = "") => text.replaceAll("\r", "").trim();

const fitTitle = (title: string) => shorten(squeeze(title), MAX_TITLE);

export function idempotentApi(forge: Endpoints, { credential, warn }: Connection): ForgeApi {
  const attributes = new AttributeWriter(forge, warn);

  async function update(open: PullRequest, spec: PullRequestSpec): Promise<PullRequest> {
    const hasText = normalise(withStepsLeft(open.body, [])) === normalise(spec.body);
    const left = new Set<AttributeStep>(stepsLeftIn(open.body));
    // Labels are added before the text changes, so the text lists that step only if it failed.
    if (!hasText && !left.has("labels") && !(await attributes.add("labels", open, spec.labels))) left.add("labels");
    // A push or an edit may have turned auto-merge off.
    if (spec.automerge) left.add("automerge");
    const body = withStepsLeft(spec.body, [...left]);
    const isShown =
      normalise(open.body) === normalise(body) &&
      open.title === spec.title &&
      open.base === spec.base &&
      open.draft === spec.draft;
    return attributes.finish(isShown ? open : await forge.editPullRequest(open, { ...spec, body }), spec);
  }

  async function create(spec: PullRequestSpec): Promise<PullRequest> {
    const steps = stepsOf(spec);
    // If this fails, the labels are added in a separate step, which reports the cause.
    const labels = steps.includes("labels")
      ? await forge.openingLabels?.(spec.labels ?? []).catch(() => undefined)
      : undefined;
    const body = withStepsLeft(spec.body, labels ? steps.filter((step) => step !== "labels") : steps);
    let created: PullRequest;
    try {
      created = await retrying(async (isRetry) => {
        // The first attempt may have succeeded even though its response was lost.
        return (
          (isRetry && (await forge.findPullRequest(spec.branch))) || forge.createPullRequest({ ...spec, body }, labels)
        );
      });
    } catch (error) {
      // Another run may have opened the pull request since the survey.
      const open = hasStatus(error, 409, 422) && (await forge.findPullRequest(spec.branch));
      if (!open) throw error;
      return update(open, spec);
    }
    if (credential.isBuiltIn) warn(NO_CHECKS);
    return attributes.finish(created, spec);
  }

  async function ensurePost(
    posts: Posts,
    marker: string,
    title: string | undefined,
    write: (present?: string) => string,
  ): Promise<string> {
    const textOver = (present?: string): PostText => {
      const body = write(present);
      return { title, body: body.includes(marker) ? body : `${body}\n\n${marker}` };
    };
    const me = await forge.whoAmI();
    const findOurs = () => find(posts.list(), ({ author, body }) => author === me && body.includes(marker));
    const post =
      (await findOurs()) ??
      (await retrying(async (isRetry) => (isRetry && (await findOurs())) || posts.create(textOver())));
    const text = textOver(post.body);
    if (normalise(post.body) !== normalise(text.body) || post.title !== text.title) await posts.edit(post, text);
    return post.url;
  }

  const { maxBodyBytes, closePullRequest, signer, readAbout, writeAbout } = forge;
  return {
    maxBodyBytes: maxBodyBytes - MAX_NOTE_BYTES,
    closePullRequest,
    signer,
    readAbout,
    writeAbout,
    ensurePullRequest(open, given) {
      const spec = { ...given, title: fitTitle(given.title) };
      return open ? update(open, spec) : create(spec);
    },
    finishPullRequest: (open, desired) => attributes.finish(open, desired, true),
    async stopAutoMerge(open) {
      if (open.autoMerge !== false) await forge.disableAutoMerge(open);
    },
    ensureComment: (pullRequest, marker, body) =>
      ensurePost(forge.comments(pullRequest), marker, undefined, () => body),
    ensureIssue: (marker, title, body) =>
      ensurePost(forge.issues, marker, fitTitle(title), typeof body === "string" ? () => body : body),
  };
}
