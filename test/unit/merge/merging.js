import { expect, it } from "vitest";
import { mergeFile } from "../../../src/core/merge/merge-file.js";
import { drawMarkers } from "../../../src/core/merge/text/markers.js";

/** Merges three texts. The result is `{ kind, text }`. */
export async function merge(path, base, repo, template, options) {
  const bytes = (text) => (text === undefined ? undefined : Buffer.from(text));
  const input = { path, base: bytes(base), repo: bytes(repo), template: bytes(template), ...options };
  const merged = mergeFile(input);
  const written = merged.kind === "conflict" ? drawMarkers(merged, "node") : merged.bytes;
  return { kind: merged.kind, text: written?.toString() };
}

export const clean = (text) => ({ kind: "clean", text });
export const conflict = (text) => ({ kind: "conflict", text });
export const markers = (repo, base, template) =>
  `<<<<<<< repo\n${repo}||||||| base\n${base}=======\n${template}>>>>>>> node\n`;

/** Each row is a name, then the base, the repo's version, the template's and the result. */
export const merges = (path, rows) =>
  it.each(rows)("%s", async (_, base, repo, template, result) => {
    expect(await merge(path, base, repo, template)).toEqual(
      result.includes("<<<<<<<") ? conflict(result) : clean(result),
    );
  });
