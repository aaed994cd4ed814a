import type { ForgeRepo, Survey } from "../../adapters/forges/forge.js";
import { RemoteRepo, type Tips } from "../../adapters/git/repo.js";
import type { ObjectStore } from "../../adapters/git/store.js";
import { ReconcileError } from "../../core/errors.js";
import { runWithLoads } from "../../core/need.js";
import { type Branch, type Revision, readBranch } from "../../core/pull-request/branch.js";
import {
  type Change,
  type Decision,
  decide,
  holdsPeopleWork,
  type NewRevision,
  type Planned,
} from "../../core/pull-request/lifecycle.js";
import { contentDigest, digest, readMark, writeMark } from "../../core/pull-request/marks.js";
import type { Delivery } from "../../core/pull-request/settings.js";
import type { Context } from "../context.js";
import { makeCommit } from "./commit.js";

/** A change, and the words that go with it. */
export interface Proposal extends Change {
  delivery: Delivery;
  /** The pull request's text, in at most `limit` bytes. */
  describe(plan: Planned, limit: number): string;
  /** The `now` that it was rendered with, if any. */
  now?: string;
}

export interface Outcome {
  status: "in-sync" | "would-update" | "opened" | "pending" | "updated" | "conflict" | "declined";
  /** The branch that has the change, or would get it. */
  branch: string | null;
  url: string | null;
  /** Why, where the status does not say it all. */
  reason?: string;
}

const CLOSED_TEXT = "Closed because this repo no longer needs this change.";

/** One repo's base, our branch and our pull request, as they stood when fetched. */
export class Target {
  private constructor(
    private readonly forge: ForgeRepo,
    private readonly survey: Survey,
    private readonly repo: RemoteRepo,
    private readonly names: Pick<Delivery, "branch" | "base">,
    readonly base: Revision,
    readonly branch: Branch | undefined,
  ) {}

  /** `undefined` for a repo with no commit. */
  static async fetch(
    store: ObjectStore,
    forge: ForgeRepo,
    survey: Survey,
    names: Pick<Delivery, "branch" | "base">,
  ): Promise<Target | undefined> {
    if (survey.empty) return undefined;
    const repo = new RemoteRepo(store, forge);
    const base = names.base ?? survey.defaultBranch;
    const tips = await repo.fetchTips(base, names.branch);
    if (!tips && base === undefined) {
      const sole = await soleBranch(repo, forge, names.branch);
      return sole === undefined ? undefined : Target.fetch(store, forge, survey, { ...names, base: sole });
    }
    if (!tips) {
      const hint = 'Check "pull_request.base".';
      throw new ReconcileError("not-found", { message: `${forge.remote.url} has no branch "${base}".`, hint });
    }
    const isSameCommit = tips.branch?.id === tips.base.id;
    const defaultBranch =
      survey.defaultBranch ?? (isSameCommit ? (await repo.listBranches()).defaultBranch : undefined);
    if (names.branch === base || names.branch === defaultBranch) {
      const message = `"${names.branch}" is the repo's own branch, so it cannot be the one that we push.`;
      throw new ReconcileError("refused", { message, hint: 'Choose another "pull_request.branch".' });
    }
    return new Target(forge, survey, repo, { branch: names.branch, base }, tips.base, await inspect(repo, tips));
  }

  /** Whether a pull request of ours is open. On a plain remote, that is our branch until it is merged. */
  get isOpen(): boolean {
    return this.forge.api ? this.survey.open !== undefined : this.branch?.isMerged === false;
  }

  /** Whether there is anything of ours to withdraw, should no change be needed. */
  get hasLeftovers(): boolean {
    return (this.forge.api ? this.survey.open : this.branch) !== undefined;
  }

  decide(proposal: Proposal): Promise<Decision> {
    const declined = this.survey.closed.flatMap(({ body }) => readMark(body)?.change ?? []);
    // Reopening a pull request takes the refusal back.
    const reopened = this.survey.open && readMark(this.survey.open.body)?.change;
    const { base, branch } = this;
    const situation = {
      base,
      branch,
      direct: proposal.delivery.direct ?? false,
      declined: declined.filter((id) => id !== reopened),
      isUnmergeable: this.survey.open?.mergeable === false,
    };
    return runWithLoads(() => decide(proposal, situation));
  }

  /** What a decision amounts to while nothing has been written. */
  foresee(proposal: Proposal, decision: Decision): Outcome {
    const hasConflict = decision.plan.conflicts.length > 0;
    const url = this.survey.open?.url ?? null;
    if (decision.kind === "declined") {
      const closed = this.survey.closed.find(({ body }) => readMark(body)?.change === proposal.id);
      return { status: "declined", branch: null, url: closed?.url ?? null };
    }
    if (decision.kind === "nothing") {
      const status = hasConflict ? "conflict" : "in-sync";
      if (!this.isOpen || !holdsPeopleWork(this.branch)) return { status, branch: null, url: null };
      return { status, branch: this.names.branch, url, reason: "Our branch stays, since it has a person's commits." };
    }
    if (decision.kind === "commit") return { status: "would-update", branch: this.names.base ?? null, url: null };
    const isPending = decision.push === undefined && this.isOpen;
    return {
      status: hasConflict ? "conflict" : isPending ? "pending" : "would-update",
      branch: this.names.branch,
      url,
    };
  }

