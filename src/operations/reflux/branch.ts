import { basename } from "node:path";
import type { ForgeRepo } from "../../adapters/forges/forge.js";
import type { LayerClone } from "../../adapters/git/clone.js";
import { ReconcileError } from "../../core/errors.js";
import type { Origin } from "../../core/layer-directory.js";
import { mergeFile } from "../../core/merge/merge-file.js";
import { runWithLoads } from "../../core/need.js";
import type { BranchReport } from "../../core/reflux/report.js";
import { entryAt, entryOf, sameEntry, type Writes } from "../../core/tree.js";
import type { Context } from "../context.js";
import type { Session } from "./session.js";
import type { Transaction } from "./transaction.js";

export type GitOrigin = Extract<Origin, { kind: "git" }>;

/** A change to one git repo, worked out on the commit in use. */
export interface BranchRequest {
  origin: GitOrigin;
  /** By path in that repo. */
  writes: Writes;
  branch: string;
  title: string;
  describe(limit: number): string;
}

/** The name of the repo that a promotion comes from. */
export const sourceName = ({ governance, directory }: Session) =>
  governance?.satellite.anchor.location ?? basename(directory);

const shortName = (ref: string) => ref.replace(/^(refs\/)?(heads|tags)\//, "");

export function refuseBranch(branch: string, why: string): ReconcileError {
  const hint = "Give --branch another name. A promotion is reviewed on a branch of its own.";
  return new ReconcileError("refused", { message: `Cannot promote onto "${branch}": ${why}.`, hint });
}

/** Refuses the refs that repos follow, as far as that is known without the network. */
export function checkBranch(branch: string, { requested }: GitOrigin): void {
  if (shortName(branch) === shortName(requested)) throw refuseBranch(branch, "the layer is pinned to it or follows it");
}

/** Checks the branch and writes its commit in the clone. Nothing is visible until `publishBranch`. */
export async function prepareBranch(session: Session, clone: LayerClone, request: BranchRequest, context: Context) {
  const { origin, branch, title } = request;
  const { revision, requested } = origin;
  const defaultBranch = await clone.refresh(revision);
  const [{ local, remote, tag }, followed] = await Promise.all([
    clone.tipsOf(branch),
    clone.tipsOf(shortName(requested)),
  ]);
  if (branch === defaultBranch) throw refuseBranch(branch, "it is the default branch");
  if (tag) throw refuseBranch(branch, "it is a tag");
  const isBehind = local && remote && (await clone.isAncestor(local, remote));
  if (local && remote && !isBehind && !(await clone.isAncestor(remote, local))) {
    throw refuseBranch(branch, `it has other commits on the remote than in ${clone.directory}`);
  }
  const tip = isBehind ? remote : (local ?? remote);
  const parent = tip && !(await clone.isMerged(tip, revision)) ? tip : revision;

  const trailer = `Promoted-From: ${sourceName(session)}`;
  const writes = await stackOn(clone, parent, request, trailer);
  const message = `${title}\n\n${trailer}\n`;
  const commit = writes.size === 0 ? parent : await clone.writeCommit(parent, writes, message, context.now());
  const isBranch = requested === "HEAD" || (followed.remote !== undefined && !followed.tag);
  const base = (isBranch && requested !== "HEAD" ? shortName(requested) : defaultBranch) ?? "";
  return { ...request, clone, commit, local, remote, base, isBranch };
}

export type PreparedBranch = Awaited<ReturnType<typeof prepareBranch>>;

/** The writes that put the change on top of what the branch has already. */
async function stackOn(clone: LayerClone, tip: string, request: BranchRequest, trailer: string): Promise<Writes> {
  const { revision } = request.origin;
  const commits = await Promise.all([revision, tip].map((id) => clone.readCommit(id)));
  const writes: Writes = new Map();
  for (const [path, desired] of request.writes) {
    const [base, theirs] = await runWithLoads(() => commits.map(({ tree }) => entryAt(tree, path)));
    let entry = desired;
    if (!sameEntry(base, theirs) && !sameEntry(desired, theirs)) {
      // An edit that was reworked and promoted again replaces its own earlier version, but nobody else's work.
      const messages = await clone.messages(revision, tip, path);
      const isOurs = messages.length > 0 && messages.every((text) => text.split("\n").includes(trailer));
      const merged = await runWithLoads(() => {
        const sides = base && theirs && desired && { base: base.bytes, repo: desired.bytes, template: theirs.bytes };
        return sides && mergeFile({ path, ...sides, strict: true, prefer: isOurs ? "repo" : undefined });
      });
      if (merged?.kind === "clean") entry = entryOf(merged.bytes, desired?.mode);
      else if (!isOurs) throw refuseBranch(request.branch, `it has another change to ${path}`);
    }
    if (!sameEntry(entry, theirs)) writes.set(path, entry);
  }
  await runWithLoads(() => [...writes.values()].map((entry) => entry?.bytes));
  return writes;
}

/** Puts the commit on its branch: in the clone, or on the remote, with a pull request if one is asked for. */
export async function publishBranch(
  prepared: PreparedBranch,
  forge: ForgeRepo,
  { push, pr }: { push?: boolean; pr?: boolean },
  transaction: Transaction,
  context: Context,
): Promise<BranchReport> {
  const { clone, branch, commit, local, remote, base, title } = prepared;
  const report = { repo: prepared.origin.url, branch, commit };
  if (!push && !pr) {
    await clone.setBranch(branch, commit, local);
    transaction.onFailure(() => clone.setBranch(branch, local, commit));
    return { ...report, pushed: false, clone: clone.directory };
  }
  const api = pr ? forge.api : undefined;
  // This shows that the token works before anything leaves the machine.
  const open = api && (await forge.survey({ branch, base, texts: [], ids: [] })).open;
  await clone.push(branch, commit, remote);
  transaction.onFailure(() => clone.push(branch, remote, commit));
  // The clone keeps only what is not pushed, so a branch that is merged and deleted does not come back.
  await clone.setBranch(branch, undefined, local);
  transaction.onFailure(() => clone.setBranch(branch, local, undefined));
  if (pr && !api) {
    const message = `No forge is known at ${forge.remote.url}, so the pushed branch stands for the pull request.`;
    context.warn({ message, hint: 'To have one opened, list the host under "forges" in .stagefreight.yml.' });
  }
  // An open request's title and text may be a person's by now.
  const spec = api && { branch, base, title, body: prepared.describe(api.maxBodyBytes), draft: false };
  const pullRequest = open ?? (spec && (await api.ensurePullRequest(undefined, spec)));
  return { ...report, pushed: true, url: pullRequest?.url };
}
