import type { Composition } from "../layers/compose/compose.js";
import { layerName } from "../layers/graph/graph.js";
import type { FileChange } from "./report.js";
import type { Versions } from "./tracked-files.js";

/** Whether a name with Liquid in it may have given `path`, as far as its plain text tells. */
function mayName(source: string, path: string): boolean {
  const words = source.split(/\{[{%].*?[}%]\}|\.(?:tmpl|treelay)$|\//).filter(Boolean);
  return words.length === 0 || words.some((word) => path.includes(word));
}

/** The variables that the conditions, tombstones and names behind a deletion have read. */
function readsBehind(wanted: Composition, path: string): string[] {
  const renamed = [...wanted.files.values()].flatMap(({ contributions }) =>
    contributions.filter(({ source }) => source.includes("{")),
  );
  return [
    ...wanted.skipped.filter((step) =>
      step.path ? `${path}/`.startsWith(`${step.path}/`) : mayName(step.source, path),
    ),
    ...(wanted.deleted.get(path) ?? []).slice(-1),
    ...renamed.filter(({ source }) => mayName(source, path)),
  ].flatMap(({ reads }) => reads);
}

/** The same for a file that stays, but loses a block or all that one layer gave. */
function readsBehindPart({ wanted, state }: Versions, path: string): string[] {
  const base = state?.files.get(path);
  const file = wanted.files.get(path);
  const steps = file?.contributions ?? [];
  const off = wanted.skipped.filter((step) => step.path === path);
  const lostBlock = base?.blocks?.some((id) => !file?.blocks?.places.has(id));
  const hadPart = ({ layer }: (typeof off)[number]) =>
    (base?.producedBy ?? [base?.layer]).includes(layerName(layer)) && !steps.some((step) => step.layer === layer);
  const blocks = steps.filter(({ strategy }) => strategy === "block");
  return (lostBlock ? [...off, ...blocks] : off.filter(hadPart)).flatMap(({ reads }) => reads);
}

/** Why a person must look: what a repo happens to hold, and no change to the policy, may be what deletes these. */
export function detectedDeletions(input: Versions, files: readonly FileChange[]): string[] {
  const { detected } = input.wanted.values;
  if (detected.size === 0) return [];
  return files.flatMap(({ path, change }) => {
    const isWhole = change === "deleted";
    if (!isWhole && change !== "updated" && change !== "merged") return [];
    const moved = [...(input.state?.files ?? [])].find(([, { movedTo }]) => movedTo === path)?.[0] ?? path;
    const reads = isWhole ? readsBehind(input.wanted, moved) : readsBehindPart(input, moved);
    const name = reads.find((each) => detected.has(each));
    return name
      ? `It deletes ${isWhole ? "" : "a part of "}${path} because of "${name}", which is detected in the repo.`
      : [];
  });
}
