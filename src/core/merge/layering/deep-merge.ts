import type { Format } from "../document/format.js";
import { byField, byResource } from "../document/identity.js";
import { type Pairs, pairByIdentity } from "../document/match-list-items.js";
import { type Collection, type Item, itemOf } from "../document/model.js";
import { restoreStyle, type Source } from "../text/line-endings.js";
import { type ListRule, Overlay } from "./overlay.js";
import { documentsOf, type OpenedSource, openSources, saveSource } from "./source.js";

interface DeepMergeOptions {
  format: Format;
  arrays?: "replace" | "concat" | "by-key";
  arrayKeys?: readonly string[];
}

const ARRAY_KEYS = ["id", "name", "key", "repo", "uses"];

/** Merges `upper` into the text of `lower`. A side that does not parse is an error with its file and line. */
export function deepMerge(lower: Source, upper: Source, options: DeepMergeOptions): string {
  const [below, above] = openSources([lower, upper], options.format);
  const [ours, theirs] = [documentsOf(below.document), documentsOf(above.document)];
  if (theirs.length === 0) return lower.text;
  if (below.style.text.trim() === "") return upper.text;

  if (below.document.stream.items.length === 0) return restoreStyle(below.style.text + above.style.text, below.style);

  const overlay = new Overlay(below, above.document, listRule(options));
  const pairs = pairDocuments(ours.length > 0 ? ours : below.document.stream.items, theirs);
  const holderOf = (stream: Collection) => itemOf(undefined, "", "", stream);
  const { value } = overlay.join(
    holderOf(below.document.stream),
    holderOf({ ...above.document.stream, items: theirs }),
    pairs,
  );

  const isPlain = isSimple(below) && isSimple(above) && !overlay.upper.reshaped && !overlay.lower.reshaped;
  return saveSource(below, value as Collection, isPlain);
}

/** Whether its lines mean the same wherever they stand. A key after `?` takes in a `:` on the next line. */
function isSimple({ document, style }: OpenedSource): boolean {
  return document.syntax !== "toml" && !document.hasAnchors && !/\?(?<![^\s[{,].)\s/.test(style.text);
}

function listRule({ arrays = "replace", arrayKeys = ARRAY_KEYS }: DeepMergeOptions): ListRule {
  if (arrays === "by-key") return (lower, upper) => pairByIdentity(lower, upper, arrayKeys.map(byField));
  return () => (arrays === "concat" ? new Map() : undefined);
}

/** Kubernetes objects pair by kind and name, and other documents by their order. */
function pairDocuments(lower: readonly Item[], upper: readonly Item[]): Pairs {
  const areSingle = lower.length === 1 && upper.length === 1;
  const pairs: Pairs = areSingle ? new Map() : pairByIdentity(lower, upper, [byResource]);
  const taken = new Set(pairs.values());
  for (const [index, document] of upper.entries()) {
    const other = lower[index];
    if (!other || taken.has(other) || pairs.has(document)) continue;
    if (areSingle || !byResource(document.value) || !byResource(other.value)) pairs.set(document, other);
  }
  return pairs;
}
