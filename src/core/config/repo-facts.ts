import type { DataNode } from "../data/node.js";
import type { Problem } from "../errors.js";
import { Facts } from "../facts/registry.js";
import { type Volatile, volatileFamilies } from "../facts/volatile.js";
import type { Tree } from "../tree.js";
import { identityFamilies } from "./identity-facts.js";
import type { Config } from "./load.js";
import { type FirstCommitDate, projectFamily } from "./project-facts.js";

/** What facts are read from, besides the config. */
interface FactSources {
  tree: Tree;
  firstCommitDate: FirstCommitDate;
  volatile: Volatile;
  /** Orgs that may be named although the config does not declare them. */
  moreOrgs?: DataNode;
  /** Lets a token with no value here stay in a config string, and is told of it. */
  onLeft?(problem: Problem): void;
}

/** Every fact of one repo. */
export function repoFacts({ node }: Config, sources: FactSources): Facts {
  const families = {
    ...identityFamilies(node, sources.moreOrgs),
    project: projectFamily(node, sources.tree, sources.firstCommitDate),
    ...volatileFamilies(sources.volatile),
  };
  return new Facts(families, sources.onLeft);
}
