import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { directoryWith } from "./files.js";

const REAL_GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

/** Puts a `git` on the PATH that runs the shell `script` first. That may call `$GIT`, and write to `$LOG`. */
export function wrapGit(script) {
  const directory = directoryWith({ git: `#!/bin/sh\nGIT='${REAL_GIT}'\n${script}\nexec "$GIT" "$@"\n`, log: "" });
  chmodSync(join(directory, "git"), 0o755);
  const env = { PATH: directory + delimiter + process.env.PATH, LOG: join(directory, "log") };
  return { env, log: () => readFileSync(env.LOG, "utf8") };
}
