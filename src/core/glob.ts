import picomatch from "picomatch/posix.js";

/** Matches `/`-separated paths, dot files included. */
export function matcher(globs: readonly string[] = []): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch([...globs], { dot: true });
  return (path) => matches(path);
}
