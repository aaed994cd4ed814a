// Files with every awkward spelling, and edits made to them as a person would: blindly, line by line.
import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { formatOf } from "../../../src/core/merge/document/format.js";

const directory = new URL("fixtures/", import.meta.url);

/** They end in `.txt` so that no formatter tidies them. */
export const MESSY = readdirSync(directory).map((name) => {
  const path = name.replace(/\.txt$/, "");
  return { path, format: formatOf(path), text: readFileSync(new URL(name, directory), "utf8") };
});

const indentOf = (line) => /^\s*/.exec(line)[0];

const SCRIBBLES = {
  remove: () => [],
  blank: (line) => ["", line],
  comment: (line, tag, mark) => [`${indentOf(line)}${mark} ${tag}`, line],
  commentOut: (line, _, mark) => [`${indentOf(line)}${mark} ${line.trim()}`],
  remark: (line, tag, mark) => [`${line} ${mark} ${tag}`],
  reword: (line, tag) => [line.replace(/[a-z]+(?=[^a-z]*$)/, tag)],
  rename: (line, tag) => [line.replace(/[a-z]+/, tag)],
  copy: (line, tag) => [line, line.replace(/[a-z]+/, tag)],
  indent: (line) => [`  ${line}`],
};

/** Up to three scribbles, each a few lines from a place that the test picks. */
export const scribbles = fc.array(fc.tuple(fc.nat(5), fc.constantFrom(...Object.keys(SCRIBBLES), "swap")), {
  minLength: 1,
  maxLength: 3,
});

export function scribbled({ text, format }, place, edits, side) {
  const lines = text.trimEnd().split("\n");
  for (const [index, [offset, kind]] of edits.entries()) {
    const at = (place + offset) % lines.length;
    if (kind === "swap") lines.splice(at, 2, ...lines.slice(at, at + 2).reverse());
    else lines.splice(at, 1, ...SCRIBBLES[kind](lines[at], side + "xyz"[index], format === "json" ? "//" : "#"));
  }
  return `${lines.join("\n")}\n`;
}
