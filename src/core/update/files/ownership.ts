import { ReconcileError } from "../../errors.js";
import { type Composition, type OutputFile, producersOf } from "../../layers/compose/compose.js";
import { layerName } from "../../layers/graph/graph.js";
import { selector } from "../../layers/graph/selector.js";
import { memoize } from "../../memo.js";
import { hasKeys } from "../../merge/formats/names.js";
import { takeKeysInBytes } from "../../merge/layering/take-keys.js";
import type { Mode } from "../../tree.js";
import type { BaselineFile } from "../state/state-index.js";
import { storedForm } from "./secrets.js";

/** Who owns a file: the repo if `once`, the template if `enforced`. Otherwise both sides' changes are merged. */
export interface Ownership {
  once: boolean;
  enforced: boolean;
  /** JSON pointers to enforced keys. */
  keys: readonly string[];
}

const SHARED: Ownership = { once: false, enforced: false, keys: [] };

const enforceRules = memoize(({ enforce }: Composition) => selector(enforce));

export function ownershipOf(composition: Composition, path: string): Ownership {
  const once = composition.isOnce(path);
  if (!once && composition.enforce.length === 0) return SHARED;
  const rules = enforceRules(composition);
  if (!once && rules.file(path)) return { once, enforced: true, keys: [] };
  const keys = rules.keys(path);
  if (keys.length > 0 && !hasKeys(path) && !composition.files.get(path)?.blocks?.only) {
    const message = `"enforce" names the key ${keys[0]} of "${path}", which is not JSON, YAML or another format with keys.`;
    throw new ReconcileError("layer", { message, hint: "Enforce the whole file, or narrow the glob." });
  }
  return { once, enforced: false, keys };
}

/** Whether the template enforces some or all of the file, which therefore has to exist. */
export function isMandatory({ enforced, keys }: Ownership): boolean {
  return enforced || keys.length > 0;
}

/** The enforced pointers. The empty one is the whole file. */
export const enforcedParts = ({ enforced, keys }: Ownership): string[] => (enforced ? [""] : [...keys]);

/**
 * `bytes` with the value that `from` has at each key, and without a key that it lacks. A `*` stands for the keys of
 * `from`, or of `bytes` if `from` is empty. The same object if nothing changes. Throws if either does not parse.
 */
export function withKeys(path: string, bytes: Buffer, from: Buffer, keys: readonly string[]): Buffer {
  return keys.length === 0 || bytes.equals(from) ? bytes : takeKeysInBytes(path, bytes, from, keys);
}

/** The baseline row of a file that the template has just produced. */
export function baselineOf(composition: Composition, path: string, { once }: Ownership, mode?: Mode): BaselineFile {
  const file = composition.files.get(path) as OutputFile;
  const { entry, layer, holdsSecret, blocks } = file;
  const names = producersOf(file).map(layerName);
  const producedBy = names.length === 1 && names[0] === layer ? undefined : names;
  const stored = storedForm(composition, path);
  const supplied = [...composition.values.detections.values()]
    .map((each) => each.suppliedIn(path, stored))
    .filter(Boolean);
  return {
    id: stored.id,
    mode: mode ?? entry.mode,
    layer,
    producedBy,
    once,
    secret: holdsSecret,
    movedTo: undefined,
    gone: false,
    blocks: blocks && [...blocks.positions.keys()],
    onlyBlocks: blocks?.only === true,
    supplied: supplied.length > 0 ? Object.assign({}, ...supplied) : undefined,
  };
}
