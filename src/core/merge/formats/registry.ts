import type { MergeFormat } from "./format.js";
import { mergeKeyed } from "./keyed.js";
import { mergeLineSet } from "./line-set.js";
import { mergeStructured } from "./structured.js";

/** Asked in order. A file that none of them takes merges by lines. */
export const FORMATS: readonly MergeFormat[] = [mergeStructured, mergeLineSet, mergeKeyed];
