/** What is wrong with a YAML text, in words for the person who wrote it. */
interface Mistake {
  cause: string;
  at: number;
  hint?: string;
}

const QUOTE_IT = "If the value is text, put all of it in double quotes.";

const HINTS: ReadonlyArray<[reason: RegExp, hint: string]> = [
  [/^tab /, "Indent with spaces."],
  [/escape sequence|hexadecimal/, "In double quotes, a backslash starts an escape. Use single quotes, or double it."],
  [/^missed comma/, 'Add the comma, or quote a value that holds "{" or "[", or starts with "@".'],
  [/^bad indentation/, 'Line it up with its neighbours, and check that each key above has a space after its ":".'],
  [/multiline key|^expected ':'/, 'Check that each key up to here has a ":" and a space after it.'],
  [/\btag\b|alias|anchor/, QUOTE_IT],
];

/** Finds the likely cause of a parse error, since the parser reports most mistakes as bad indentation. */
export function mistakeAt(text: string, at: number, reason: string): Mistake {
  const marker = text.search(/^<{7} /m);
  if (marker >= 0) {
    return { cause: "A merge conflict is not resolved", at: marker, hint: "Keep one side, and remove the markers." };
  }
  const before = text.slice(text.lastIndexOf("\n", at - 1) + 1, at);
  const found = text.charAt(at);
  const isInValue = /:\s/.test(before) || /[@`%]/.test(found) || (/^\s*-\s/.test(before) && found !== ":");
  if (isInValue && /^(bad indentation|a line break)/.test(reason)) {
    return { cause: `A value cannot have ${JSON.stringify(found)} here`, at, hint: QUOTE_IT };
  }
  const hint = HINTS.find(([pattern]) => pattern.test(reason))?.[1];
  return { cause: reason.charAt(0).toUpperCase() + reason.slice(1), at, hint };
}
