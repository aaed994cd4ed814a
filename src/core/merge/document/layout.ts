import { type Collection, type Document, type Item, isCollection, isTabular } from "./model.js";
import { breaksLine } from "./trivia.js";

/** A file's indent width for maps and for lists. A width is absent if the file has no example of it. */
export type Layout = Partial<Record<Collection["kind"], string>>;

const SAMPLES = 12;
const MAX_COMPARED = 100;

/** How much deeper than its item a collection's lines stand, if it has lines of its own. */
export function stepOf({ indent, value }: Item): string | undefined {
  const first = isCollection(value) && !isTabular(value) ? value.items[0] : undefined;
  return first && breaksLine(first.before) && first.indent.startsWith(indent)
    ? first.indent.slice(indent.length)
    : undefined;
}

const kindOf = ({ style, kind }: Collection) => (style === "flow" ? "map" : kind);

/** The commonest indent widths among a document's first collections. */
export function layoutOf({ stream, syntax }: Document): Layout {
  const steps: Record<Collection["kind"], string[]> = { map: [], list: [] };
  let samples = 0;
  const visit = (item: Item, value: Collection) => {
    const { key } = item;
    const step = key !== undefined || (value.style === "flow" && syntax !== "yaml") ? stepOf(item) : undefined;
    if (step !== undefined) {
      steps[kindOf(value)].push(step);
      samples++;
    }
    for (let index = 0; index < value.items.length && samples < SAMPLES; index++) {
      const each = value.items[index] as Item;
      if (isCollection(each.value)) visit(each, each.value);
    }
  };
  for (const item of stream.items) if (isCollection(item.value)) visit(item, item.value);
  return { map: commonest(steps.map), list: commonest(steps.list) };
}

/** In a tie, the width that reached the highest count first wins. */
function commonest(steps: readonly string[]): string | undefined {
  if (new Set(steps).size <= 1) return steps[0];
  const counts = steps.map((step, index) => steps.slice(0, index).filter((each) => each === step).length);
  return steps[counts.indexOf(Math.max(...counts))];
}

/**
 * Whether most of the maps, or of the lists, that two versions share are indented differently. In a file of mixed
 * styles, one new or removed key can change which step is the commonest, and that is no change of style.
 */
export function isReindented(first: Document, second: Document): boolean {
  const balance = { map: 0, list: 0 };
  let samples = 0;
  const visit = (ours: Collection, theirs: Collection) => {
    const partners = new Map(theirs.items.map((item, index) => [item.key ?? index, item]));
    for (const [index, item] of ours.items.entries()) {
      const other = partners.get(item.key ?? index);
      if (!isCollection(item.value) || !isCollection(other?.value) || item.value.kind !== other.value.kind) continue;
      if (samples++ > MAX_COMPARED) return;
      const steps = [stepOf(item), stepOf(other)];
      const isRoot = ours.style === "stream" && item.value.style === "block";
      if (!isRoot && !steps.includes(undefined)) balance[kindOf(item.value)] += steps[0] === steps[1] ? -1 : 1;
      visit(item.value, other.value);
    }
  };
  visit(first.stream, second.stream);
  return balance.map > 0 || balance.list > 0;
}
