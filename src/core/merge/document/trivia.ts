/** Trivia is the space and the comments between two tokens. */
import { type Item, isCollection, type Node } from "./model.js";

const COMMENT = /\s*(?:\/\*[\s\S]*?\*\/|\S[^\n]*)/gy;
const NONE: readonly string[] = [];

export const hasComment = (trivia: string) => /\S/.test(trivia);
export const breaksLine = (trivia: string) => trivia.includes("\n");

/** Each comment in trivia, with the space that leads up to it. */
export function commentsOf(trivia: string): readonly string[] {
  return (hasComment(trivia) && trivia.match(COMMENT)) || NONE;
}

/** The space after trivia's last comment. */
export function spacingOf(trivia: string): string {
  return hasComment(trivia) ? trivia.slice(commentsOf(trivia).join("").length) : trivia;
}

export function endsInLineComment(trivia: string): boolean {
  return commentsOf(trivia).at(-1)?.trimStart().startsWith("/*") === false;
}

/** The trivia that comments and the space after them make, with a line break where a comment needs one to end. */
export function triviaOf(comments: string, spacing: string, indent: string): string {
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
