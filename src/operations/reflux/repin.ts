import { runWithLoads } from "../../core/need.js";
import { PIN_FILE } from "../../core/paths.js";
import { integrityOf } from "../../core/pins/integrity.js";
import { type Pin, serializeLock } from "../../core/pins/lock.js";
import { parseRef, refKey } from "../../core/pins/ref.js";
import { manifestFile } from "../../core/reflux/edit-manifest.js";
import { entryAt, entryOf, lookup, type Tree } from "../../core/tree.js";
import type { PreparedBranch } from "./branch.js";
import type { Session } from "./session.js";
import type { Transaction } from "./transaction.js";

/**
 * Points a local template at the commits that were pushed, and gives the branches that it now builds from. A ref to a
 * branch keeps its name and only its pin moves, so `lock --update` rejoins that branch after the merge. A tag or a
 * commit would never get there, so such a ref is rewritten.
 */
export async function repin(session: Session, pushed: readonly PreparedBranch[], transaction: Transaction) {
  const { sources, graph } = session;
  const { directory, tree } = sources.root;
  if (directory === undefined || pushed.length === 0) return [];
  const lock = sources.lock;
  const refs = new Map<string, Pin>();
  const renamed = new Map<string, string>();
  const local = graph.layers.filter(({ dir }) => dir.directory !== undefined);
  for (const [key, pin] of Object.entries(lock.refs)) {
    const branch = pushed.find(({ origin }) => origin.url === pin.source && origin.revision === pin.resolved);
    if (!branch) {
      refs.set(key, pin);
      continue;
    }
    const commit = await branch.clone.readCommit(branch.commit);
    const path = pin.path ?? "";
    const integrity = await runWithLoads(() => integrityOf(lookup(commit.tree, path) as Tree));
    const isOursToRename = pin.requestedBy?.every((label) => local.some(({ dir }) => dir.label === label));
    const requested = branch.isBranch || !isOursToRename ? pin.requested : commit.id;
    const next = refKey({ kind: "git", url: pin.source, requested, path });
    refs.set(next, { ...pin, requested, resolved: commit.id, tag: undefined, integrity });
    if (next !== key) renamed.set(key, commit.id);
  }

  const writes = new Map([[PIN_FILE, entryOf(serializeLock({ ...lock, refs: Object.fromEntries(refs) }))]]);
  await transaction.write(directory, writes, tree);
  for (const layer of renamed.size > 0 ? local : []) {
    const file = manifestFile(layer);
    const old = file && entryAt(layer.dir.tree, file);
    if (!file || !old) continue;
    const { parents = [], mixins = [], mounts = {} } = layer.manifest;
    let text = old.bytes.toString();
    for (const written of [...parents, ...mixins, ...Object.values(mounts)]) {
      const ref = parseRef(written, {});
      const commit = ref.kind === "git" && renamed.get(refKey(ref));
      if (commit) text = text.replaceAll(written, () => written.replace(`#${ref.requested}`, `#${commit}`));
    }
    const manifest = new Map([[file, entryOf(text, old.mode)]]);
    await transaction.write(layer.dir.directory as string, manifest, layer.dir.tree);
  }
  return pushed;
}
