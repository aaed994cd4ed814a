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

/** As `batched`, with the keys split into several requests. `ask` answers in order, and its failure fails only its keys. */
export function batchedInRequests<K, V>(split: (keys: K[]) => K[][], ask: (keys: K[]) => Promise<V[]>) {
  const start = batched(async (keys: K[]) => {
    const answers = new Map<K, () => Promise<V | undefined>>();
    for (const request of split(keys)) {
      const asked = ask(request);
      for (const [index, key] of request.entries()) answers.set(key, async () => (await asked)[index]);
    }
    return answers;
  });
  return async (key: K) => (await start(key)).get(key)?.();
}
