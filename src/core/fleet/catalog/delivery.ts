import { isNull, nodeAt } from "../../data/node.js";
import type { Facts } from "../../facts/registry.js";
import { digest } from "../../pull-request/marks.js";
import type { Delivery } from "../../pull-request/settings.js";
import { squeeze } from "../../text.js";
import type { Satellite } from "./catalog.js";
import { type Group, groupsOf } from "./groups.js";
import type { Policy } from "./policy.js";

/** A fact may be a satellite's own text. Git refuses a NUL in a message, and `git log` would pass on the others. */
const CONTROL_CODES = /[^\P{Cc}\t\n]/gu;

/** How a pull request's mark names the policy that it comes from. */
export function policyId({ anchor, directory }: Pick<Policy, "anchor" | "directory">): string {
  return digest(anchor.location.toLowerCase(), directory).slice(0, 12);
}

export function isPaused({ stack, settings }: Satellite): boolean {
  return settings.paused ?? stack.settings.paused ?? false;
}

/** The settings that may hold facts, as they are written. */
export function deliveryTexts({ node, stack }: Satellite, group: string | null = null) {
  const find = (...path: string[]) =>
    [node, stack.node].map((each) => nodeAt(each, ...path)).find((each) => !isNull(each));
  const ofGroup = group === null ? undefined : find("pull_request", "groups", group, "title");
  return { title: ofGroup ?? find("pull_request", "title"), message: find("commit", "message") };
}

/** May throw a `Need`, for a project fact. */
export function deliveryOf(satellite: Satellite, group: Group, facts: Facts): Delivery {
  const { stack, settings } = satellite;
  const { limit: _, title, ...pullRequest } = group.settings;
  const { message, ...commit } = { ...stack.settings.commit, ...settings.commit };
  const written = deliveryTexts(satellite, group.name);
  const usual = settings.leave ? "Leave the policy's governance" : "Bring this repo in step with the policy";
  const sharesTitle = group.name !== null && title === groupsOf(satellite).main.settings.title;
  const filled = facts.expand(title ?? usual, written.title?.at);
  return {
    ...pullRequest,
    ...commit,
    title: squeeze(`${filled} ${sharesTitle ? `(${group.name})` : ""}`.replace(CONTROL_CODES, " ")),
    message: message && facts.expand(message, written.message?.at).replace(CONTROL_CODES, ""),
  };
}
