import { mergeLines, type Sides } from "./lines.js";

export interface FileMergeInput {
  path: string;
  /** Absent in an adoption, or when the baseline is lost. */
  base: Buffer | undefined;
  repo: Buffer;
  template: Buffer;
  /** The layer to name in conflict markers. */
  layer: string;
}

export type FileMerge =
  | { kind: "clean"; bytes: Buffer }
  /** `bytes` holds markers around each disagreement, and everything else merged. */
  | { kind: "conflict"; bytes: Buffer }
  | { kind: "binary" };

/** Git's own test: a NUL among the first 8,000 bytes. */
export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8000).includes(0);
}

export function hasMarkers(bytes: Buffer): boolean {
  return /^(<{7}|>{7})( |\r?$)/m.test(bytes.toString("latin1"));
}

/** Three-way merge of one file's content. */
export function mergeFile({ base = Buffer.alloc(0), repo, template, layer }: FileMergeInput): FileMerge {
  if ([base, repo, template].some(isBinary)) return { kind: "binary" };
  // Latin-1 maps bytes to characters one to one, so text in any encoding comes back as it went in.
  const text = (bytes: Buffer) => bytes.toString("latin1");
  const regions = mergeLines({ base: text(base), repo: text(repo), template: text(template) });
  const label = text(Buffer.from(layer));
  const merged = regions.map((region) => (typeof region === "string" ? region : drawMarkers(region, label)));
  const kind = regions.every((region) => typeof region === "string") ? "clean" : "conflict";
  return { kind, bytes: Buffer.from(merged.join(""), "latin1") };
}

function drawMarkers({ base, repo, template }: Sides<string>, layer: string): string {
  const block = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  return `<<<<<<< repo\n${block(repo)}||||||| base\n${block(base)}=======\n${block(template)}>>>>>>> ${layer}\n`;
}
