import { childPointer } from "../text/conflict.js";
import { versionAt } from "./recognize.js";

export interface Version {
  /** What it is the version of, if its line says so. */
  name: string | undefined;
  /** As it is written, without its operator. */
  text: string;
  operator: string;
  /** Empty for a hash that names no version. */
  numbers: number[];
  prerelease: string;
  /** The commit or digest that it is pinned to. */
  hash: string;
  isOwn: boolean;
}

/** A text split into its versions and the `rest`, which leaves out space and quotes that mean nothing. */
export interface Versioned {
  rest: string;
  versions: Version[];
}

export const SLOT = "\0";
const MAX_LINE = 500;

const PRERELEASE = String.raw`[-.]?(?:alpha|beta|rc|dev|preview|pre|next|canary|snapshot|edge|[ab](?=\d))(?:[.-]?\d+)*(?![a-z])|-(?:0\.)?\d{14}-[\da-f]{12}`;
const NUMBER = new RegExp(
  String.raw`((?:[<>=!~]=|~>|[<>=^~])\s*)?(?<![\d.])(v?(\d+(?:\.\d+)*)(?:\.[x*]\b|\.\*)?(${PRERELEASE})?)`,
  "gi",
);
const BEFORE_HASH = String.raw`(?<=@|(?:rev|ref|commit|sha)["']?\s?[:=]\s?["']?)`;
/** `@0a1b2c # v4.1.0`, and pre-commit's `rev: 0a1b2c  # frozen: v4.1.0`. */
const PIN = new RegExp(
  String.raw`${BEFORE_HASH}([\da-f]{4,64})(["']?)\s+#\s*(?:frozen:\s*|tag=|pin\s*@|ratchet:\S+@)?(v?\d[\w.-]*)`,
);
const DIGEST = new RegExp(String.raw`@sha256:[\da-f]+|\+sha\d+\.[\da-f]+|${BEFORE_HASH}[\da-f]{40}\b`);
/** A line that opens a block: `versions:`, `"dependencies": {` or `deps =`. */
const OPENER = /([\w.-]+)["']?\s*[:=]\s*[[{]?\s*$/;

/** Whether a line has a hash with its version in a comment. */
export const isPinned = (line: string) => PIN.test(line);

/** Finds the versions in some lines of the file at `path`, which stand at `pointer`. */
export function readVersions(path: string, pointer: string, text: string): Versioned {
  const versions: Version[] = [];
  const open: Array<{ indent: number; pointer: string }> = [];
  const lines = text.split("\n").map((line, index) => {
    if (line.length > MAX_LINE) return line;
    const indent = line.search(/[^\s-]|$/);
    while (line.trim() !== "" && indent <= (open.at(-1)?.indent ?? -1)) open.pop();
    const parent = open.at(-1)?.pointer ?? pointer;
    const key = OPENER.exec(line)?.[1];
    // The pointer of an entry ends in its key already.
    if (key) open.push({ indent, pointer: index === 0 && pointer !== "" ? parent : childPointer(parent, key) });
    const read = /\d/.test(line) ? readLine(path, parent, line) : { rest: line, versions: [] };
    versions.push(...read.versions);
    return read.rest;
  });
  return { rest: lines.map(withoutLayout).join(""), versions };
}

/** In a command, quotes decide what a variable or a wildcard becomes, and a space parts two words. */
function withoutLayout(line: string): string {
  const unquoted = /\$(?!\{\{)|[`*]/.test(line) ? line : line.replace(/["']/g, "");
  return unquoted.replace(/(?<=\w)\s+(?=[\w$/.*-])/g, "\x01").replace(/\s/g, "");
}

function readLine(path: string, pointer: string, written: string): Versioned {
  const hash = PIN.exec(written)?.[1] ?? DIGEST.exec(written)?.[0] ?? "";
  const line = written.replace(PIN, "$3$2").replace(DIGEST, "");
  const numbers = [...line.matchAll(NUMBER)].map((match) => {
    const [all, operator = "", text = "", number = "", prerelease = ""] = match;
    const [before, after] = [line.slice(0, match.index), line.slice(match.index + all.length)];
    const kind = versionAt({
      path,
      pointer,
      before,
      operator,
      number: text.startsWith("v") ? `v${number}` : number,
      after,
    });
    return { kind, name: kind && nameIn(before), number, text, prerelease, operator: operator.trim() };
  });
  const versions: Version[] = [];
  let index = 0;
  const rest = line.replace(NUMBER, (all) => {
    const { number, kind: ownKind, ...version } = numbers[index++] as (typeof numbers)[number];
    // A download's address repeats its version in the name of the file.
    const twin = numbers.find((each) => each.kind && each.number === number && number.includes("."));
    const kind = ownKind ?? twin?.kind;
    if (!kind) return all;
    versions.push({
      ...version,
      name: ownKind ? version.name : twin?.name,
      numbers: number.split(".").map(Number),
      hash,
      isOwn: kind === "own",
    });
    return SLOT;
  });
  if (hash === "" || versions.length > 0) return { rest, versions };
  return {
    rest: rest + SLOT,
    versions: [{ name: nameIn(line), text: hash, operator: "", numbers: [], prerelease: "", hash, isOwn: false }],
  };
}

function nameIn(text: string): string | undefined {
  const words = text.match(/@?[A-Za-z_][\w./-]*\w/g) ?? [];
  return words.findLast((word) => !/^(version|rev|ref|tag)$/i.test(word));
}

const STAGES = [/^dev/, /^a/, /^b/, /^rc/];

function comparePrereleases(first: string, second: string): number {
  if (first === "" || second === "") return second.length - first.length;
  const [a = "", b = ""] = [first, second].map((text) => text.toLowerCase().replace(/^[-.]/, ""));
  if (/^[a-z]*/.exec(a)?.[0] === /^[a-z]*/.exec(b)?.[0]) return a.localeCompare(b, "en", { numeric: true });
  const [from = -1, to = -1] = [a, b].map((text) => STAGES.findIndex((stage) => stage.test(text)));
  return from < 0 || to < 0 ? Number.NaN : from - to;
}

/** Above zero if `a` is the higher, and NaN if there is no telling: `v4` may well stand for more than `v4.1.0`. */
export function compareVersions(a: Version, b: Version): number {
  const isBound = [a, b].every(({ operator }) => /[<>^~]/.test(operator));
  if (a.numbers.length === 0 || b.numbers.length === 0) return a.text === b.text ? 0 : Number.NaN;
  for (let index = 0; index < Math.max(a.numbers.length, b.numbers.length); index++) {
    const [first = isBound ? 0 : Number.NaN, second = isBound ? 0 : Number.NaN] = [a.numbers[index], b.numbers[index]];
    if (first !== second) return first - second;
  }
  return comparePrereleases(a.prerelease, b.prerelease);
}
