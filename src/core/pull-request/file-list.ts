import { deflateRawSync, inflateRawSync } from "node:zlib";
import * as v from "valibot";

// A part of a pull request's mark, and so a stored format.

const MarkedFile = v.object({
  /** The desired content at that path. */
  id: v.string(),
  /** The `rev` that the change gives the path in the state. Only a revert takes the repo below it again. */
  rev: v.optional(v.number()),
  /** For the managed config, which has no `rev`: what the repo had before. */
  was: v.optional(v.string()),
  /** The commit of the policy from which the repo last had that path, abbreviated. */
  since: v.optional(v.string()),
});
export type MarkedFile = v.InferOutput<typeof MarkedFile>;

const Files = v.array(v.tuple([v.string(), MarkedFile]));
const Lists = v.object({ files: Files, declined: Files, reverted: Files });

/**
 * The pull request's own `files`, and those that the repo had `declined` or `reverted` when it was written. A forge
 * shows us only the last few pull requests, so each mark carries those forward.
 */
export type FileLists = Record<keyof typeof Lists.entries, ReadonlyMap<string, MarkedFile>>;

const MAX_BYTES = 4 * 2 ** 20;

export function packFileLists({ files, declined, reverted }: FileLists): string {
  const json = JSON.stringify({ files: [...files], declined: [...declined], reverted: [...reverted] });
  return deflateRawSync(json).toString("base64url");
}

/** `undefined` for a list that somebody has mangled. */
export function unpackFileLists(packed: string): FileLists | undefined {
  try {
    const json = inflateRawSync(Buffer.from(packed, "base64url"), { maxOutputLength: MAX_BYTES }).toString();
    const { files, declined, reverted } = v.parse(Lists, JSON.parse(json));
    return { files: new Map(files), declined: new Map(declined), reverted: new Map(reverted) };
  } catch {
    return undefined;
  }
}
