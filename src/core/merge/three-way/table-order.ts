import type { Document, Item } from "../document/model.js";
import { originsOf } from "../text/diff.js";
import { mapSides, type Sides } from "../text/lines.js";

/** The keys in a header, each with an end mark so that one path can be told to lie inside another. */
const keysOf = ({ spelling }: Item) => `${spelling?.path.replace(/^\[+/, "")}\0`;

/**
 * Where each statement of a merged TOML file goes. A table may stand anywhere in a file, which the tree does not show,
 * so one that the template added or moved is put above the table that follows it there.
 *
 *   repo       [a] [own] [c]
 *   template   [a] [b] [c]
 *   result     [a] [own] [b] [c]
 */
export function tableOrder(documents: Sides<Document>): Document["order"] {
  if (!documents.repo.order && !documents.template.order) return undefined;
  const headers = mapSides(documents, (document) => document.headers ?? []);
  const paths = mapSides(headers, (items) => items.map(keysOf));
  const order = new Map(documents.repo.order);
  for (const [index, { spelling }] of headers.repo.entries()) order.set(spelling, index);
  const ours = new Map(headers.repo.map((item) => [keysOf(item), item] as const).reverse());
  // The place of what is in an array of tables is data, which the tree does show.
  const arrays = new Set([...headers.repo, ...headers.template].filter(({ key }) => key === undefined).map(keysOf));
  const isInArray = (path: string) =>
    [...path.matchAll(/\0/g)].some(({ index }) => arrays.has(path.slice(0, index + 1)));
  const known = new Set(paths.base);

  const origins = originsOf(paths.base, paths.template);
  let next = headers.repo.length;
  for (const [index, header] of [...headers.template.entries()].reverse()) {
    const path = keysOf(header);
    const own = ours.get(path)?.spelling;
    const isNewToBoth = own && !known.has(path);
    if (origins[index] === -1 && !isNewToBoth && !isInArray(path)) {
      next -= 1 / (headers.template.length + 1);
      order.set(own ?? header.spelling, next);
    } else if (own) next = order.get(own) ?? next;
  }
  return order;
}
