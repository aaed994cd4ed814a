import { findBlocks, withBodies } from "../blocks/blocks.js";
import { commentSyntaxOf } from "../blocks/comments.js";
import { fromPlain, itemsOf, textAt } from "../data/node.js";
import { printYaml } from "../data/print-yaml.js";
import { parseYaml } from "../data/yaml.js";
import type { Contribution } from "../layers/compose/compose.js";
import { hasLiquid } from "../layers/render/render.js";
import { type Entry, entryOf, latin1Of, textOf, type Writes } from "../tree.js";
import { withKeysOf } from "./keys.js";
import { type LayerEdit, sidecarFile, writeSource } from "./source.js";

/** Gives the layer's own blocks their edited content. Nothing if the edit is to anything else, or takes a block away. */
export function editToBlocks(
  edit: LayerEdit,
  steps: readonly Contribution[],
  goal: Entry | undefined,
): Writes | undefined {
  const { path, layer, current } = edit;
  const step = steps.findLast((each) => each.layer.dir === layer.dir && each.strategy === "block");
  if (step?.operation.strategy !== "block" || !goal || !current) return undefined;
  const [before, after] = [findBlocks(latin1Of(current)), findBlocks(latin1Of(goal))];
  const changed = step.operation.blocks
    .map(({ id }) => id)
    .filter((id) => before.get(id)?.body !== after.get(id)?.body);
  const bodyOf = (id: string) => (changed.includes(id) ? after : before).get(id)?.body;
  if (changed.some((id) => !after.get(id)) || withBodies(path, latin1Of(current), bodyOf) !== latin1Of(goal))
    return undefined;

  const file = sidecarFile(edit, step);
  const { name, isRendered, content: old } = file;
  const node = parseYaml(textOf(old), { file: name }, "layer");
  const ids = itemsOf(node).map((item) => textAt(item, "id") ?? "");
  const items = ids.map((id) => {
    const body = Buffer.from(bodyOf(id) ?? "", "latin1").toString();
    return { content: commentSyntaxOf(path)?.isPadded ? body.replace(/^\n|\n$/g, "") : body };
  });
  // Under `render: true` the Liquid is inside the content, where an edit cannot be traced.
  const contents = itemsOf(node).filter((_, index) => changed.includes(ids[index] as string));
  if (step.rendered && !isRendered && contents.some((item) => hasLiquid(textAt(item, "content") ?? "")))
    return undefined;
  const isList = node.kind === "list";
  const pointers = changed.map((id) => `${isList ? `/${ids.indexOf(id)}` : ""}/content`);
  const edited = withKeysOf(".yml", old, entryOf(printYaml(fromPlain(isList ? items : items[0]))), pointers);
  return edited && writeSource(edit, file, edited);
}
