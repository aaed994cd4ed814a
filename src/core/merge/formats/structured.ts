import { formatOf } from "../document/format.js";
import { mergeStructured } from "../three-way/merge-structured.js";
import type { MergeFormat } from "./format.js";

/** JSON, YAML and TOML. */
export const structured: MergeFormat = {
  matches: (path) => formatOf(path) !== undefined,
  merge({ path, texts, adoption, resolve }) {
    const format = formatOf(path);
    return format && mergeStructured(texts, format, adoption, resolve);
  },
};
