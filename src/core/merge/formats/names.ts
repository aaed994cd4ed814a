import { formatOf } from "../document/format.js";
import { readerOf } from "../keyed/readers.js";

/** Whether `file#/key` pointers work in a file of this name. */
export const hasKeys = (path: string) => formatOf(path) !== undefined || readerOf(path) !== undefined;
