const TOKENS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(gh[pousr]_|github_pat_|gl(pat|dt|rt)-|npm_|pypi-|xox[abprs]-|[sr]k_live_|sk-|dckr_pat_|hvs\.)(?=[\w-]*\d)[\w-]{20,}/,
  /\b(AKIA|ASIA)[A-Z\d]{16}\b|\bAIza[\w-]{35}/,
  /key["']?\s*[:=]\s*["']?(?=[a-z+/]*\d)[a-z\d+/]{24,}/i,
  /\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\./,
  /hooks\.slack\.com\/services\/T\w+\/B|discord(app)?\.com\/api\/webhooks\/\d/,
  /\b(Bearer|Basic) (?=[\w+/.=-]*\d)[\w+/.=-]{16,}/,
];

/** `password: x`, `API_KEY=x`, `<token>x</token>`, and the password in an address. */
const ASSIGNMENTS =
  /(?:secret|token|passw(?:or)?d|pass(?:phrase)?|(?:api|access|private|secret|signing|encryption|license|master)[-_]?key(?:_base)?|_auth)["']?[ \t]*(?::=|[:=>])[ \t]*["']?([^\s"'<,;]+)|:\/\/[^\s/:@]*:([^\s/@]+)@(?!localhost|127\.)/gi;

/** Values that are no secret: references to one, versions, and placeholder words. */
const HARMLESS =
  /[$%{(*`]|^[!^~>=]|^v?\d+\.\d|^[A-Z]+(_[A-Z]+)+$|^(process|os|env|secrets|var)\.|example|change_?me|your|dummy|xxx|^(password|secret|root|test|not|un|used|postgres|required|optional|inherit|default|\W|_)+$/;
const SHORTEST = 7;

/** A whole value of letters and digits, whatever its key. */
const LONG_VALUES = /[:=>][ \t]*["']?([A-Za-z\d]{24,})(?=["'<,;\s]|$)/g;

/** Random text switches between upper case, lower case and digits every few characters. Names and hashes do not. */
const looksRandom = (value: string) =>
  /[a-z]/.test(value) &&
  /\d[A-Za-z]/.test(value) &&
  /[G-Z]/.test(value) &&
  (value.match(/[a-z]+|[A-Z]+|\d+/g)?.length ?? 0) >= value.length / 2;

/** Errs towards yes: a file that is left out by mistake can be added, and a leak cannot be undone. */
export function mayHoldSecret(text: string): boolean {
  if (TOKENS.some((token) => token.test(text))) return true;
  if ([...text.matchAll(LONG_VALUES)].some(([, value = ""]) => looksRandom(value))) return true;
  return [...text.matchAll(ASSIGNMENTS)].some(([, assigned, inAddress]) => {
    const value = assigned ?? inAddress ?? "";
    return value.length >= SHORTEST && !HARMLESS.test(value);
  });
}

/** Files in which any line may be a secret or part of one: `.env` files, private keys and Kubernetes secrets. */
export const isSecretFile = (path: string, ...texts: string[]) =>
  /(^|\/)\.env(?!.*\.(example|sample|template|dist)$)(\.[^/]*)?$/.test(path) ||
  texts.some((text) => /PRIVATE KEY( BLOCK)?-----|^kind: *Secret\b/m.test(text));

const WITHHELD = "not shown, as it may hold a secret";
export const WITHHELD_HUNK = `@@ ${WITHHELD} @@\n`;

/** A unified diff without the hunks that may hold a secret. */
export function withoutSecrets(diff: string): string {
  return diff
    .split(/^(?=@@ )/m)
    .map((hunk) => (mayHoldSecret(hunk) ? WITHHELD_HUNK : hunk))
    .join("");
}

/**
 * Replaces each line of `diff` that may hold a secret with a note, unless `known` has that line too. `texts` are the
 * compared files.
 */
export function maskSecrets(diff: string, path: string, texts: readonly string[], known = ""): string {
  const isAllSecret = isSecretFile(path, ...texts);
  if (!isAllSecret && !mayHoldSecret(diff)) return diff;
  const knownLines = new Set(known.split("\n").map((line) => line.trim()));
  return diff.replace(/^([-+ ])(?![<|=>]{7})([ \t]*\S.*)/gm, (whole, sign: string, line: string) =>
    (isAllSecret || mayHoldSecret(line)) && !knownLines.has(line.trim()) ? `${sign}(${WITHHELD})` : whole,
  );
}
