/** The steps of an RFC 6901 pointer. */
export function parsePointer(pointer: string): string[] {
  const steps = pointer.split("/").slice(1);
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** Whether `pointer` is a key that `pattern` names, or lies below one. In a pattern, `*` stands for one step. */
export function coversPointer(pattern: string, pointer: string): boolean {
  const steps = parsePointer(pointer);
  return parsePointer(pattern).every((step, index) => index < steps.length && (step === "*" || step === steps[index]));
}

export const pointersOverlap = (a: string, b: string) => coversPointer(a, b) || coversPointer(b, a);

/** The paths that `pattern` stands for, with each `*` replaced by the keys that are there. */
export function expandPointer(pattern: string, keysAt: (path: readonly string[]) => Iterable<string>): string[][] {
  return parsePointer(pattern).reduce<string[][]>(
    (paths, step) =>
      paths.flatMap((path) => [...new Set(step === "*" ? keysAt(path) : [step])].map((key) => [...path, key])),
    [[]],
  );
}
