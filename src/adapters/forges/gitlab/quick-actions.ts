/** Shows as nothing, and keeps a line from starting with the slash that makes it a command. */
const GUARD = "\u200B";
const DRAFT_PREFIX = /^(\s*(draft:|\[draft\]|\(draft\)))+\s*/i;

/** GitLab runs a line such as `/merge` in any text that it is sent. Code blocks are guarded too: parsers differ. */
export function escapeQuickActions(text: string): string {
  // What GitLab might strip is stripped first, so that it cannot bring a slash to the front.
  return text
    .replaceAll("\0", "")
    .trim()
    .replace(/^(?=\/)/gm, GUARD);
}

/** A text as it was before `escapeQuickActions`. */
export function unescapeQuickActions(text: string | null): string {
  return (text ?? "").replace(new RegExp(`^${GUARD}(?=/)`, "gm"), "");
}

export function plainTitle(title: string): string {
  return title.replace(DRAFT_PREFIX, "");
}
