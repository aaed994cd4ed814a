import { createHash } from "node:crypto";
import { repoDirectory } from "../../adapters/disk/repo-directory.js";
import { cloneUrl } from "../../core/config/anchor.js";
import { ReconcileError } from "../../core/errors.js";
import { trustFor } from "../access/trust.js";
import type { Context } from "../context.js";

export interface CommentOptions {
  /** The repo's directory. */
  path?: string;
  /** What the comment is about. Each subject has one comment. */
  subject: string;
  /** Markdown of at most `limit` bytes. */
  body(limit: number): string;
}

/** Posts or edits a comment on the pull request that the job runs for. Where it cannot, that is only a warning. */
export async function commentOnPullRequest({ path, subject, body }: CommentOptions, context: Context): Promise<void> {
  const { pullRequest, serverUrl = "", repository = "" } = context.job ?? {};
  if (pullRequest?.number === undefined) return;
  const giveUp = (cause: string, hint = "") =>
    context.warn({
      message: `The preview comment was not posted. ${cause}`,
      hint: `The job's summary has the preview. ${hint}`.trim(),
    });
  if (pullRequest.isFork) return giveUp("The change comes from a fork.");

  const marker = `<!-- stagefreight-preview: ${createHash("sha256").update(subject).digest("hex").slice(0, 16)} -->`;
  try {
    const access = await trustFor(repoDirectory(context.cwd, path), context).access();
    const { api } = await access.repoAt(cloneUrl({ url: serverUrl }, repository));
    if (!api) return giveUp(`${serverUrl} is a plain git host.`);
    await api.ensureComment(pullRequest.number, marker, body(api.maxBodyBytes - `\n\n${marker}`.length));
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    giveUp(error.problems.map(({ message }) => message).join(" "), error.problems[0]?.hint);
  }
}
