/** A zero-width space. In front of a leading slash, it stops the line from being a quick action. */
const GUARD = "\u200B";
const DRAFT_PREFIX = /^(\s*(draft:|\[draft\]|\(draft\)))+\s*/i;

/** GitLab runs a line such as `/merge` in any text that it is sent. Code blocks are guarded too: parsers differ. */
export function escapeQuickActions(text: string): string {
  // Strip what GitLab would strip first, or that could move a slash to the start of a line.
  return text
    .replaceAll("\0", "")
    .trim()
    .replace(/^(?=\/)/gm, GUARD);
}

export function unescapeQuickActions(text: string | null): string {
  return (text ?? "").replace(new RegExp(`^${GUARD}(?=/)`, "gm"), "");
}

export function plainTitle(title: string): string {
  return title.replace(DRAFT_PREFIX, "");
}