  /** Carries a decision out. Safe to repeat after a failure at any step. */
  async apply(proposal: Proposal, decision: Decision, context: Context): Promise<Outcome> {
    const foreseen = this.foresee(proposal, decision);
    const push = async (branch: string, revision: NewRevision, expected: string | undefined) => {
      const base = revision.parent === this.base && !revision.joins ? this.base.id : undefined;
      const trailers = { change: proposal.id, content: contentDigest(revision.writes), base };
      const where = { repo: this.repo, api: this.forge.api };
      const commit = await makeCommit(where, revision, trailers, proposal.delivery, context);
      await this.repo.push(`refs/heads/${branch}`, commit, expected);
    };

    if (decision.kind === "commit") {
      const branch = this.names.base ?? (await this.repo.listBranches()).defaultBranch ?? "";
      await push(branch, { parent: this.base, writes: decision.plan.writes }, this.base.id);
      await this.#withdraw();
      return { status: "updated", branch, url: null, reason: `Committed to ${branch}.` };
    }
    if (decision.kind !== "propose") {
      await this.#withdraw();
      return foreseen;
    }

    const pullRequest = await this.#offer(proposal, decision, (revision) =>
      push(this.names.branch, revision, this.branch?.tip.id),
    );
    const status = foreseen.status !== "would-update" ? foreseen.status : this.isOpen ? "updated" : "opened";
    return { status, branch: this.names.branch, url: pullRequest?.url ?? null };
  }

  /** Pushes what the branch lacks. Then opens the pull request, or edits it if there is something new to show. */
  async #offer(
    proposal: Proposal,
    { plan, push: revision }: Extract<Decision, { kind: "propose" }>,
    push: (revision: NewRevision) => Promise<void>,
  ) {
    const { api } = this.forge;
    const { open } = this.survey;
    const { title, labels, reviewers, assignees, ...delivery } = proposal.delivery;
    const needsPerson = plan.conflicts.length > 0 || plan.adoption;
    const draft = plan.conflicts.length > 0 || delivery.draft === true;
    const spec = { branch: this.names.branch, base: this.names.base ?? "", title, draft, labels, reviewers, assignees };
    const mayMerge = delivery.automerge === true && !needsPerson && !draft;
    const shown = digest(spec, mayMerge, plan.conflicts);
    const before = open && readMark(open.body);
    // A person's commits are theirs to merge, so over those auto-merge may stay on, but is never turned on.
    const mayEnable = mayMerge && !holdsPeopleWork(this.branch);
    if (open && !revision && before?.change === proposal.id && before.shown === shown) {
      return api?.finishPullRequest(open, { ...spec, automerge: mayEnable && !open.draft });
    }

    await this.#checkSurvey();
    // A branch that is not made anew takes its old base's commits along to a new base.
    const changesBase = open?.base !== spec.base;
    const automerge = mayEnable || (mayMerge && before?.automerge === true && !changesBase);
    // This goes first: a run may stop after the push, and the forge would merge that under the old terms.
    if (needsPerson || changesBase || (before?.automerge && !automerge)) await this.#stopAutoMerge();
    if (revision) await push(revision);
    if (!api) return undefined;
    const mark = `\n${writeMark({ change: proposal.id, shown, automerge, now: proposal.now })}\n`;
    const body = proposal.describe(plan, api.maxBodyBytes - mark.length) + mark;
    return api.ensurePullRequest(open, { ...spec, body, automerge: mayEnable });
  }

  /**
   * A fleet is surveyed long before its last write. Our text on a pull request that was closed since would mark a
   * change as declined that nobody saw. Like a push that lost a race, this asks for a new plan.
   */
  async #checkSurvey(): Promise<void> {
    const { open } = this.survey;
    if (!open) return;
    const now = (await this.forge.survey({ ...this.names, texts: [], ids: [] })).open;
    if (now?.number === open.number && now.autoMerge === open.autoMerge) return;
    throw new ReconcileError("unreachable", { message: `${open.url} changed during this run.`, hint: "Run again." });
  }

  async #stopAutoMerge(): Promise<void> {
    const { open } = this.survey;
    if (open) await this.forge.api?.stopAutoMerge(open);
  }

  /** Closes our pull request and deletes its branch, unless a person has worked on it. */
  async #withdraw(): Promise<void> {
    const { open } = this.survey;
    if (!this.hasLeftovers) return;
    if (this.branch?.hasPeopleWork) return this.#stopAutoMerge();
    await this.#checkSurvey();
    // The new text has no mark, so the change is not taken for declined.
    if (open) await this.forge.api?.closePullRequest(open, CLOSED_TEXT);
    if (this.branch) await this.repo.push(`refs/heads/${this.names.branch}`, undefined, this.branch.tip.id);
  }
}

/** For a remote whose `HEAD` names no branch, as when `git init --bare` chose another name than the first push did. */
async function soleBranch(repo: RemoteRepo, { remote }: ForgeRepo, ours: string): Promise<string | undefined> {
  const [sole, other] = [...(await repo.listBranches("*")).branches.keys()].filter((name) => name !== ours);
  if (other === undefined) return sole;
  const hint = 'Point its HEAD at a branch, or set "pull_request.base".';
  throw new ReconcileError("not-found", { message: `${remote.url} has no default branch.`, hint });
}

async function inspect(repo: RemoteRepo, { base, branch }: Tips): Promise<Branch | undefined> {
  if (!branch) return undefined;
  const history = repo.history(base, branch);
  return runWithLoads(() => readBranch(base, branch, history));
}
