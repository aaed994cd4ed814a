/**
 * A package belongs in one section of a manifest, and a merge key by key can leave it in two:
 *
 *   repo       { dependencies: { a: 1 } }
 *   template   { devDependencies: { a: 2 } }
 *   result     a conflict at /devDependencies/a, whose winner says which section has `a`
 */
import { groupBy } from "../../collections.js";
import { type Collection, childItems, type Document, type Item } from "../document/model.js";
import { withItems } from "../document/separators.js";
import { type Choose, childPointer } from "../text/conflict.js";
import { mapSides, type Sides } from "../text/lines.js";
import { itemSource } from "./item-versions.js";

/** npm's and Composer's. `peerDependencies` is not among them: a peer is usually in `devDependencies` too. */
const SECTION = /^(dependencies|devDependencies|optionalDependencies|require|require-dev)$/;

const isSection = ({ key = "", value }: Item) => SECTION.test(key) && value.kind === "map";

/** By package, each place that lists it. */
function listingsIn({ items }: Collection) {
  const listings = childItems(items[0])
    .filter(isSection)
    .flatMap((section) => childItems(section).map((item) => ({ section: section.key as string, item })));
  return groupBy(listings, ({ item }) => item.key ?? "");
}

/** The documents of a merge, less the losing entry of each package that they list more often than either side does. */
export function withoutDoubleListings(merged: Collection, documents: Sides<Document>, choose: Choose): Collection {
  const doubles = [...listingsIn(merged)].filter(([, listings]) => listings.length > 1);
  if (doubles.length === 0) return merged;
  const sides = mapSides(documents, ({ stream }) => listingsIn(stream));
  const losers = new Set<Item>();
  for (const [name, listings] of doubles) {
    const versions = mapSides(sides, (known) => known.get(name) ?? []);
    const [incoming] = versions.template;
    if (!incoming || listings.length <= Math.max(versions.repo.length, versions.template.length)) continue;
    const winner = choose({
      pointer: [incoming.section, name].reduce(childPointer, ""),
      // With its section in the text, this is never taken for a mere race between two versions.
      ...mapSides(versions, (each) => each.map(({ section, item }) => `${section}: ${itemSource(item)}`).join("\n")),
    });
    for (const { section, item } of listings) {
      if (!versions[winner].some((each) => each.section === section)) losers.add(item);
    }
  }
  if (losers.size === 0) return merged;

  const root = merged.items[0] as Item;
  const sections = childItems(root).flatMap((section) => {
    const kept = childItems(section).filter((item) => !losers.has(item));
    if (kept.length === childItems(section).length) return section;
    return kept.length > 0 ? { ...section, value: withItems(section.value as Collection, kept) } : [];
  });
  return withItems(merged, merged.items.with(0, { ...root, value: withItems(root.value as Collection, sections) }));
}
