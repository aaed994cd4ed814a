import type { ForgeApi } from "../../adapters/forges/forge.js";
import type { RemoteRepo } from "../../adapters/git/repo.js";
import { SIGNING_KEY_VARIABLE } from "../../adapters/git/sign.js";
import type { NewRevision } from "../../core/pull-request/lifecycle.js";
import { type Trailers, withTrailers } from "../../core/pull-request/marks.js";
import { DEFAULT_AUTHOR, type Delivery } from "../../core/pull-request/settings.js";
import type { Context } from "../context.js";

/** Makes the commit that carries a change, signed by the forge or with a key where that is possible. */
export async function makeCommit(
  { repo, api }: { repo: RemoteRepo; api: ForgeApi | undefined },
  { parent, joins, writes }: NewRevision,
  trailers: Trailers,
  delivery: Delivery,
  context: Context,
): Promise<string> {
  const author = delivery.author ?? DEFAULT_AUTHOR;
  const message = withTrailers(delivery.message ?? delivery.title, trailers, delivery.signoff ? author : undefined);
  const parents = joins ? [joins.id, parent.id] : [parent.id];
  const content = { tree: await repo.writeTree(parent.id, writes), parents, message };
  const signingKey = context.env[SIGNING_KEY_VARIABLE];
  const commit = await repo.writeCommit({ ...content, author, time: context.now(), signingKey });

  // A forge signs only commits of which its App is the author.
  const sign = delivery.author === undefined && !signingKey ? await api?.signer?.() : undefined;
  if (!sign) return commit;
  // One push gives the forge the whole tree. The ref is no branch, so it starts no CI and shows nowhere.
  const upload = `refs/stagefreight/${commit}`;
  await repo.push(upload, commit, undefined);
  try {
    return (await repo.fetchCommit(await sign(content))).id;
  } finally {
    await repo.push(upload, undefined, commit);
  }
}
