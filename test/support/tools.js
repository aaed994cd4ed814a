import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** A missing one fails the test: nothing is skipped. */
function installed(folder, name) {
  const path = join(process.env.STAGEFREIGHT_TOOLS ?? join(homedir(), ".cache/stagefreight-tools"), folder, name);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run .ci/tools first.`);
  return path;
}

/** A program that `.ci/tools` installs. */
export const tool = (name) => installed("bin", name);

/** A data file that `.ci/tools` installs. */
export const sharedFile = (name) => installed("share", name);
