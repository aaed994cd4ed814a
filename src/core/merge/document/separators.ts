import { propertiesOf } from "./inline.js";
import { type Collection, hasStyle, type Item, isBlockScalar, isCollection } from "./model.js";
import { breaksLine, endsInLineComment, hasComment, spacingOf } from "./trivia.js";

/**
 * `frame` with other items. Commas and the space between items depend on position, so they are redone here, after the
 * pattern of the items that `frame` had.
 */
export function withItems(frame: Collection, items: readonly Item[], close = frame.close): Collection {
  const node = { ...frame, items: [...items], close, text: undefined };
  if (frame.style === "table" || frame.style === "dotted") return node;
  if (items.length === 0 && frame.style === "block") {
    const comments = hasComment(close) ? close : "";
    return {
      ...node,
      style: "flow",
      open: `${propertiesOf(frame)} `,
      close: comments,
      text: (frame.kind === "map" ? "{}" : "[]") + comments,
    };
  }
  if (items.length === 0)
    return hasComment(frame.remark + close) || frame.style === "stream" ? node : { ...node, close: "" };

  const lead = frame.style === "stream" ? (item: Item) => item.before : spacer(frame);
  const finalComma = frame.items.at(-1)?.comma ? "," : "";
  // Some files start each line with the comma.
  const usualComma = /^\n\s*,$/.exec(frame.items[0]?.comma ?? "")?.[0] ?? ",";
  let previous: Item | undefined;
  node.items = items.map((item, index) => {
    const before = after(previous, lead(item, index), item.indent, frame);
    const wantsComma = frame.style === "flow" && (index < items.length - 1 || finalComma !== "");
    // A comment in front of a comma outlives the comma.
    const beforeComma = item.comma.slice(0, -1);
    const comma = wantsComma ? item.comma || usualComma : hasComment(beforeComma) ? beforeComma : "";
    previous = before === item.before && comma === item.comma ? item : { ...item, before, comma };
    if (frame.style === "stream" && item.head === "" && item.value.open === " ") {
      previous = { ...previous, value: { ...item.value, open: "\n" } };
    }
    if (frame.style === "stream" && index > 0 && item.head === "" && !before.includes("\n...")) {
      previous = { ...previous, before: `${before.trimEnd()}\n`, head: "---" };
    }
    return previous;
  });
  node.close = after(previous, close, previous?.indent ?? "", frame);
  return node;
}

/** Gives each item the trivia that its position in `frame` calls for. */
function spacer({ items, style, kind }: Collection): (item: Item, index: number) => string {
  const [first, second] = items;
  const opening = spacingOf(first?.before ?? "");
  const opensLine = breaksLine(first?.before ?? "");
  const onePerLine =
    style === "block" || items.every((item, index) => (index === 0 && second) || breaksLine(item.before));
  const oneLine = !items.some((item) => breaksLine(item.before));
  const tight = kind === "map" && first?.value.open === "";
  const between = second && !breaksLine(second.before) ? spacingOf(second.before) : tight ? "" : " ";

  return ({ before, indent }, index) => {
    if (index === 0 && !opensLine) return before === first?.before ? before : opening + before.trimStart();
    if (index === 0 && before.startsWith("\n\n") && !first?.before.startsWith("\n\n"))
      return before.replace(/^\n+/, "\n");
    if (index === 0 || onePerLine) return breaksLine(before) ? before : `\n${indent}${before.trimStart()}`;
    if (hasComment(before)) return before;
    const isMisplaced = breaksLine(before) ? oneLine : before === opening || before === "";
    return isMisplaced ? between : before;
  };
}

/** Keeps trivia from being read as part of the comment or the block scalar that now comes before it. */
function after(previous: Item | undefined, trivia: string, indent: string, frame: Collection): string {
  if (frame.style === "flow") {
    const comment = previous ? previous.trail : frame.remark;
    return endsInLineComment(comment) && !trivia.startsWith("\n") ? `\n${indent}${trivia.trimStart()}` : trivia;
  }
  const holder = previous && blockScalarAtEnd(previous);
  if (!holder) return trivia;
  const text = holder.value.text ?? "";
  const digit = /^.[-+]?(\d)/.exec(text)?.[1];
  // A scalar with no digit and no text has no depth yet: spaces give it none, but a comment would.
  const depth = digit ? holder.indent.length + Number(digit) : /\n( *)[^ \n]/.exec(text)?.[1]?.length;
  const keepsBlanks = /^.\d?\+/.test(text);
  const kept = trivia.replace(/^(?:\n[ \t]*(?=\n))+/, (blanks) =>
    keepsBlanks
      ? ""
      : blanks.replace(/[ \t]+/g, (space) => (space.length > (depth ?? Infinity) || space.includes("\t") ? "" : space)),
  );
  return kept.replace(/^((?:\n *(?=\n))*\n)( *)(?=#)/, (all, blank: string, spaces: string) =>
    spaces.length >= (depth ?? indent.length + 1) ? blank + indent : all,
  );
}

/** The item whose block scalar is the last thing in `item`. */
function blockScalarAtEnd(item: Item): Item | undefined {
  const { value } = item;
  if (!isCollection(value)) return isBlockScalar(value) ? item : undefined;
  const last = hasStyle(value, "block") && value.close === "" ? value.items.at(-1) : undefined;
  return last && blockScalarAtEnd(last);
}

/** Whether a file would have another value without its final line break. */
export function endsInBlockScalar({ items, close }: Collection): boolean {
  const last = items.at(-1);
  return last !== undefined && close === "\n" && blockScalarAtEnd(last) !== undefined;
}
