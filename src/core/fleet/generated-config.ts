import { isDeepStrictEqual } from "node:util";
import { readConfigFile } from "../config/load.js";
import { byId, type DataNode, mapOf, nodeAt, toPlain } from "../data/node.js";
import { CONFIG_FILE } from "../paths.js";
import { entryAt, isRegularFile, type Tree } from "../tree.js";

// StageFreight governs a repo by writing the whole of its `.stagefreight.yml`, under a header of comments.

const HEADER = /^\s*(#.*\s+){0,3}# GENERATED \/ ENFORCED BY STAGEFREIGHT GOVERNANCE/;

export function hasGeneratedConfig(repo: Tree): boolean {
  const own = entryAt(repo, CONFIG_FILE);
  return isRegularFile(own) && HEADER.test(own.bytes.toString());
}

/** The one part of such a file that is the repo's own: the `vars` that the policy does not give alike. Nothing if none. */
export function ownPartOfGenerated(repo: Tree, file: string, given: DataNode | undefined): DataNode | undefined {
  const vars = nodeAt(readConfigFile(repo, CONFIG_FILE, file), "vars");
  const plain = (name: string) => toPlain(nodeAt(given, name) ?? mapOf([]));
  const own = [...byId(vars)].filter(
    ([name, value]) => !["preset", "presets"].includes(name) && !isDeepStrictEqual(toPlain(value), plain(name)),
  );
  return own.length > 0 ? mapOf([["vars", mapOf(own, vars?.at)]]) : undefined;
}
