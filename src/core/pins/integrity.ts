import { createHash } from "node:crypto";
import { memoize } from "../memo.js";
import { gather } from "../need.js";
import { isRegularFile, type Tree, textOf, walk } from "../tree.js";

const filesOf = (tree: Tree) => walk(tree, (_, name) => name === ".git" || name === "node_modules");

/** The lock's hash of a layer's regular files. */
export const integrityOf = memoize((tree: Tree): string => {
  const hash = createHash("sha256");
  gather(filesOf(tree), ([path, entry]) => {
    if (!isRegularFile(entry)) return;
    hash.update(`${path}\0`).update(createHash("sha256").update(entry.bytes).digest()).update("\n");
  });
  return `sha256:${hash.digest("hex")}`;
});

/** Whether `git archive` would leave out or rewrite files, so that a tool which hashes its output gets another sum. */
export function differsInArchive(repo: Tree): boolean {
  return [...filesOf(repo)].some(
    ([path, entry]) =>
      /(^|\/)\.gitattributes$/.test(path) && /\s(export-ignore|export-subst|ident|eol=crlf)\b/.test(textOf(entry)),
  );
}
