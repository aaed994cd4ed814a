import { posix } from "node:path";
import picomatch from "picomatch/posix.js";

/** The directory that a glob stays in, and how many levels it reaches below. A plain path is its own `base`, at depth 0. */
export function scopeOf(glob: string): { base: string; depth: number } {
  const scanned = picomatch.scan(glob, { unescape: true });
  const depth = !scanned.isGlob ? 0 : scanned.glob.includes("**") ? Infinity : scanned.glob.split("/").length;
  return { base: scanned.base, depth };
}

/** Matches `/`-separated paths, dot files included. An empty glob matches none. */
export function matcher(globs: readonly string[] = []): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch(globs.filter(Boolean), { dot: true });
  return (path) => matches(path);
}

/** As `matcher`, but a directory matches everything below it, and `!glob` excludes paths. */
export function pathMatcher(globs: readonly string[] = []): (path: string) => boolean {
  const deep = (some: readonly string[]) =>
    matcher(
      some
        .map((glob) => posix.normalize(glob).replace(/^\/|\/$/g, ""))
        .flatMap((glob) => (glob === "" ? [] : glob.endsWith("*") ? [glob] : [glob, `${glob}/**`])),
    );
  const isIn = deep(globs.filter((glob) => !glob.startsWith("!")));
  const isOut = deep(globs.filter((glob) => glob.startsWith("!")).map((glob) => glob.slice(1)));
  return (path) => isIn(path) && !isOut(path);
}

/** The glob that matches only `path`. */
export function escapeGlob(path: string): string {
  return path.replace(/[*?()[\]{}\\]|^!/g, "\\$&");
}
