import { inline } from "./inline.js";
import { type Collection, type Document, type Item, isCollection, isTabular, type Node } from "./model.js";
import { printKey } from "./print-scalar.js";
import { commentsOf } from "./trivia.js";

/** A line or a whole table, with its place in the source if it had one. */
interface Statement {
  text: string;
  position: number | undefined;
}

export const pathOf = (keys: readonly string[]) => `=${keys.join("\0")}`;
export const headerPath = (keys: readonly string[], inList: boolean) => (inList ? "[[" : "[") + pathOf(keys);

const spellPath = (keys: readonly string[]) => keys.map((key) => printKey(key, "toml")).join(".");

/** Flattens a tree of tables into headers and lines. */
export function printTables(root: Item, order: Document["order"], printNode: (node: Node) => string): string {
  const tables: Statement[] = [];

  const printLine = (item: Item, keys: string[]) => {
    const value = isTabular(item.value) ? inline(item.value, "toml") : item.value;
    const head = item.spelling?.path === pathOf(keys) ? item.head : `${spellPath(keys)} =`;
    const open = head === item.head ? value.open : " ";
    return (item.before.includes("\n") ? item.before : "\n") + head + open + printNode(value) + item.trail;
  };

  const addTable = (holder: Item, path: string[], isOrdered: boolean) => {
    const table: Statement = { text: "", position: isOrdered ? order?.get(holder.spelling) : undefined };
    const count = tables.push(table);
    const lines: Statement[] = [];
    const addItems = (map: Collection, prefix: string[]) => {
      for (const item of map.items) {
        const { value } = item;
        const keys = [...prefix, item.key ?? ""];
        if (!isCollection(value) || !hasStatements(value)) {
          lines.push({ text: printLine(item, keys), position: order?.get(item.spelling) });
        } else if (value.style === "dotted") {
          lines.push({ text: commentsIn(item.before), position: undefined });
          addItems(value, keys);
        } else if (value.kind === "map") addTable(item, [...path, ...keys], isOrdered);
        else {
          // The order of an array's tables is data, so it beats their old places.
          const places = value.items.flatMap((each) => order?.get(each.spelling) ?? []);
          const unmoved = places.every((position, index) => position >= (places[index - 1] ?? 0));
          let position = isOrdered ? places.toSorted((a, b) => a - b)[0] : undefined;
          tables.push({ text: commentsIn(item.before), position });
          for (const each of value.items) {
            const start = tables.length;
            addTable(each, [...path, ...keys], isOrdered && unmoved);
            // A new table must follow all that belongs to the one before it.
            for (const table of tables.slice(start))
              if (table.position !== undefined) position = Math.max(position ?? 0, table.position);
            tables.push({ text: "", position });
          }
          tables.push({ text: commentsIn(value.close), position: undefined });
        }
      }
      const last = map.items.at(-1)?.value;
      const endsInTable = isCollection(last) && last.style === "table" && hasStatements(last);
      (endsInTable ? tables : lines).push({ text: commentsIn(map.close), position: undefined });
    };
    addItems(holder.value as Collection, []);

    table.text = inPlace(lines);
    if (holder === root) return;
    const inList = holder.key === undefined;
    if (holder.spelling?.path === headerPath(path, inList)) {
      table.text = (holder.before || "\n\n") + holder.head + holder.trail + table.text;
    } else if (inList || table.text !== "" || tables.length === count) {
      const head = inList ? `[[${spellPath(path)}]]` : `[${spellPath(path)}]`;
      table.text = `\n${commentsIn(holder.before).replace(/^\n+/, "\n")}\n${head}${holder.trail}${table.text}`;
    } else table.text = commentsIn(`${holder.before.trimEnd()}\n${holder.trail.trim()}`);
  };

  addTable(root, [], true);
  return inPlace(tables).replace(/^\n+/, "\n");
}

const commentsIn = (trivia: string) => commentsOf(trivia).join("");

/** Whether a collection prints as headers or dotted keys. Empty dotted keys and arrays of non-tables print inline. */
function hasStatements(node: Collection): boolean {
  if (node.kind === "list") {
    return node.style === "table" && node.items.length > 0 && node.items.every(({ value }) => value.kind === "map");
  }
  return node.style === "table" || (node.style === "dotted" && node.items.length > 0);
}

/** Joins statements in the order of the source. A new one follows whichever came before it in the tree. */
function inPlace(statements: Statement[]): string {
  let last = -1;
  const isOrdered = statements.map(({ text, position }) => {
    last = position ?? last;
    return { text, position: last };
  });
  return isOrdered
    .sort((a, b) => a.position - b.position)
    .map(({ text }) => text)
    .join("");
}
