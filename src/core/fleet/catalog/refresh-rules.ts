import { isDeepStrictEqual } from "node:util";
import { stacksOf } from "../../config/resolve.js";
import { type RefreshSettings, refreshSchema } from "../../config/schema.js";
import { check } from "../../data/check.js";
import { byId, type DataNode, isNull, nodeAt, toJson } from "../../data/node.js";
import { ReconcileError } from "../../errors.js";
import { pathMatcher } from "../../glob.js";
import { CONFIG_FILE, isInState, isPlainPath, MANAGED_FILE } from "../../paths.js";

/** An item of a stack's `refresh`. */
export interface RefreshRule {
  settings: RefreshSettings;
  isTriggeredBy(path: string): boolean;
  /** The command gets this file, and may give it back. */
  covers(path: string): boolean;
}

const isOurs = (path: string) =>
  isInState(path) || path === CONFIG_FILE || path.startsWith(MANAGED_FILE.replace(/[^/]*$/, ""));

/**
 * A stack's rules, from the policy's own file as it is `written`. No preset adds to them, and no fact is filled in,
 * since a preset may give its value.
 */
export function refreshRules(written: DataNode, id: string, resolved: DataNode): RefreshRule[] {
  const declared = nodeAt(resolved, "refresh");
  if (!declared || isNull(declared)) return [];
  const own = nodeAt(byId(stacksOf(written)).get(id), "refresh");
  if (!own || !isDeepStrictEqual(toJson(own), toJson(declared))) {
    const hint = `Write "refresh" under the stack "${id}" in the policy's own ${CONFIG_FILE}.`;
    throw new ReconcileError("config", { ...declared.at, message: "A preset cannot name a command.", hint });
  }
  return check(refreshSchema, own, "config", ["governance", "stacks", id, "refresh"]).map((settings) => {
    const matches = pathMatcher(settings.files);
    return {
      settings,
      isTriggeredBy: pathMatcher(settings.when),
      covers: (path) => matches(path) && isPlainPath(path) && !isOurs(path),
    };
  });
}

/** For each path, the rules that tie it to others in one pull request: those that any of `changed` triggers. */
export function refreshTies(rules: readonly RefreshRule[], changed: readonly string[]): (path: string) => string[] {
  const triggered = rules.filter((rule) => changed.some(rule.isTriggeredBy));
  return (path) => triggered.flatMap((rule, index) => (concerns(rule, path) ? `refresh ${index}` : []));
}

export const concerns = (rule: RefreshRule, path: string) => rule.isTriggeredBy(path) || rule.covers(path);
