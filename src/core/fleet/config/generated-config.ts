import { posix } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readConfigFile } from "../../config/load.js";
import { byId, type DataNode, mapOf, nodeAt, toPlain } from "../../data/node.js";
import { CONFIG_FILE, MANAGED_FILE } from "../../paths.js";
import { type Entry, entryAt, isRegularFile, type Tree, withLine } from "../../tree.js";

// StageFreight governs a repo by writing the whole of its `.stagefreight.yml`, under a header of comments.

const HEADER = /^\s*(#.*\s+){0,3}# GENERATED \/ ENFORCED BY STAGEFREIGHT GOVERNANCE/;

export function hasGeneratedConfig(repo: Tree): boolean {
  const own = entryAt(repo, CONFIG_FILE);
  return isRegularFile(own) && HEADER.test(own.bytes.toString());
}

/** The one part of such a file that is the repo's own: the `vars` that the policy does not give alike. Nothing if none. */
export function ownPartOfGenerated(repo: Tree, file: string, managed: DataNode | undefined): DataNode | undefined {
  const vars = nodeAt(readConfigFile(repo, CONFIG_FILE, file), "vars");
  const plain = (name: string) => toPlain(nodeAt(managed, name) ?? mapOf([]));
  const own = [...byId(vars)].filter(
    ([name, value]) => !["preset", "presets"].includes(name) && !isDeepStrictEqual(toPlain(value), plain(name)),
  );
  return own.length > 0 ? mapOf([["vars", mapOf(own, vars?.at)]]) : undefined;
}

export const ALLOWLIST_FILE = `${posix.dirname(MANAGED_FILE)}/.gitignore`;

/** StageFreight has git ignore all of its directory but a few names. Gives that list with the managed file, if it lacks it. */
export function allowingManagedFile(repo: Tree): Entry | undefined {
  const list = entryAt(repo, ALLOWLIST_FILE);
  if (!isRegularFile(list)) return undefined;
  const [text, rule] = [list.bytes.toString(), `!/${posix.basename(MANAGED_FILE)}`];
  return /^\/?\*\s*$/m.test(text) && !text.includes(rule) ? withLine(list, rule) : undefined;
}
