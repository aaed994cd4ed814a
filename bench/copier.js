import { writeFiles } from "../test/support/files.js";
import { tool } from "../test/support/tools.js";
import { exec, git, HAS_PEER, newDirectory } from "./measure.js";
import { commitAll } from "./repos.js";
import { copierTemplate } from "./workload.js";

/** The peer takes minutes, so it runs only with `--peer`. */
export const PEER = HAS_PEER ? tool("copier") : undefined;

export const copier = (args, cwd) => exec(PEER, [...args, "--defaults", "--quiet"], { cwd });

/** A repo with both versions of the template, tagged `v1` and `v2`. */
export async function taggedTemplate(count) {
  const directory = newDirectory();
  await git(directory, "init", "-q");
  for (const version of [1, 2]) {
    await commitAll(writeFiles(directory, copierTemplate(count, version)), `v${version}`);
    await git(directory, "tag", `v${version}`);
  }
  return directory;
}
