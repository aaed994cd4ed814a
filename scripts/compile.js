import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Checks the source, and writes its JavaScript and its types under `.build/<name>`. */
export function compile(name) {
  const base = join(root, ".build", name);
  const [js, types] = [join(base, "js"), join(base, "types")];
  rmSync(base, { recursive: true, force: true });
  const tsc = join(root, "node_modules/typescript/bin/tsc");
  execFileSync(process.execPath, [tsc, "--outDir", js, "--declarationDir", types], { cwd: root, stdio: "inherit" });
  return { js, types, load: (module) => import(pathToFileURL(join(js, module))) };
}
