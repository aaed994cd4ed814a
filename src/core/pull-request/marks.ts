import type { Writes } from "../tree.js";
import { sha256 } from "../tree.js";
import { type FileLists, packFileLists, unpackFileLists } from "./file-list.js";

// Trailers and pull request marks are a stored format: every later release must read what this one writes.

export function digest(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 24);
}

/** Identifies what a commit does, whichever commit it is rebased onto. */
export function contentDigest(writes: Writes): string {
  return digest([...writes].map(([path, entry]) => `${path}\0${entry?.mode ?? ""} ${entry?.id ?? ""}`).sort());
}

export interface Trailers {
  /** The change's id. This trailer marks the commit as ours. */
  change: string;
  /** The `contentDigest` of the commit. If it no longer fits, a person has amended it. */
  content?: string;
  /** The parent, if that was the base's tip. While it still is the parent, no person's commit lies beneath. */
  base?: string;
  /** Tells which commands gave which files, so that they need not run again. */
  refresh?: string;
}

export const CHANGE_TRAILER = "Stagefreight-Change";
const TRAILER_NAMES = {
  change: CHANGE_TRAILER,
  content: "Stagefreight-Content",
  base: "Stagefreight-Base",
  refresh: "Stagefreight-Refresh",
};

export function withTrailers(message: string, trailers: Trailers): string {
  const lines = Object.entries(trailers)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${TRAILER_NAMES[key as keyof Trailers]}: ${value}`);
  return `${message.trim()}\n\n${lines.join("\n")}\n`;
}

/** Adds to the trailers with which `message` ends. */
export function withSignOff(message: string, person: string | undefined): string {
  return person === undefined ? message : `${message}Signed-off-by: ${person}\n`;
}

export function readTrailers(message: string): Trailers | undefined {
  const read = (key: keyof Trailers) =>
    [...message.matchAll(new RegExp(`^${TRAILER_NAMES[key]}: (\\w+)\\s*$`, "gm"))].at(-1)?.[1];
  const change = read("change");
  return change === undefined
    ? undefined
    : { change, content: read("content"), base: read("base"), refresh: read("refresh") };
}

/** What we note, unseen, at the end of a pull request's text. One that we closed ourselves has no mark. */
export interface Mark {
  change: string;
  /** A digest of what we last set. While it fits we leave the pull request alone, and people's edits to it stay. */
  shown: string;
  /** We turned auto-merge on. */
  automerge?: boolean;
  /** A command failed on this change. */
  failed?: boolean;
  /** The `now` that the change was rendered with, without which a declined change would not be known again. */
  now?: string;
  /** Identifies the policy that it comes from. */
  policy?: string;
  /** The repo's location in that policy's catalog. */
  at?: string;
  /** Without these, `change` stands for all that the pull request brings. */
  lists?: FileLists;
}

const MARK = /^<!-- stagefreight:(change=\S+) -->/gm;

/** Lists that would take more than `limit` bytes are left out. */
export function writeMark(
  { change, shown, automerge, failed, now, policy, at, lists }: Mark,
  limit = Number.POSITIVE_INFINITY,
) {
  const packed = lists && packFileLists(lists);
  const files = packed !== undefined && packed.length <= limit ? packed : undefined;
  const flags = { automerge: automerge ? "on" : undefined, failed: failed ? "yes" : undefined };
  const fields = Object.entries({ change, shown, ...flags, now, policy, at, files });
  return `<!-- stagefreight:${new URLSearchParams(fields.filter((field): field is [string, string] => field[1] !== undefined))} -->`;
}

export function readMark(body = ""): Mark | undefined {
  const fields = new URLSearchParams([...body.matchAll(MARK)].at(-1)?.[1]);
  const [change, shown = "", now, policy, at, files] = ["change", "shown", "now", "policy", "at", "files"].map(
    (name) => fields.get(name) ?? undefined,
  );
  if (change === undefined) return undefined;
  const lists = files === undefined ? undefined : unpackFileLists(files);
  const failed = fields.has("failed") || undefined;
  return { change, shown, automerge: fields.has("automerge"), failed, now, policy, at, lists };
}

/** The same text with another mark. */
export function withMark(body: string, mark: Mark): string {
  return body.replace(MARK, () => writeMark(mark));
}
