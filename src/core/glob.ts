import picomatch from "picomatch/posix.js";

/** Matches `/`-separated paths, dot files included. An empty glob matches none. */
export function matcher(globs: readonly string[] = []): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch(globs.filter(Boolean), { dot: true });
  return (path) => matches(path);
}
