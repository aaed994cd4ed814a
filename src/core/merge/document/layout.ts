import { remember } from "../../memo.js";
import { breaksLine } from "./gaps.js";
import { type Collection, type Document, type Item, isCollection, isTabular } from "./model.js";

/** How much deeper than their key a file sets the entries of a map and the items of a list, where it shows that. */
export type Layout = Partial<Record<Collection["kind"], string>>;

const SAMPLES = 12;

/** The steps that most of a document's first collections take. */
export function layoutOf({ stream, syntax }: Document): Layout {
  const layout: Layout = {};
  const votes = new Map<string, { count: number }>();
  const most = { map: 0, list: 0 };
  let samples = 0;
  const visit = ({ key, indent, value }: Item) => {
    if (!isCollection(value)) return;
    const [first] = value.items;
    const steps = key !== undefined || (value.style === "flow" && syntax !== "yaml");
    if (first && steps && !isTabular(value) && breaksLine(first.before) && first.indent.startsWith(indent)) {
      const kind = value.style === "flow" ? "map" : value.kind;
      const step = first.indent.slice(indent.length);
      const vote = remember(votes, kind + step, () => ({ count: 0 }));
      if (++vote.count > most[kind]) [most[kind], layout[kind]] = [vote.count, step];
      samples++;
    }
    for (const item of value.items) if (samples < SAMPLES) visit(item);
  };
  for (const item of stream.items) visit(item);
  return layout;
}
