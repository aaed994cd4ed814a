import type { MergeFormat } from "./format.js";
import { keyed } from "./keyed.js";
import { lineSets } from "./line-set.js";
import { structured } from "./structured.js";

/** The first that matches a path merges it. */
export const FORMATS: readonly MergeFormat[] = [structured, lineSets, keyed];
