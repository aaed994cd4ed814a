import { visible } from "./text.js";

// Text from a repo or a config enters Markdown through `code` or `fence` alone. Forges make no markup, mention,
// reference or quick action of what stands in code, and no escape stops all four in prose.

function longestRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Inline code. Inside `table`, pipes are escaped for you. */
export function code(text: string): string {
  const ticks = "`".repeat(longestRun(text) + 1);
  const padding = /^[` ]|[` ]$|^$/.test(text) ? " " : "";
  return ticks + padding + visible(text) + padding + ticks;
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
