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

/** A function whose first result stands for all later calls. */
export function once<V>(make: () => V): () => V {
  let made: { value: V } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}
