import { remember } from "../memo.js";
import type { Winner } from "../update/preferences.js";
import { readMark } from "./marks.js";

// The tick boxes in a pull request's text are a stored format: every later release must read what this one writes.

/** The side that was chosen, by the id of the conflict. */
export type Answers = ReadonlyMap<string, Winner>;

const LABELS = { repo: "Keep this repo's", template: "Take the policy's" };
const SIDES = ["repo", "template"] as const;

/** `effects` are Markdown, to stand after each label. */
export function tickBoxes(id: string, answer: Winner | undefined, effects: Partial<Record<Winner, string>>): string {
  const box = (side: Winner) =>
    `- [${side === answer ? "x" : " "}] ${LABELS[side]}${effects[side] ? `: ${effects[side]}` : ""} <!-- ${side}:${id} -->`;
  return SIDES.map(box).join("\n");
}

/** Keeps an answer that has no boxes any more. */
export const recordedAnswer = (id: string, answer: Winner) => `<!-- answered ${answer}:${id} -->`;

const BOX = /^[-*+] \[([ xX])\] (.*)<!-- (repo|template):([\da-f]{16}) -->$/;
const RECORDED = /^<!-- answered (repo|template):([\da-f]{16}) -->$/;

export const hasTickBoxes = (body = "") => body.split("\n").some((line) => BOX.test(line.trimEnd()));

/** A conflict is answered if it has both its boxes once, and one is ticked. A repo's own text stands in code blocks. */
export function readTicks(body = ""): Answers {
  const answers = new Map<string, Winner>();
  if (!readMark(body)) return answers;
  const boxes = new Map<string, Array<{ side: Winner; isTicked: boolean }>>();
  let fence: string | undefined;
  for (const line of body.split("\n").map((each) => each.trimEnd())) {
    if (fence !== undefined) {
      if (line === fence) fence = undefined;
      continue;
    }
    fence = /^(`{3,})\w*$/.exec(line)?.[1];
    const [, winner, recorded] = RECORDED.exec(line) ?? [];
    if (recorded) answers.set(recorded, winner as Winner);
    const [, tick, label, side, id] = BOX.exec(line) ?? [];
    if (id && label?.startsWith(LABELS[side as Winner])) {
      remember(boxes, id, () => []).push({ side: side as Winner, isTicked: tick !== " " });
    }
  }
  for (const [id, [one, other, third]] of boxes) {
    if (!one || !other || third || one.side === other.side || one.isTicked === other.isTicked) continue;
    answers.set(id, one.isTicked ? one.side : other.side);
  }
  return answers;
}
