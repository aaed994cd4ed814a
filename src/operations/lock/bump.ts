import { listRefs } from "../../adapters/git/fetch.js";
import { Worktree } from "../../adapters/git/worktree.js";
import { ReconcileError } from "../../core/errors.js";
import { type Bump, offerLine, planBump } from "../../core/pins/bump.js";
import { digest, readTrailers } from "../../core/pull-request/marks.js";
import type { Proposal } from "../../core/pull-request/proposal.js";
import type { DeliveryResult } from "../../core/pull-request/result.js";
import { bumpBody } from "../../report/pins.js";
import type { Access } from "../access/access.js";
import type { Context } from "../context.js";
import { propose } from "../pull-request/propose.js";

const BRANCH = "stagefreight-lock";
const TITLE = "Update pinned layers";

interface BumpRequest extends Omit<Bump, "prefix"> {
  directory: string;
  access(): Promise<Access>;
  dryRun: boolean;
}

/** Opens, updates or closes the one pull request that moves a lock's pins, in the repo that holds the lock. */
export async function proposeBump(request: BumpRequest, context: Context): Promise<DeliveryResult> {
  const { directory, access, desired, changes } = request;
  const worktree = await Worktree.open(directory, context.env);
  const url = await worktree?.originUrl();
  if (!worktree || !url) {
    const message = 'A pull request needs a git clone that has a commit and an "origin" remote.';
    throw new ReconcileError("usage", { message, hint: "Run it in one, or leave out --pr." });
  }
  const { prefix } = worktree;
  const forge = await (await access()).repoAt(url);

  // Pins worked out from another commit's refs must not reach the default branch, nor close the open request.
  const isTip = (await listRefs(forge.remote, context.env, "HEAD")).get("HEAD") === worktree.head;
  // A layer may stand anywhere in the repo, as `../lint` does.
  const read = [":/", ":(exclude).stagefreight/preset-cache"];
  const isClean = (await worktree.ask("status", "--porcelain", "--untracked-files=no", "--", ...read)) === "";
  const mayWrite = isTip && isClean;
  if (!request.dryRun && !mayWrite) {
    const fault = isTip ? "has uncommitted changes" : "is not at the tip of the default branch";
    context.warn({
      message: `This clone ${fault}. This run only previews.`,
      hint: "Run it on a clean, current checkout of that branch to open the pull request.",
    });
  }

  const id = digest(changes.map(({ ref, to }) => [ref, to, desired.refs[ref]?.integrity]));
  const where = prefix.slice(0, -1);
  const proposal: Proposal = {
    id,
    plan(tree, lastMessage = "") {
      // Pins that the last commit already changed are skipped, so that a person's later edits to them stay.
      const lines = lastMessage.split(/\r?\n/);
      const fresh = readTrailers(lastMessage)?.change === id ? [] : changes;
      return planBump({ prefix, desired, changes: fresh.filter((each) => !lines.includes(offerLine(each))) }, tree);
    },
    describe: ({ conflicts }, limit) => bumpBody(changes, conflicts, limit),
    delivery: {
      branch: where ? `${BRANCH}-${digest(where).slice(0, 8)}` : BRANCH,
      title: TITLE,
      message: [TITLE, "", ...changes.map(offerLine)].join("\n"),
    },
  };
  return propose(forge, proposal, context, request.dryRun || !mayWrite);
}
