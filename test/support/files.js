import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

/** Tests see a pack of the state as its text, so that a search for a secret looks inside. */
const isPack = (path) => /(^|\/)\.treelay\/[^/]+\.pack$/.test(path);

/** Writes files by relative path. `null` removes one. */
export function writeFiles(directory, files) {
  for (const [path, content] of Object.entries(files)) {
    const file = join(directory, path);
    if (content === null) rmSync(file, { recursive: true });
    else {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, isPack(path) && typeof content === "string" ? gzipSync(content) : content);
    }
  }
  return directory;
}

/** A new directory with these files, removed when the test file ends. */
export function directoryWith(files = {}) {
  return writeFiles(mkdtempSync(join(process.env.TEST_SCRATCH, "d")), files);
}

/** Every file's text by path, apart from `.git` and, unless asked for, the state. */
export function readFiles(directory, { state = false } = {}) {
  const files = readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(directory, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => !/(^|\/)\.git\//.test(path) && (state || !path.startsWith(".treelay/")));
  const textOf = (path, bytes) => String(isPack(path) ? gunzipSync(bytes) : bytes);
  return Object.fromEntries(files.sort().map((path) => [path, textOf(path, readFileSync(join(directory, path)))]));
}
