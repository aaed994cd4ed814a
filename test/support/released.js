import { join } from "node:path";
import { directoryWith } from "./files.js";
import { git } from "./git.js";
import { run } from "./run.js";

/** The release whose branches, pull requests and state must keep working. */
const RELEASE = "89369f4";

/** Runs that release's CLI, which it takes from this repo's history. A shallow clone needs `git fetch --unshallow`. */
export async function releasedCli(args, options) {
  const directory = directoryWith();
  await git(
    import.meta.dirname,
    "-C",
    "../..",
    "archive",
    "-o",
    join(directory, "dist.tar"),
    RELEASE,
    "dist",
    "package.json",
  );
  await run("tar", ["xf", "dist.tar"], { cwd: directory });
  return run(process.execPath, [join(directory, "dist/cli.js"), ...args], options);
}
