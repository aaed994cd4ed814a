import { orNothing } from "../../errors.js";
import { revisionOf } from "../../layer-directory.js";
import { formatOf } from "../../merge/document/format.js";
import { keyValues } from "../../merge/layering/take-keys.js";
import { unifiedDiff } from "../../merge/text/unified.js";
import type { Entry } from "../../tree.js";
import { type Composition, type Contribution, sinceLastWhole, skippedAt, startsAfresh } from "../compose/compose.js";
import { isText } from "../compose/strategies.js";
import { type Graph, type GraphLayer, layerName } from "../graph/graph.js";
import type { FileOrigin, LayerRow } from "../report.js";

export function layerRows({ layers }: Graph): LayerRow[] {
  return layers.map(({ dir, manifest, role, mount }, index) => ({
    id: dir.label,
    name: layerName({ dir, manifest }),
    role,
    position: index + 1,
    writable: dir.origin?.kind !== "npm",
    mount,
    revision: revisionOf(dir),
  }));
}

/** Every path that a layer gives or deletes, or would but for a `when`, sorted. */
export function pathsOf({ files, deleted, skipped }: Composition): string[] {
  return [...new Set([...files.keys(), ...deleted.keys(), ...skipped.flatMap(({ path }) => path ?? [])])].sort();
}

export function contributionsTo({ files, deleted }: Composition, path: string): readonly Contribution[] {
  return files.get(path)?.contributions ?? deleted.get(path) ?? [];
}

/** Where a file came from. It reads no content. */
export function fileOriginOf(composition: Composition, path: string): FileOrigin {
  const contributions = contributionsTo(composition, path);
  const last = contributions.at(-1);
  const first = contributions.findLastIndex(startsAfresh);
  const rows = contributions.map(({ layer, source, strategy, chosenBy, rendered }, index) => ({
    layer: layer.dir.label,
    source,
    strategy,
    chosenBy,
    rendered,
    overridden: index < first,
  }));
  const winner = last?.layer.dir.label;
  const below = rows.filter(({ layer, overridden }) => !overridden && layer !== winner);
  const skipped = skippedAt(composition, path).flatMap(({ layer, source, by }) =>
    by ? { layer: layer.dir.label, source, by } : [],
  );
  return {
    present: last?.entry !== undefined,
    winner,
    strategy: last?.strategy,
    patchedFrom: [...new Set(below.map(({ layer }) => layer))],
    contributions: rows,
    ...(skipped.length > 0 && { skipped }),
  };
}

/** As `fileOriginOf`, with what each step changed and who set each key. */
export function traceOf(composition: Composition, path: string): FileOrigin {
  const origin = fileOriginOf(composition, path);
  const contributions = contributionsTo(composition, path);
  const isSecret = composition.files.get(path)?.holdsSecret;
  for (const [index, row] of origin.contributions.entries()) {
    const [before, after] = [contributions[index - 1]?.entry, contributions[index]?.entry];
    if (isSecret || row.overridden || row.strategy === "replace" || !before || !after) continue;
    if (isText(before)) row.patch = unifiedDiff(before.bytes.toString(), after.bytes.toString());
  }
  const owners = keyOwners(composition, path);
  const keys =
    owners &&
    Array.from(owners, ([pointer, { layer, value }]) => ({
      pointer,
      layer: layer.dir.label,
      value: isSecret ? undefined : value,
    }));
  return { ...origin, keys };
}

/** Each key of a structured file, with the layer that last set it, even if that only repeated the inherited value. */
export function keyOwners(composition: Composition, path: string) {
  const format = formatOf(path);
  const read = (entry: Entry | undefined) => {
    if (!format || !entry || !isText(entry)) return undefined;
    return orNothing(() => keyValues({ text: entry.bytes.toString(), file: path }, format));
  };
  let owners: Map<string, { layer: GraphLayer; value: string }> | undefined;
  for (const { entry, content, strategy, layer } of sinceLastWhole(contributionsTo(composition, path))) {
    const values = read(entry);
    const stated = strategy === "deep-merge" ? read(content) : undefined;
    const ownerOf = (pointer: string, value: string) => {
      const lower = owners?.get(pointer);
      return lower?.value === value && !stated?.has(pointer) ? lower : { layer, value };
    };
    owners = values && new Map([...values].map(([pointer, value]) => [pointer, ownerOf(pointer, value)]));
  }
  return owners;
}
