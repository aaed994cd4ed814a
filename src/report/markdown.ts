import { shorten } from "../core/text.js";
import { count, visible } from "./text.js";

// Text from a repo or a config must enter Markdown through `code`, `prose` or `fence`. Inside code, forges create no
// markup, mention, reference or quick action. Outside it, no escape prevents all four.

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Inline code. Inside `table`, pipes are escaped for you. */
export function code(text: string): string {
  const ticks = "`".repeat(longestRun(text) + 1);
  const padding = /^[` ]|[` ]$|^$/.test(text) ? " " : "";
  return ticks + padding + visible(text) + padding + ticks;
}

/** A word, or a command or quotation of several. */
const PHRASE = /(?:`[^`]+`|"[^"]+")[.,:;]?(?!\S)|\S+/g;

/**
 * Makes an untrusted sentence safe for a table cell or a line, by putting all but plain words in code:
 *
 *   Ask @ops about #12.  →  Ask `@ops` about `#12`.
 */
export function prose(text: string): string {
  const word = (each: string) => {
    const [, core = "", stop = ""] = /^(.*?)([.,:;]?)$/s.exec(each) ?? [];
    // Seven hex digits would be taken for a commit.
    const isPlain = /^[a-z]+(?:['-][a-z]+)*$|^\d+$/i.test(core) && !/^[\da-f]{7,}$/i.test(core);
    return isPlain ? each : code(core.replace(/^`([^`]+)`$/, "$1")) + stop;
  };
  return (text.replace(/\s+/g, " ").match(PHRASE) ?? []).map(word).join(" ");
}

export function fence(text: string, language = "text"): string {
  const ticks = "`".repeat(Math.max(3, longestRun(text) + 1));
  const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
  return [ticks + language, ...lines.map(visible), ticks].join("\n");
}

/** `label` is Markdown. Anything but a web address gives the label alone. */
export function link(label: string, url: string | null | undefined): string {
  if (!url || !/^https?:\/\//.test(url)) return label;
  const escaped = url.replace(/[\s()<>|\\`]/g, (c) => `%${c.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return `[${label}](${escaped})`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

/** `summary` is HTML, so it must hold none of the user's text. */
export function details(summary: string, body: string): string {
  return `<details><summary>${summary}</summary>\n\n${body}\n\n</details>`;
}

export function paragraphs(...blocks: Array<string | false | undefined>): string {
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** Blocks that `fit` may drop, and the note that replaces them. */
export interface Section {
  /** Shown first, unless all blocks are dropped. */
  head?: string;
  blocks: readonly string[];
  /** Default: a blank line. A table's rows take one line end. */
  separator?: string;
  omitted(amount: number): string;
}

/** The note for dropped blocks. `instead` says where to find them. */
export function didNotFit(noun: string, instead = "The JSON report has them all."): Section["omitted"] {
  return (amount) => `${count(amount, `more ${noun}`)} did not fit here. ${instead}`.trimEnd();
}

export function tableSection(header: string[], rows: string[][], omitted: Section["omitted"], title?: string): Section {
  const [names, rule, ...blocks] = table(header, rows).split("\n");
  return { head: `${title ? `${title}\n\n` : ""}${names}\n${rule}`, blocks, separator: "\n", omitted };
}

/**
 * Joins the parts into at most `limit` bytes. Strings are always kept. Sections share the rest, and drop whole blocks.
 *
 * With 1,000 bytes left for sections of 100 and 5,000 bytes, the first is kept whole. The second keeps the blocks that
 * fit in the other 900, followed by its `omitted` note.
 */
export function fit(limit: number, ...parts: Array<string | Section | false | undefined>): string {
  const bytes = (text = "") => Buffer.byteLength(text) + 2;
  const sections = parts.filter((part): part is Section => typeof part === "object" && part.blocks.length > 0);
  const sizeOf = ({ blocks }: Section) => blocks.reduce((sum, block) => sum + bytes(block), 0);
  let room = limit - bytes(paragraphs(...parts.filter((part) => typeof part === "string")));
  for (const { head, omitted, blocks } of sections) room -= bytes(head) + bytes(omitted(blocks.length));

  // Small sections go first, so that what they leave of their share passes to the large ones.
  const texts = new Map<unknown, string>();
  for (const [index, section] of sections.toSorted((a, b) => sizeOf(a) - sizeOf(b)).entries()) {
    let share = room / (sections.length - index);
    const kept = section.blocks.filter((block) => {
      if (bytes(block) > share) return false;
      share -= bytes(block);
      room -= bytes(block);
      return true;
    });
    const shown = kept.length > 0 && [section.head ?? [], kept].flat().join(section.separator ?? "\n\n");
    const left = section.blocks.length - kept.length;
    texts.set(section, paragraphs(shown, left > 0 && section.omitted(left)).trimEnd());
  }
  return paragraphs(...parts.map((part) => (typeof part === "string" ? part : texts.get(part))));
}

const DIFF_LINES = 120;
const DIFF_WIDTH = 400;

/** A diff in a code block, cut to what a person would read there. */
export function diffBlock(diff: string): string {
  const lines = diff.replace(/\n$/, "").split("\n");
  const shown = lines.slice(0, DIFF_LINES).map((line) => shorten(line, DIFF_WIDTH));
  if (lines.length > shown.length) shown.push(`… ${lines.length - shown.length} more lines`);
  return fence(shown.join("\n"), "diff");
}
