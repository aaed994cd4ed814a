interface Store<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** The value under `key`, made on first use. A `make` that throws stores nothing. */
export function remember<K, V>(store: Store<K, V>, key: K, make: () => V): V {
  if (store.has(key)) return store.get(key) as V;
  const value = make();
  store.set(key, value);
  return value;
}

interface CacheNode<V> {
  objects?: Store<unknown, CacheNode<V>>;
  primitives?: Store<unknown, CacheNode<V>>;
  result?: { value: V };
}

/**
 * Caches a function's results by the identity of its arguments, of which none may have a default. A result is freed
 * with any object among them. A call that throws caches nothing.
 */
export function memoize<Args extends unknown[], V>(make: (...args: Args) => V): (...args: Args) => V {
  const root: CacheNode<V> = {};
  return (...args) => {
    let node = root;
    for (let index = 0; index < make.length; index++) {
      const key = args[index];
      const kind = key === Object(key) ? "objects" : "primitives";
      node[kind] ??= kind === "objects" ? new WeakMap() : new Map();
      node = remember(node[kind], key, () => ({}));
    }
    node.result ??= { value: make(...args) };
    return node.result.value;
  };
}

/** Runs `make` on the first call only, and returns that result from then on. */
export const once: <V>(make: () => V) => () => V = memoize;
