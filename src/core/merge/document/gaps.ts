import { type Item, isCollection, type Node } from "./model.js";

const COMMENT = /\s*(?:\/\*[\s\S]*?\*\/|\S[^\n]*)/gy;
const NONE: readonly string[] = [];

export const hasComment = (gap: string) => /\S/.test(gap);
export const breaksLine = (gap: string) => gap.includes("\n");

/** Each comment in a gap, with the space that leads up to it. */
export function commentsOf(gap: string): readonly string[] {
  return (hasComment(gap) && gap.match(COMMENT)) || NONE;
}

/** The space after a gap's last comment. */
export function spacingOf(gap: string): string {
  return hasComment(gap) ? gap.slice(commentsOf(gap).join("").length) : gap;
}

/** The gap that comments and the space after them make, with a line break where a comment needs one to end. */
export function gapOf(comments: string, spacing: string, indent: string): string {
  const isOpen = comments !== "" && !comments.endsWith("*/") && !breaksLine(spacing);
  return comments + (isOpen ? `\n${indent}` : spacing);
}

/** Every comment inside a value. */
export function commentsInside(node: Node): string[] {
  if (!isCollection(node)) return [];
  const inItem = (item: Item) => [...commentsOf(item.before), ...commentsOf(item.trail), ...commentsInside(item.value)];
  return [...commentsOf(node.remark), ...node.items.flatMap(inItem), ...commentsOf(node.close)];
}

/** Moves every line but the first from one indentation to another. Empty lines stay empty. */
export function shift(text: string, from: string, to: string): string {
  if (from === to || !breaksLine(text)) return text;
  const lines = text.split("\n");
  const moves = (line: string, index: number) =>
    index > 0 && line.startsWith(from) && (line !== "" || index === lines.length - 1);
  return lines.map((line, index) => (moves(line, index) ? to + line.slice(from.length) : line)).join("\n");
}
