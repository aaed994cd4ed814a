/** A placeholder for a value that nobody has given yet, so that a template can still be listed and checked. */
export function sampleOf(name: string, type: string | undefined): unknown {
  if (type === "number") return 1;
  if (type === "boolean") return true;
  return type === "json" || type === "yaml" ? sampleMap(name) : `<${name}>`;
}

/** A map that has every member, and that prints as its own name. */
export function sampleMap(name: string): object {
  const member = (key: string | symbol) =>
    typeof key === "string" ? sampleMap(`${name}.${key}`) : key === Symbol.toPrimitive ? () => `<${name}>` : undefined;
  return new Proxy(
    {},
    {
      get: (_, key) => member(key),
      getOwnPropertyDescriptor: (_, key) => ({ value: member(key), configurable: true, writable: true }),
    },
  );
}
