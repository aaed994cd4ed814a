// The files of the simulation. Each has a one-letter name that its text repeats, so it is known again after a move, and
// three keys. Every value is a token that only one edit ever made up: `p7` is the policy's, and `r8` a person's.
import { parseDocument } from "yaml";

/** `a` and `d` merge by lines, the others by keys. A group may take `ci/`. */
export const PATHS = { a: "a.txt", b: "b.yml", c: "ci/c.json", d: "ci/d.txt" };
export const KEYS = [0, 1, 2];

const line = (name, key, value) => (name === "c" ? `  "${key}": "${value}",\n` : `${key}: ${value}\n`);
const heading = (name, key) => line(name, `${name}_part${key}`, `of file ${name}`);
const keyLine = (name, key) => new RegExp(`^\\W*${name}${key}\\b.*\\n`, "m");

export function newFile(name, token) {
  const parts = KEYS.map((key) => line(name, `${name}_gap${key}`, name.repeat(30)) + heading(name, key));
  const text = name === "c" ? `{\n${parts.join("")}  "c_end": true\n}\n` : `${parts.join("")}${name}_end: true\n`;
  return withValue(text, name, 0, token);
}

/** Sets a key, or with no `value` removes it. A new key goes into the part `place`. */
export function withValue(text, name, key, value, place = key) {
  const fresh = value ? line(name, name + key, value) : "";
  if (keyLine(name, key).test(text)) return text.replace(keyLine(name, key), fresh);
  return text.replace(heading(name, place), (found) => found + fresh);
}

export const tokensIn = (text = "") => text.match(/\b[pr]\d+\b/g) ?? [];
export const valueAt = (text, name, key) => tokensIn(keyLine(name, key).exec(text)?.[0])[0];
export const nameOf = (text = "") => /\b([a-d])_part/.exec(text)?.[1];

/** The paths and texts that people read: all but the state and the config. */
export const visible = (files) => Object.entries(files).filter(([path]) => !path.startsWith("."));
export const pathOf = (files, name) =>
  visible(files).find(([path, text]) => !path.endsWith(".rej") && nameOf(text) === name)?.[0];

/** The title that the policy's config gives its satellites, or that a satellite's managed config has. */
export const titleIn = (files) =>
  /\btitle: (t\d+)/.exec(files[".stagefreight/managed.yml"] ?? files[".stagefreight.yml"])?.[1];

const CONFLICT = /^<{7}.*\n([\s\S]*?)(?:^\|{7}.*\n[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}.*\n/gm;
const hasMarkers = (text = "") => /^[<>]{7}/m.test(text);
export const isInConflict = (text, name, key) => keyLine(name, key).test(text.match(CONFLICT)?.join("") ?? "");
export const resolved = (text, side) => text.replace(CONFLICT, side === "keep" ? "$1" : "$2");

/** The tokens of all files. What a conflict shows as the common base is no part of either side. */
export const tokensOf = (files) =>
  new Set(visible(files).flatMap(([, text]) => tokensIn(text.replace(CONFLICT, "$1$2"))));

/** The paths at which a conflict waits. */
export const conflictsIn = (files) =>
  visible(files).flatMap(([path, text]) => (path.endsWith(".rej") ? path.slice(0, -4) : hasMarkers(text) ? path : []));

/** What is wrong with the files, apart from the conflicts that `base` has already. */
export function faultIn(files, base = {}) {
  const old = conflictsIn(base);
  const conflict = conflictsIn(files).find((path) => !old.includes(path));
  if (conflict) return `${conflict} has a conflict`;
  // JSON is YAML too, and so are the text files. This parser refuses a key that stands twice.
  const isBroken = ([path, text]) =>
    !path.endsWith(".rej") && !old.includes(path) && text !== base[path] && parseDocument(text).errors.length > 0;
  const broken = visible(files).find(isBroken);
  return broken && `${broken[0]} is not valid`;
}
