import { parseSync, Visitor } from "oxc-parser";

/**
 * Node 20 builds `{ ...a, b }` by cloning `a` into a shape that can remember no successor, so each such object gets
 * a shape of its own and all code that reads them falls back to slow lookups. That alone makes js-yaml, whose parser
 * state is built so, four times slower. Only a leading spread is cloned, so this puts an empty one before it.
 */
export function withSharedShapes(name, code) {
  const starts = [];
  const visitor = new Visitor({
    ObjectExpression({ properties: [first, second] }) {
      if (first?.type === "SpreadElement" && second) starts.push(first.start);
    },
  });
  visitor.visit(parseSync(name, code).program);
  starts.sort((a, b) => a - b);
  return [0, ...starts].map((start, index) => code.slice(start, starts[index])).join("...null,");
}
