import { repoDirectory } from "../../adapters/disk/paths.js";
import { cloneUrl } from "../../core/config/anchor.js";
import { ReconcileError } from "../../core/errors.js";
import { shortRevision } from "../../core/pins/lock.js";
import { sha256 } from "../../core/tree.js";
import { tipOf } from "../access/checkout-is-merged.js";
import { trustFor } from "../access/trust.js";
import type { Context } from "../context.js";

interface CommentOptions {
  /** The repo's directory. */
  path?: string;
  /** What the comment is about. Each subject has one comment. */
  subject: string;
  /** Markdown of at most `limit` bytes. */
  body(limit: number): string;
}

/** Posts or edits a comment on the pull request that the job runs for. A failure is only a warning. */
export async function commentOnPullRequest({ path, subject, body }: CommentOptions, context: Context): Promise<void> {
  const { pullRequest, provider, branch, commit, serverUrl = "", repository = "" } = context.job ?? {};
  if (pullRequest?.number === undefined) return;
  const giveUp = (cause: string, hint = "") =>
    context.warn({
      message: `The preview comment was not posted. ${cause}`,
      hint: `The job's summary has the preview. ${hint}`.trim(),
    });
  if (pullRequest.isFork) return giveUp("The change comes from a fork.");

  const marker = `<!-- stagefreight-preview: ${sha256(subject).slice(0, 16)} -->`;
  try {
    const { access, git } = trustFor(repoDirectory(context.cwd, path), context);
    const url = cloneUrl({ url: serverUrl }, repository);
    const { api } = await (await access()).repoAt(url);
    if (!api) return giveUp(`${serverUrl} is a plain git host.`);

    const head = pullRequest.headCommit ?? commit;
    // The forge's ref for the pull request can lag behind a push, so it is used only if the branch is gone.
    const requests = provider === "gitlab" ? "refs/merge-requests/" : "refs/pull/";
    const tip =
      head && ((await tipOf(git, url, branch)) ?? (await tipOf(git, url, `${pullRequest.number}/head`, requests)));
    if (tip && tip !== head) return giveUp(`The pull request has moved on to ${shortRevision(tip)}.`);

    const footer = head ? `\nThis preview is of commit ${shortRevision(head)}.\n` : "";
    const text = body(api.maxBodyBytes - `${footer}\n\n${marker}`.length) + footer;
    await api.ensureComment(pullRequest.number, marker, text);
  } catch (error) {
    if (!(error instanceof ReconcileError)) throw error;
    giveUp(error.problems.map(({ message }) => message).join(" "), error.problems[0]?.hint);
  }
}
