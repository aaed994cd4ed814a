import { expect, it } from "vitest";
import { parse } from "yaml";
import { BRANCH, ciFleet } from "../support/ci-fleet.js";
import { writeFiles } from "../support/files.js";
import { localForge } from "../support/git.js";
import { statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

/** A policy in the directory `fleet` of its repo, with a preset that names another. */
function nestedPolicy() {
  const files = { "fleet/lint.yml": "lint: { preset: base.yml }", "fleet/base.yml": "lint: { strict: true }" };
  return ciFleet({ folder: "fleet/", files, stack: { config: { lint: { preset: "lint.yml" } } } });
}

const reconcile = async ({ directory }, ...flags) =>
  statuses((await cli(["governance", "reconcile", "--json", "--only", "api", ...flags], { cwd: directory })).json);
const lintOf = async ({ directory }) =>
  parse((await cli(["config", "render", "--dry-run"], { cwd: directory })).stdout).lint;

it("lets a satellite track presets, pull and promote when the policy is in a directory", async () => {
  const { api, policy } = await nestedPolicy();
  await reconcile(policy, "--path", "fleet");
  await api.squash();
  await policy.push({ "fleet/base.yml": "lint: { strict: false }" });
  expect(await lintOf(api)).toEqual({ strict: false });
  expect(await reconcile(api)).toEqual({ api: "in-sync" });

  writeFiles(api.directory, { Makefile: "all: test\n" });
  const { stderr } = await cli(["promote", ".", "Makefile", "--branch", "fix", "--push"], { cwd: api.directory });
  expect(await policy.tip("fix"), stderr).toBeDefined();
  expect((await policy.files("fix"))["fleet/template/Makefile"]).toBe("all: test\n");
});

it("finds that directory from a pointer, and makes the change that a fleet run would", async () => {
  const { api, policy } = await nestedPolicy();
  await api.push({
    ".stagefreight.yml": `governance: { source: { repo_url: "${policy.url}", ref: main, path: ./fleet/ } }`,
  });
  expect(await lintOf(api)).toEqual({ strict: true });
  expect(await reconcile(api)).toEqual({ api: "opened" });
  const tip = await api.tip(BRANCH);
  expect(await reconcile(policy, "--path", "fleet")).toEqual({ api: "pending" });
  expect(await api.tip(BRANCH)).toBe(tip);
});

it.each(["", "fleet/"])(
  "ships a submodule of a policy in %j, and deletes nothing while it is absent",
  async (folder) => {
    const forge = localForge();
    const { api, policy } = await ciFleet({ forge, folder });
    const { url } = await forge.createRepo("acme/shared");
    for (const path of ["template/shared", "unread"]) {
      await policy.git("-c", "protocol.file.allow=always", "submodule", "add", url, folder + path);
    }
    await policy.git("commit", "-m", "Share");
    await policy.git("push", "origin", "HEAD:main");
    const run = () => reconcile(policy, "--path", `./${folder}`);
    await policy.git("submodule", "deinit", `${folder}unread`);
    expect(await run()).toEqual({ api: "opened" });
    await api.squash();
    expect(await api.files()).toHaveProperty(["shared/README.md"]);

    await policy.git("submodule", "deinit", "--all");
    expect(await run()).toEqual({ api: expect.stringMatching(/^failed: template.shared: .* is not checked out/) });
    expect(await api.tip(BRANCH)).toBeUndefined();
  },
);

it.each([
  ["", ".gitattributes"],
  ["fleet/", ".gitattributes"],
  ["fleet/", "fleet/.gitattributes"],
])("ships no LFS pointer of a policy in %j, with the filter in %s", async (folder, attributes) => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 5\n`;
  const files = { [attributes]: "*.png filter=lfs\n", [`${folder}unread.png`]: pointer };
  const { api, policy } = await ciFleet({ folder, files });
  const run = (...flags) => reconcile(policy, "--path", `./${folder}`, ...flags);
  expect(await run()).toEqual({ api: "opened" });
  await policy.push({ [`${folder}template/logo.png`]: pointer });
  expect(await run()).toEqual({ api: expect.stringMatching(/^failed: template.logo.png: .* Git LFS/) });
  writeFiles(policy.directory, { [`${folder}template/logo.png`]: "image" });
  expect(await run("--force")).toEqual({ api: "updated" });
  expect((await api.files(BRANCH))["logo.png"]).toBe("image");
});
