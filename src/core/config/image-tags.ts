import { TOKEN } from "../facts/tokens.js";

/** The sections that describe images. Under `git`, `tags` are patterns. */
export const IMAGE_SECTIONS = ["publish", "targets", "builds"];

const MAX_LENGTH = 128;
const NOT_IN_A_TAG = new RegExp(`${TOKEN.source}|[^\\w.-]`, TOKEN.flags);

/**
 * Fills in the facts of an image's tag, with `-` for each character that a tag cannot have: `try-{branch}` on
 * `fix/login` is `try-fix-login`. What was written, and other tools' tokens, stay as they are.
 */
export function expandTag(text: string, expand: (text: string) => string): string {
  const clean = (value: string) => value.replace(NOT_IN_A_TAG, (found, token) => (token ? found : "-"));
  const tag = text.replace(TOKEN, (token) => clean(expand(token)));
  return tag === text || /[{$]/.test(tag) ? tag : tag.replace(/^[.-]/, "_").slice(0, MAX_LENGTH);
}

/** The same for `name:tag`, whose name keeps its slashes. */
export function expandImage(text: string, expand: (text: string) => string): string {
  const start = text.replace(TOKEN, (token) => "_".repeat(token.length)).search(/(?<=:)[^:/]*$/);
  return start < 0 ? expand(text) : expand(text.slice(0, start)) + expandTag(text.slice(start), expand);
}
