import { type DataNode, isNull, nodeAt } from "../data/node.js";
import type { Facts } from "../facts/registry.js";
import type { Delivery } from "../pull-request/settings.js";
import type { Satellite } from "./catalog.js";

/** A fact may be a satellite's own text. Git refuses a NUL in a message, and `git log` would pass on the others. */
const CONTROL_CODES = /[^\P{Cc}\t\n]/gu;
const DEFAULT_BRANCH = "stagefreight-reconcile";

/** The entry's settings over its stack's. */
export function pullRequestSettings({ stack, settings }: Satellite) {
  const merged = { branch: DEFAULT_BRANCH, ...stack.settings.pull_request, ...settings.pull_request };
  return { ...merged, direct: (settings.pull_request ?? stack.settings.pull_request) === false };
}

export function isPaused({ stack, settings }: Satellite): boolean {
  return settings.paused ?? stack.settings.paused ?? false;
}

/** The settings that may hold facts, as they are written. */
export function deliveryTexts({ node, stack }: Satellite): Record<"title" | "message", DataNode | undefined> {
  const find = (...path: string[]) =>
    [node, stack.node].map((each) => nodeAt(each, ...path)).find((each) => !isNull(each));
  return { title: find("pull_request", "title"), message: find("commit", "message") };
}

/** May throw a `Need`, for a project fact. */
export function deliveryOf(satellite: Satellite, facts: Facts): Delivery {
  const { stack, settings } = satellite;
  const { limit: _, title, ...pullRequest } = pullRequestSettings(satellite);
  const { message, ...commit } = { ...stack.settings.commit, ...settings.commit };
  const written = deliveryTexts(satellite);
  const usual = settings.leave ? "Leave the policy's governance" : "Bring this repo in step with the policy";
  return {
    ...pullRequest,
    ...commit,
    title: facts
      .expand(title ?? usual, written.title?.at)
      .replace(CONTROL_CODES, " ")
      .replace(/\s+/g, " ")
      .trim(),
    message: message && facts.expand(message, written.message?.at).replace(CONTROL_CODES, ""),
  };
}
