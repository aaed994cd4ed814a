/** Turns a function of many keys into a function of one. Calls made in one turn of the event loop go out together. */
export function batched<K, V>(load: (keys: K[]) => Promise<V>): (key: K) => Promise<V> {
  let open: { keys: K[]; result: Promise<V> } | undefined;
  return (key) => {
    if (!open) {
      const keys: K[] = [];
      const result = new Promise((resolve) => setImmediate(resolve)).then(() => {
        open = undefined;
        return load(keys);
      });
      open = { keys, result };
    }
    open.keys.push(key);
    return open.result;
  };
}
