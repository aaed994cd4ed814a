// A pointer names a key as in RFC 6901. In a pattern, the step `*` stands for any key. So a key that really is `*` is
// written `[*]`, and one that really is `[*]` takes another pair of brackets.
const WILDCARD = "*";

const stepsOf = (pointer: string) => pointer.split("/").slice(1);
const unescapeStep = (step: string) => step.replaceAll("~1", "/").replaceAll("~0", "~");
const keyOf = (step: string) => unescapeStep(step.replace(/^\[(\[*\*\]*)\]$/, "$1"));

/** The step that names this key and no other. */
export const stepFor = (key: string) =>
  /^\[*\*\]*$/.test(key) ? `[${key}]` : key.replaceAll("~", "~0").replaceAll("/", "~1");

/** The keys of a pointer. */
export const parsePointer = (pointer: string) => stepsOf(pointer).map(keyOf);

/** The keys of a JSON Patch's pointer, which is plain RFC 6901. */
export const parsePatchPointer = (pointer: string) => stepsOf(pointer).map(unescapeStep);

/** Whether `pointer` is a key that `pattern` names, or lies below one. */
export function coversPointer(pattern: string, pointer: string): boolean {
  const keys = parsePointer(pointer);
  return stepsOf(pattern).every(
    (step, index) => index < keys.length && (step === WILDCARD || keyOf(step) === keys[index]),
  );
}

export const pointersOverlap = (a: string, b: string) => coversPointer(a, b) || coversPointer(b, a);

/** The paths that `pattern` stands for, with each `*` replaced by the keys that are there. */
export function expandPointer(pattern: string, keysAt: (path: readonly string[]) => Iterable<string>): string[][] {
  return stepsOf(pattern).reduce<string[][]>(
    (paths, step) =>
      paths.flatMap((path) =>
        [...new Set(step === WILDCARD ? keysAt(path) : [keyOf(step)])].map((key) => [...path, key]),
      ),
    [[]],
  );
}
