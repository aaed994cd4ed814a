import { isDeepStrictEqual } from "node:util";
import type { ForgeApi } from "../../adapters/forges/forge.js";
import { ReconcileError } from "../../core/errors.js";
import { once } from "../../core/memo.js";
import { runWithLoads } from "../../core/need.js";
import { decideAutoMerge } from "../../core/pull-request/auto-merge.js";
import { type Decision, preview } from "../../core/pull-request/lifecycle.js";
import { digest, type Mark, readMark, writeMark } from "../../core/pull-request/marks.js";
import type { Proposal, PullRequestBranch } from "../../core/pull-request/proposal.js";
import type { DeliveryResult } from "../../core/pull-request/result.js";
import { hasTickBoxes, readTicks } from "../../core/pull-request/ticks.js";
import { code } from "../../report/markdown.js";
import { closedText, WITHDRAWN_TEXT } from "../../report/pull-request.js";
import type { Context } from "../context.js";
import { makeCommit } from "./commit.js";
import type { FetchedRepo } from "./fetch.js";
import { deleteBranch, pushBranch } from "./push.js";

/** Carries out one decision. Safe to repeat after a failure at any step. */
export async function deliver(repo: FetchedRepo, decision: Decision, context: Context): Promise<DeliveryResult> {
  const { branch, plan } = decision;
  const result = preview(decision, repo.baseName);

  if (decision.kind === "propose") {
    const pullRequest = await openOrUpdate(repo, decision, context);
    const status = result.status !== "would-update" ? result.status : branch.isOpen ? "updated" : "opened";
    return { ...result, status, url: pullRequest?.url ?? null };
  }
  if (decision.kind === "commit") {
    const base = repo.baseName ?? (await repo.git.listBranches()).defaultBranch ?? "";
    const commit = await makeCommit(
      repo,
      { parent: repo.base, writes: plan.writes },
      await withFullTitle(decision),
      context,
    );
    await repo.git.push(`refs/heads/${base}`, commit, repo.base.id);
    await withdraw(repo, decision, context, `the change was committed to ${code(base)}`);
    return { status: "updated", branch: base, url: null, reason: `Committed to ${base}.` };
  }
  await withdraw(repo, decision, context);
  return result;
}

/** The full title may need the policy's history, so call this only when something will be written. */
async function withFullTitle({ proposal, plan }: Pick<Decision, "proposal" | "plan">): Promise<Proposal> {
  const title = await runWithLoads(() => proposal.title?.(plan) ?? proposal.delivery.title);
  return { ...proposal, delivery: { ...proposal.delivery, title } };
}

/** Pushes the new commit, if any. Then opens the pull request, or edits it if its content has changed. */
async function openOrUpdate(
  repo: FetchedRepo,
  { branch, proposal, plan, push: revision }: Extract<Decision, { kind: "propose" }>,
  context: Context,
) {
  const { api } = repo.forge;
  const { open } = branch;
  const { title, labels, reviewers, assignees } = proposal.delivery;
  const before = readMark(open?.body);
  const isSameChange = before?.change === proposal.id;
  const stillFails = Boolean(isSameChange && before.failed && plan.isUntried);
  const failed = stillFails || Boolean(plan.failures?.length);
  const draft = plan.conflicts.length > 0 || failed || proposal.delivery.draft === true;
  const spec = { branch: branch.name, base: repo.baseName ?? "", title, draft, labels, reviewers, assignees };
  const autoMerge = decideAutoMerge(proposal.delivery, plan, branch, spec.base);
  const questions = plan.files.flatMap(({ sides }) => (sides ? [[sides.id, sides.answer, sides.isFinal]] : []));
  const shown = digest(
    spec,
    autoMerge.isAllowed,
    plan.conflicts,
    ...questions,
    ...(plan.review ?? []),
    ...[proposal.delivery.body ?? []].flat(),
  );
  const tip = branch.commits?.tip.id;
  if (open && !revision && isSameChange && (before.shown === shown || stillFails)) {
    return api?.finishPullRequest(open, { ...spec, commit: tip, automerge: autoMerge.turnOn && !open.draft });
  }

  await checkUnchanged(repo, branch);
  // Before the push: if the run stopped right after it, the forge would auto-merge the new commit.
  if (open && autoMerge.turnOff) await api?.stopAutoMerge(open);
  const titled = once(() => withFullTitle({ proposal, plan }));
  const commit = revision ? await pushBranch(repo, branch, revision, await titled(), context) : tip;
  if (!api) return undefined;
  const mark = markOf(proposal, { shown, automerge: autoMerge.isOn, failed }, api);
  const body = (await runWithLoads(() => proposal.describe(plan, api.maxBodyBytes - mark.length))) + mark;
  const { delivery } = await titled();
  // A push takes long enough for a person to tick a box. We may have changed auto-merge ourselves by now.
  if (revision && hasTickBoxes(open?.body)) await checkUnchanged(repo, branch, { butAutoMerge: true });
  return api.ensurePullRequest(open, { ...spec, title: delivery.title, body, commit, automerge: autoMerge.turnOn });
}

function markOf({ id, now, policy, at, lists }: Proposal, state: Omit<Mark, "change">, api: ForgeApi): string {
  return `\n${writeMark({ change: id, ...state, now, policy, at, lists }, api.maxBodyBytes / 2)}\n`;
}

/** Closes our pull request and deletes its branch. With a person's commits, usually both stay. */
async function withdraw(repo: FetchedRepo, decision: Decision, context: Context, why = decision.proposal.whyClosed) {
  const { api } = repo.forge;
  const { branch, proposal } = decision;
  const { open, commits } = branch;
  if (!branch.exists) return;
  if (commits?.hasPeopleWork && decision.kind !== "retire") {
    if (open) await api?.stopAutoMerge(open);
    if (decision.kind !== "nothing") return;
    // The text is not outdated if the branch's files are merely waiting for a wave.
    const isOutdated = open !== undefined && Boolean(decision.push ?? (!why && readMark(open.body)?.shown));
    if (isOutdated || decision.push) await checkUnchanged(repo, branch);
    if (decision.push) await pushBranch(repo, branch, decision.push, proposal, context);
    if (isOutdated && api) {
      const body = WITHDRAWN_TEXT + markOf(proposal, { shown: "" }, api);
      const draft = proposal.delivery.draft === true;
      await api.ensurePullRequest(open, { ...open, branch: branch.name, body, draft });
    }
    return;
  }
  await checkUnchanged(repo, branch);
  // The new text has no mark, so the change is not taken for declined.
  if (open) await api?.closePullRequest(open, closedText(why, commits?.hasPeopleWork));
  if (!commits?.hasPeopleWork) await deleteBranch(repo, branch, context);
}

/**
 * Throws `lost-race` if the pull request has changed since the survey, which may be minutes old. Editing a pull request
 * that has been closed would record a decline of a change that nobody saw. An edit could also erase a new tick.
 */
async function checkUnchanged(
  { forge, baseName }: FetchedRepo,
  { name, open }: PullRequestBranch,
  { butAutoMerge = false } = {},
): Promise<void> {
  if (!open) return;
  const now = (await forge.survey({ branch: name, base: baseName, texts: [], ids: [] })).open;
  const hasSameTicks = isDeepStrictEqual(readTicks(now?.body), readTicks(open.body));
  if (now?.number === open.number && (butAutoMerge || now.autoMerge === open.autoMerge) && hasSameTicks) return;
  throw new ReconcileError("lost-race", { message: `${open.url} changed during this run.`, hint: "Run again." });
}
