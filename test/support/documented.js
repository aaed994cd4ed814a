import { readFileSync } from "node:fs";

/** The whole files that a page of the manual shows, by the comment on their first line. */
export function documented(page) {
  const blocks = readFileSync(`docs/${page}.md`, "utf8").matchAll(/^```yaml\n# (\..+)\n([\s\S]*?)^```$/gm);
  return Object.fromEntries([...blocks].map(([, name, text]) => [name, text]));
}
