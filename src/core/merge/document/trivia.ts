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

export function endsInLineComment(gap: string): boolean {
  return commentsOf(gap).at(-1)?.trimStart().startsWith("/*") === false;
}

/** The gap that comments and the space after them make, with a line break where a comment needs one to end. */
export function gapOf(comments: string, spacing: string, indent: string): string {
  return comments + (endsInLineComment(comments) && !breaksLine(spacing) ? `\n${indent}` : spacing);
}

/** Two comments for the end of one line. */
export function bothComments(first: string, second: string): string {
  return first.includes(second.trim()) ? first : `${first.trimEnd()} ${second.trim()}`;
}

/** Whether a comment stands between a value and its key. */
export const hasCommentBefore = (node: Node) => /\s#|\/[/*]/.test(node.open);

/** Every comment inside a value. */
export function commentsInside(node: Node): string[] {
  const own = hasCommentBefore(node) ? commentsOf(node.open) : NONE;
  if (!isCollection(node)) return [...own];
  const inItem = (item: Item) => [...commentsOf(item.before), ...commentsOf(item.trail), ...commentsInside(item.value)];
  return [...own, ...commentsOf(node.remark), ...node.items.flatMap(inItem), ...commentsOf(node.close)];
}

/** Moves every line but the first from one indentation to another. Empty lines stay empty. */
export function shift(text: string, from: string, to: string): string {
  if (from === to || !breaksLine(text)) return text;
  const lines = text.split("\n");
  const moves = (line: string, index: number) =>
    index > 0 && line.startsWith(from) && (line !== "" || index === lines.length - 1);
  return lines.map((line, index) => (moves(line, index) ? to + line.slice(from.length) : line)).join("\n");
}
