import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { directoryWith, writeFiles } from "../support/files.js";
import { fleetOn } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { run } from "../support/run.js";

it("uses the branch, base, message, author, sign-off and key that it is given", async () => {
  const commit = { message: "chore({slug}): sync", author: "Policy <policy@example.com>", signoff: true };
  const stack = { commit, pull_request: { branch: "policy/sync", base: "develop" } };
  const { api, env, reconcile } = await fleetOn(localForge(), { stack });
  expect((await reconcile()).api).toMatch(/^failed: .* has no branch "develop"/);
  await api.git("push", "-q", "origin", "HEAD:refs/heads/develop");
  await api.push({ "develop.txt": "" }, "develop");
  const keys = directoryWith();
  await run("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", join(keys, "key")]);
  env.STAGEFREIGHT_SIGNING_KEY = readFileSync(join(keys, "key"), "utf8").trim();
  expect(await reconcile()).toEqual({ api: "opened" });

  expect(await api.files("policy/sync")).toHaveProperty(["develop.txt"]);
  writeFiles(keys, { signers: `policy@example.com ${readFileSync(join(keys, "key.pub"))}` });
  const format = "--format=%s|%an <%ae>|%(trailers:key=Signed-off-by,valueonly,separator=)|%G?";
  expect(await api.git("-c", `gpg.ssh.allowedSignersFile=${join(keys, "signers")}`, "log", "-1", format)).toBe(
    `chore(api): sync|${commit.author}|${commit.author}|G`,
  );
});
