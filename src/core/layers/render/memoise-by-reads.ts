import { isRecord } from "../../collections.js";
import { attempt, ReconcileError } from "../../errors.js";
import { remember } from "../../memo.js";

/** Variables by name. A getter may work its value out on demand. A declared variable with no value is `undefined`. */
export type Scope = Record<string, unknown>;

/** A result, and the variables that were read to compute it. */
export interface Tracked<T> {
  result: T | ReconcileError;
  reads: readonly string[];
}

export function resultOf<T>({ result }: Tracked<T>): T {
  if (result instanceof ReconcileError) throw result;
  return result;
}

/** How many results are cached for one function. This bounds the memory of a fleet run. */
const VARIANTS = 16;
const ABSENT = Symbol("absent");

interface Read {
  id: string;
  path: readonly string[];
  /** Equal for two values that a template cannot tell apart without a further read. */
  signature: unknown;
}

/** Cached by scope, since all the files of a template read the same few variables. */
const readsOf = new WeakMap<Scope, Map<string, Read>>();

/**
 * Caches `work` by the variables that it reads. A fleet renders one file for a thousand repos, most of which give it
 * the same values, so they share one result, and with it one hash and one merge.
 *
 * For `{% if docker %}{{ name }}{% endif %}`, a scope with `docker: false` records only that read, so all such scopes
 * share the result whatever their `name`. A scope with `docker: true` runs `work` again, and records both reads.
 */
export function memoiseByReads<T>(work: (scope: Scope) => T): (scope: Scope) => Tracked<T> {
  const variants: Array<{ trace: Read[]; outcome: Tracked<T> }> = [];
  return (scope) => {
    const known = remember(readsOf, scope, () => new Map());
    const current = (id: string, path: readonly string[]) =>
      remember(known, id, () => ({ id, path, signature: signatureAt(scope, path) }));
    // Reads are replayed in their order and only while they agree, so nothing is read that `work` would not read.
    const index = variants.findIndex(({ trace }) =>
      trace.every((read) => current(read.id, read.path).signature === read.signature),
    );
    let variant = index < 0 ? undefined : variants.splice(index, 1)[0];
    if (!variant) {
      const paths = new Map<string, readonly string[]>();
      const result = attempt(() => work(watch(scope, [], (path) => paths.set(path.join("\0"), path))));
      const trace: Read[] = [];
      paths.forEach((path, id) => void trace.push(current(id, path)));
      variant = {
        trace,
        outcome: { result, reads: trace.filter(({ path }) => path.length === 1).map(({ id }) => id) },
      };
    }
    if (variants.unshift(variant) > VARIANTS) variants.pop();
    return variant.outcome;
  };
}

function signatureAt(scope: Scope, path: readonly string[]): unknown {
  // A read that fails gives its error, which equals no other scope's.
  return attempt(() => {
    let value: unknown = scope;
    for (const key of path) value = isRecord(value) && Object.hasOwn(value, key) ? value[key] : ABSENT;
    if (isRecord(value)) return `map ${JSON.stringify(Object.keys(value))}`;
    return typeof value === "string" || Array.isArray(value) ? JSON.stringify(value) : value;
  });
}

/** A proxy of `map` that calls `note` for each member that is read or looked for. */
function watch(map: Scope, path: readonly string[], note: (path: readonly string[]) => void): Scope {
  return new Proxy(map, {
    get(target, key) {
      if (typeof key !== "string" || !Object.hasOwn(target, key)) return Reflect.get(target, key);
      const inner = [...path, key];
      note(inner);
      const value = target[key];
      return isRecord(value) ? watch(value, inner, note) : value;
    },
    getOwnPropertyDescriptor(target, key) {
      const descriptor = Reflect.getOwnPropertyDescriptor(target, key);
      if (!descriptor && typeof key === "string") note([...path, key]);
      return descriptor;
    },
  });
}
