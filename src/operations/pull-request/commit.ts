import { SIGNING_KEY_VARIABLE } from "../../adapters/git/sign.js";
import { runWithLoads } from "../../core/need.js";
import type { NewRevision } from "../../core/pull-request/lifecycle.js";
import { contentDigest, withSignOff, withTrailers } from "../../core/pull-request/marks.js";
import type { Proposal } from "../../core/pull-request/proposal.js";
import { DEFAULT_AUTHOR } from "../../core/pull-request/settings.js";
import { differencesFrom } from "../../core/pull-request/tree-merge.js";
import type { Context } from "../context.js";
import type { FetchedRepo } from "./fetch.js";

/** Makes the commit that carries a change, signed by the forge or with a key where that is possible. */
export async function makeCommit(
  { git, forge, base }: FetchedRepo,
  { parent, joins, supersedes, writes }: NewRevision,
  { id, delivery, refresh }: Proposal,
  context: Context,
): Promise<string> {
  const trailers = {
    change: id,
    // A later run checks this against the commit's diff, which lacks any write that changed nothing.
    content: contentDigest(await runWithLoads(() => differencesFrom(parent.tree, writes))),
    base: parent === base && (!joins || supersedes) ? base.id : undefined,
    refresh,
  };
  const author = delivery.author ?? DEFAULT_AUTHOR;
  const message = withTrailers(delivery.message ?? delivery.title, trailers);
  const parents = joins ? [joins.id, parent.id] : [parent.id];
  const content = { tree: await git.writeTree(parent.id, writes), parents, message };
  const signingKey = context.env[SIGNING_KEY_VARIABLE];
  const commit = await git.writeCommit({
    ...content,
    message: withSignOff(message, delivery.signoff ? author : undefined),
    author,
    time: context.now(),
    signingKey,
  });

  // A forge signs only commits of which its App is the author.
  const sign = delivery.author === undefined && !signingKey ? await forge.api?.signer?.() : undefined;
  if (!sign) return commit;
  // One push gives the forge the whole tree. The ref is not a branch, so it starts no CI and is not shown.
  const upload = `refs/stagefreight/${commit}`;
  await git.push(upload, commit, undefined);
  try {
    const signed = await sign(content, delivery.signoff);
    if (signed) await git.fetchUnreferenced(signed);
    return signed ?? commit;
  } finally {
    await git.push(upload, undefined, commit);
  }
}
