import { createHash } from "node:crypto";
import { ReconcileError } from "../core/errors.js";
import { Access } from "./access.js";
import type { Context } from "./context.js";

export interface CommentOptions {
  /** The repo's directory. */
  path?: string;
  /** What the comment is about. Each subject has one comment. */
  subject: string;
  /** Markdown of at most `limit` bytes. */
  body(limit: number): string;
}

/** Posts or edits a comment on the pull request that the job runs for. Where it cannot, that is only a warning. */
export async function commentOnPullRequest({ subject, body }: CommentOptions, context: Context): Promise<void> {
  const { pullRequest, serverUrl, repository } = context.job ?? {};
  if (!pullRequest) return;
  const giveUp = (cause: string, hint = "") =>
    context.warn({
      message: `The preview comment was not posted. ${cause}`,
      hint: `The job's summary has the preview. ${hint}`.trim(),
    });
  if (pullRequest.isFork) return giveUp("The change comes from a fork.");

  const marker = `<!-- stagefreight-preview: ${createHash("sha256").update(subject).digest("hex").slice(0, 16)} -->`;
  try {
    const { api } = await new Access(context).repoAt(`${serverUrl}/${repository}.git`);
    if (!api) return giveUp(`${serverUrl} is a plain git host.`);
    await api.ensureComment(pullRequest.number, marker, `${marker}\n\n${body(api.maxBodyBytes - marker.length - 2)}`);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    giveUp(error.problems.map(({ message }) => message).join(" "), error.problems[0]?.hint);
  }
}
