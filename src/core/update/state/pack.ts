import { constants, gunzipSync, gzipSync } from "node:zlib";
import { MAX_FILE_MEGABYTES } from "../../data/limits.js";
import { ReconcileError } from "../../errors.js";
import { memoize, once } from "../../memo.js";
import { isOpaque } from "../../merge/text/compare.js";
import { gather } from "../../need.js";
import { deferredEntry, type Entry, entryOf, MODE } from "../../tree.js";

/*
 * A pack is a gzip file of records, each a line with a git blob id and a size, and then the content:
 *
 *   d00491fd7e5bb6fa28c517a0bb32b8b506539d4d 2\n1\n
 *
 * Another zlib may compress the same records to other bytes, so nothing compares packs.
 */

const MAX_UNPACKED_MEGABYTES = 256;
const MAX_RECORDS = 1_000_000;
/** A binary file is only compared by id. From this size on its record ends in `omitted`, and has no content. */
export const LARGE_BYTES = 2 ** 18;
const HEADER = /^([\da-f]{40}) (\d{1,9})( omitted)?\n/;
const MAX_HEADER_BYTES = 64;

/** About one record in 64 ends a gzip member. A change then leaves the other members alike, and git stores them once. */
const endsMember = (id: string) => id < "04";

function tooLarge(limit: string): ReconcileError {
  const message = `The template's files are too large to keep as a baseline: they take more than ${limit}.`;
  return new ReconcileError("limit", { message, hint: "Leave the largest out of the template." });
}

/** The pack of `entries`, compressed on first use. May throw a `Need`. */
export function packOf(entries: readonly Entry[]): Entry {
  const records = gather(entries, ({ id, bytes }) => {
    const isOmitted = bytes.length >= LARGE_BYTES && isOpaque(bytes);
    return { id, header: `${id} ${bytes.length}${isOmitted ? " omitted" : ""}\n`, content: isOmitted ? [] : [bytes] };
  });
  const size = records.reduce((sum, { header, content }) => sum + header.length + (content[0]?.length ?? 0), 0);
  if (size > MAX_UNPACKED_MEGABYTES * 2 ** 20) throw tooLarge(`${MAX_UNPACKED_MEGABYTES} MB`);

  const packed = once(() => {
    const members: Buffer[] = [];
    let parts: Buffer[] = [];
    records.forEach(({ id, header, content }, index) => {
      parts.push(Buffer.from(header), ...content);
      if (!endsMember(id) && index < records.length - 1) return;
      members.push(gzipSync(Buffer.concat(parts), { level: constants.Z_BEST_SPEED }));
      parts = [];
    });
    const bytes = Buffer.concat(members);
    if (bytes.length > MAX_FILE_MEGABYTES * 2 ** 20) throw tooLarge(`${MAX_FILE_MEGABYTES} MB, compressed`);
    return entryOf(bytes);
  });
  return deferredEntry({ mode: MODE.file }, packed);
}

function inflate(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_UNPACKED_MEGABYTES * 2 ** 20, chunkSize: 2 ** 18 });
  } catch {
    return Buffer.alloc(0);
  }
}

const unpack = memoize((pack: Entry) => {
  const bytes = inflate(pack.bytes);
  const records = new Map<string, () => Entry | undefined>();
  for (let at = 0; records.size < MAX_RECORDS; ) {
    const [header, id = "", digits, omitted] = HEADER.exec(bytes.toString("latin1", at, at + MAX_HEADER_BYTES)) ?? [];
    const size = Number(digits);
    if (!header || size > MAX_FILE_MEGABYTES * 2 ** 20 || records.has(id)) break;
    const start = at + header.length;
    at = omitted ? start : start + size;
    const read = () => {
      // Zeros count as binary, as the omitted content did, so no merge uses them.
      if (omitted) return { id, mode: MODE.file, bytes: Buffer.alloc(size) };
      const entry = entryOf(bytes.subarray(start, start + size));
      return entry.id === id ? entry : undefined;
    };
    records.set(id, once(read));
  }
  return records;
});

/** The content with this id, unless the pack lacks it or is damaged. May throw a `Need`. */
export function readFromPack(pack: Entry, id: string): Entry | undefined {
  return unpack(pack).get(id)?.();
}
