import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ReconcileError } from "../../core/errors.js";
import { scratchDirectory } from "../disk/scratch.js";
import { type GitOptions, runGit } from "./process.js";
import type { NewCommit } from "./repo.js";
import { checkGitVersion } from "./version.js";

export const SIGNING_KEY_VARIABLE = "STAGEFREIGHT_SIGNING_KEY";

/** Writes a signed commit. `key` is the text of an SSH private key, or names a key as `user.signingKey` does. */
export async function signCommit(commit: NewCommit, key: string, options: GitOptions): Promise<string> {
  if (!key.includes("PRIVATE KEY")) return runCommitTree(commit, { ...options, config: [["user.signingKey", key]] });
  if (key.includes("PGP")) {
    const hint = "Import the key with gpg in an earlier step, and give its id.";
    throw new ReconcileError("denied", { message: `${SIGNING_KEY_VARIABLE} holds an OpenPGP private key.`, hint });
  }
  const directory = scratchDirectory();
  try {
    const file = join(directory.path, "key");
    // ssh-keygen refuses a key with no final line end, which is how CI secrets are often stored.
    await writeFile(file, `${key.trim().replaceAll("\r", "")}\n`, { mode: 0o600 });
    const config = Object.entries({ "gpg.format": "ssh", "user.signingKey": file });
    return await runCommitTree(commit, { ...options, config });
  } catch (error) {
    await checkGitVersion(options.env, "ssh-signing");
    throw error;
  } finally {
    await directory.remove();
  }
}

async function runCommitTree(
  { tree, parents, message, author, time }: NewCommit,
  options: GitOptions,
): Promise<string> {
  const [NAME, EMAIL] = author.split(/ <|>/);
  const identity = Object.entries({ NAME, EMAIL, DATE: time.toISOString() }).flatMap(([key, value]) => [
    [`GIT_AUTHOR_${key}`, value],
    [`GIT_COMMITTER_${key}`, value],
  ]);
  const env = { ...options.env, ...Object.fromEntries(identity) };
  const args = ["commit-tree", "-S", ...parents.flatMap((id) => ["-p", id]), tree];
  const { ok, stdout, stderr } = await runGit(args, { ...options, env, input: message });
  if (ok) return stdout.trim();
  const hint = `Check ${SIGNING_KEY_VARIABLE}. The key must have no passphrase.`;
  throw new ReconcileError("git", { message: `Could not sign the commit: ${stderr.trim().split("\n")[0]}`, hint });
}
