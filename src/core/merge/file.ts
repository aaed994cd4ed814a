import { isBinary } from "./compare.js";
import { mergeLines, type Sides } from "./lines.js";

export interface FileMergeInput {
  path: string;
  /** Absent in an adoption, or when the baseline is lost. */
  base: Buffer | undefined;
  /** With no `base`: the sides were written apart, so they may be joined. Otherwise the base is lost, and they conflict. */
  adoption?: boolean;
  /** Settles each conflict for this side, so that the result is always clean. */
  prefer?: "repo" | "template";
  repo: Buffer;
  template: Buffer;
  /** The layer to name in conflict markers. */
  layer: string;
}

export { isBinary };

export type FileMerge =
  | { kind: "clean"; bytes: Buffer }
  /** `bytes` holds markers around each disagreement, and everything else merged. */
  | { kind: "conflict"; bytes: Buffer }
  | { kind: "binary" };

export function hasMarkers(bytes: Buffer): boolean {
  return /^(<{7}|>{7})( |\r?$)/m.test(bytes.toString("latin1"));
}

/** Three-way merge of one file's content. */
export function mergeFile(input: FileMergeInput): FileMerge {
  const { base = Buffer.alloc(0), repo, template, layer, prefer } = input;
  if ([base, repo, template].some(isBinary))
    return prefer ? { kind: "clean", bytes: input[prefer] } : { kind: "binary" };
  // Latin-1 maps bytes to characters one to one, so text in any encoding comes back as it went in.
  const text = (bytes: Buffer) => bytes.toString("latin1");
  const regions = mergeLines({ base: text(base), repo: text(repo), template: text(template) }).map((region) =>
    prefer && typeof region !== "string" ? region[prefer] : region,
  );
  const label = text(Buffer.from(layer));
  const merged = regions.map((region) => (typeof region === "string" ? region : drawMarkers(region, label)));
  const kind = regions.every((region) => typeof region === "string") ? "clean" : "conflict";
  return { kind, bytes: Buffer.from(merged.join(""), "latin1") };
}

function drawMarkers({ base, repo, template }: Sides<string>, layer: string): string {
  const block = (text: string) => (text === "" || text.endsWith("\n") ? text : `${text}\n`);
  return `<<<<<<< repo\n${block(repo)}||||||| base\n${block(base)}=======\n${block(template)}>>>>>>> ${layer}\n`;
}
