import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** A program that `.ci/tools` installs. A missing one fails the test: nothing is skipped. */
export function tool(name) {
  const path = join(process.env.STAGEFREIGHT_TOOLS ?? join(homedir(), ".cache/stagefreight-tools"), "bin", name);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run .ci/tools first.`);
  return path;
}
