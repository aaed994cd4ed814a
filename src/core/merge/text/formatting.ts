import { isClean, mapSides, type Region, type Sides } from "./lines.js";

/** What carries no meaning in one family of languages. */
interface Language {
  names: RegExp;
  /** Strings and comments, in which every character counts. */
  literals: RegExp;
  /** Gives code, with a mark in place of each literal, in one spelling. */
  tidy(code: string): string;
  /** Whether `'a'` is `"a"`. */
  hasTwoQuotes?: boolean;
  /** Whether a string in plain quotes may go on over several lines. */
  hasLongQuotes?: boolean;
}

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const PATTERN = String.raw`(?<=[=(,:~]\s?)/(?:\\.|[^/\\\n])+/`;
const C_LITERALS = new RegExp(`//.*|#.*|${STRING}|\`[^\`]*\`|${PATTERN}`, "g");
/** A space after a backslash ends the command that the backslash was to continue. */
const SHELL_LITERALS = new RegExp(String.raw`#.*|${STRING}|(?<=\\)[ \t]+`, "g");

const withoutBlanks = (text: string) =>
  text
    .replace(/[ \t]+/g, " ")
    .replace(/ ?\n\s*/g, "\n")
    .trim();

/** `(a,)` is a tuple, so the comma before a round bracket only goes where it has a line of its own. */
const withoutPadding = (code: string) =>
  withoutBlanks(code)
    .replace(/,(?=\s*[\]}]|\n\))/g, "")
    .replace(/(?<=[,([{])\s|\s(?=[,)\]}])|(?<=[\w\0)\]]) (?=[^\w\0])|(?<=[^\w\0]) (?=[\w\0([{])/g, "");

/** Keeps the indentation of each line that starts a statement. */
function tidyPython(code: string): string {
  let depth = 0;
  const marked = code.replace(/[([{]|[)\]}]|^[ \t]+(?=\S)/gm, (token) => {
    if (token.trim() === "") return depth > 0 ? token : "\x01".repeat(token.length);
    depth += "([{".includes(token) ? 1 : -1;
    return token;
  });
  return withoutPadding(marked);
}

/** In Markdown, two spaces at the end of a line break it. */
const HARD_BREAK = /(?<=\S) {2,}$/gm;
/** A line break inside a paragraph or list item: after no heading, table row, code, link definition or HTML. */
const SOFT_BREAK = /\n(?<=^(?! {4}|\t| *(?:[#|<]|[-=*_~`]{3}|\[[^\]\n]*\]:)).*[^\s\0\\>]\n) {0,3}(?=[\p{L}"(])/gmu;

const tidyProse = (text: string) => text.replace(/(?<![ \t])[ \t]+$/gm, "").replace(/\n{3,}/g, "\n\n");

const unwrapped = (text: string) =>
  tidyProse(text)
    .replace(/^(#+ .*\n)\n/gm, "$1")
    .replace(SOFT_BREAK, " ");

const LANGUAGES: readonly Language[] = [
  { names: /\.[cm]?[jt]s$/, literals: C_LITERALS, tidy: withoutPadding, hasTwoQuotes: true },
  // Between JSX's tags, a space is text.
  { names: /\.[jt]sx$/, literals: C_LITERALS, tidy: withoutBlanks, hasTwoQuotes: true },
  {
    names: /\.(go|rs|cs|java|kts?|swift|php|groovy|gradle|nf|config|tf|hcl)$/,
    literals: C_LITERALS,
    tidy: withoutPadding,
  },
  { names: /\.pyi?$/, literals: SHELL_LITERALS, tidy: tidyPython, hasTwoQuotes: true },
  {
    names: /\.(sh|bash|ps1|s?css|rb)$|(^|\/)(Docker|Container)file[^/]*$/,
    literals: SHELL_LITERALS,
    tidy: withoutBlanks,
    hasLongQuotes: true,
  },
  {
    names: /(^|\/)(GNU)?[Mm]akefile[^/]*$|\.mk$/,
    literals: /^\t.*/gm,
    tidy: (code) => code.replace(/^([\w.-]+)[ \t]+([:?+!]*=)[ \t]+/gm, "$1 $2 "),
  },
  { names: /\.md$|(^|\/)(licen[cs]e|copying|notice)(\.txt)?$/i, literals: HARD_BREAK, tidy: unwrapped },
  { names: /\.(rst|txt)$/, literals: HARD_BREAK, tidy: tidyProse },
];

/** Opens or closes a string of several lines. */
const LONG_QUOTE = /"""|'''|`|^~~~(?!~)|@["']$|^["']@/gm;
const HEREDOC = /(?<!<)<<[-~]?(?:["'\\]?([A-Za-z_]\w*)| +["']?([A-Z_][A-Z_\d]*)\b)/;

function meaningOf(text: string, { literals, tidy, hasTwoQuotes }: Language): string {
  const kept: string[] = [];
  const code = text.replace(literals, (literal) => {
    kept.push(hasTwoQuotes ? literal.replace(/^'([^"\\]*)'$/, '"$1"').trimEnd() : literal.replace(/(?<=\S)\s+$/, ""));
    return "\0";
  });
  return [tidy(code), ...kept].join("\0");
}

/** Follows a file line by line, and tells whether the lines so far leave a string open. */
function stringTracker({ literals, hasLongQuotes }: Language): (text: string) => boolean {
  let closer: string | undefined;
  let isQuoted = false;
  return (text) => {
    let touches = isQuoted || closer !== undefined;
    for (const line of text.split("\n")) {
      const leavesQuoteOpen = hasLongQuotes && closer === undefined && /["']/.test(line.replace(literals, ""));
      if (closer === undefined) closer = HEREDOC.exec(line)?.slice(1).join("");
      else if (line.trim() === closer) closer = undefined;
      if ((line.match(LONG_QUOTE)?.length ?? 0) % 2 === 1 || leavesQuoteOpen) isQuoted = !isQuoted;
      touches ||= isQuoted || closer !== undefined;
    }
    return touches;
  };
}

/** Gives a conflict to one side, where the other changed only space, quotes or trailing commas that mean nothing. */
export function ignoringFormatting(path: string, regions: Region[]): Region[] {
  const language = LANGUAGES.find(({ names }) => names.test(path));
  if (!language || isClean(regions)) return regions;
  const touchesString = stringTracker(language);
  const settle = (region: Sides<string>) => {
    const { base, repo, template } = mapSides(region, (text) => meaningOf(text, language));
    if (template === base) return region.repo;
    return repo === base || repo === template ? region.template : region;
  };
  return regions.map((region) => {
    const isInString = touchesString(typeof region === "string" ? region : region.base);
    return typeof region === "string" || isInString ? region : settle(region);
  });
}
