import { isUtf8 } from "node:buffer";

/**
 * The encoding in which to read versions of a file that will be written out again. Latin-1 maps bytes to characters
 * one to one, so text in any other encoding comes back as it went in.
 */
export function encodingOf(versions: readonly Buffer[]): "utf8" | "latin1" {
  return versions.every((bytes) => isUtf8(bytes)) ? "utf8" : "latin1";
}

export const BOM = "\xef\xbb\xbf";

/** Takes UTF-8's byte order mark off a text that was read as Latin-1. */
export function splitMark(text: string): [mark: string, rest: string] {
  return text.startsWith(BOM) ? [BOM, text.slice(BOM.length)] : ["", text];
}
