import { repoKey } from "../config/anchor.js";
import { readConfigFile } from "../config/load.js";
import type { GovernanceSource } from "../config/preset-ref.js";
import { governanceSourcesIn } from "../config/trusted.js";
import { orNothing } from "../errors.js";
import { CONFIG_FILE, MANAGED_FILE } from "../paths.js";
import type { Tree } from "../tree.js";
import { readLock } from "../update/state/state-files.js";
import { hasGeneratedConfig } from "./config/generated-config.js";
import type { Assignment } from "./desired-state.js";
import type { PolicyHistory } from "./policy-history.js";

export const GOVERNED_ELSEWHERE = 'Another policy governs it. To take it over, list it under "repos".';

/** Whether a discovered repo follows another policy. The two would undo each other's work. May throw a `Need`. */
export function isGovernedElsewhere(
  { policy, satellite }: Assignment,
  repo: Tree,
  history: () => PolicyHistory | undefined,
): boolean {
  if (!satellite.isDiscovered) return false;
  const read = (path: string) => orNothing(() => readConfigFile(repo, path));
  const governedBy = governanceSourcesIn(read(MANAGED_FILE), hasGeneratedConfig(repo) ? undefined : read(CONFIG_FILE));
  const isHere = ({ url }: GovernanceSource) => repoKey(url).toLowerCase() === repoKey(policy.url).toLowerCase();
  const alike = governedBy.filter(({ directory }) => (directory ?? "") === (policy.directory ?? ""));
  if (governedBy.length === 0 || alike.some(isHere)) return false;
  // A policy repo that has moved knows its satellites by the commit that they last had from it.
  const source = alike.length > 0 ? orNothing(() => readLock(repo))?.source : undefined;
  return !(source?.kind === "policy" && source.revision && history()?.has(source.revision));
}
