import { describe, expect, it } from "vitest";
import { writeFiles } from "../support/files.js";
import { BRANCH, fleetOn } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { serveGit } from "../support/git-server.js";
import { policyConfig, statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

const SSH = "git@work.invalid:acme/policy.git";
const stack = { config: { lint: { preset: "lint.yml" } } };
const files = { "lint.yml": "lint: { strict: true }\n" };
const pointer = (source) => ({ ".stagefreight.yml": JSON.stringify({ governance: { source } }) });

/** A forge on the web, whose repos git also finds at SSH addresses. Its policy repo has `trunk` for a default branch. */
async function servedForge() {
  const local = localForge();
  const web = { isDown: false };
  const { url } = await serveGit(local.directory, {
    intercept: (_, reply) => web.isDown && reply.writeHead(403).end(),
  });
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${local.url}/.insteadOf`,
    GIT_CONFIG_VALUE_0: "git@work.invalid:",
    GIT_SSH_COMMAND: "false",
  };
  async function createRepo(location, content) {
    const clone = await local.createRepo(location, content, location === "acme/policy" ? "trunk" : "main");
    await git(`${local.directory}/${location}.git`, "config", "http.receivepack", "true");
    await clone.git("remote", "set-url", "origin", `${url}/${location}.git`);
    return clone;
  }
  return { provider: "git", url, createRepo, web, inClone: (cwd, ...args) => cli(args, { cwd: cwd.directory, env }) };
}

describe("a satellite's own run", () => {
  it.each([
    ["an SSH address", () => ({ repo_url: SSH, ref: "trunk" })],
    ["no ref", (url) => ({ repo_url: url })],
    ["other spellings", (url) => ({ repo_url: url.replace(/\.git$/, ""), ref: "refs/heads/trunk" })],
  ])("agrees with a fleet run, from a pointer with %s", async (_, source) => {
    const forge = await servedForge();
    const { api, reconcile } = await fleetOn(forge, { stack, files });
    await api.push(pointer(source(`${forge.url}/acme/policy.git`)));
    const own = async () => statuses((await forge.inClone(api, "governance", "reconcile", "--json")).json);
    expect([await own(), await reconcile(), await own()]).toEqual([
      { api: "opened" },
      { api: "pending" },
      { api: "pending" },
    ]);
    await api.squash();
    expect([await own(), await reconcile()]).toEqual([{ api: "in-sync" }, { api: "in-sync" }]);
    expect((await forge.inClone(api, "update", ".")).code).toBe(0);
    expect(await api.git("status", "--porcelain")).toBe("");
  });

  it("follows the branch that the policy's config rolls out, from a pointer with no ref", async () => {
    const forge = await servedForge();
    const { api, policy, config, reconcile } = await fleetOn(forge);
    await policy.push({ ".stagefreight.yml": config().replace("roles:", "branches: { default: live }\n    roles:") });
    await policy.git("push", "origin", "HEAD:live");
    await policy.push({ "template/notes.txt": "not yet\n" });
    await policy.checkout("live");
    await api.push(pointer({ repo_url: SSH }));
    await forge.inClone(api, "governance", "reconcile");
    expect(await api.tip(BRANCH)).toBeDefined();
    expect(await reconcile()).toEqual({ api: "pending" });
  });

  it("does not delete what a fleet run brought from a submodule of the policy", async () => {
    const forge = localForge();
    const fleet = await fleetOn(forge);
    const { url } = await forge.createRepo("acme/shared");
    await fleet.policy.git("-c", "protocol.file.allow=always", "submodule", "add", url, "template/shared");
    await fleet.policy.git("commit", "-m", "Share");
    await fleet.policy.git("push", "origin", "HEAD:main");
    const { api } = await fleet.adopt();
    const { code, stderr } = await cli(["update", "."], { cwd: api.directory });
    expect([code, stderr]).toEqual([2, expect.stringContaining("template/shared: This is a submodule")]);
    expect(await api.files()).toHaveProperty(["shared/README.md"]);
  });

  it("reads the policy's presets at its own address, where the recorded one refuses it", async () => {
    const forge = await servedForge();
    const { api, policy } = await fleetOn(forge, { stack, files });
    await api.push(pointer({ repo_url: SSH }));
    const render = async () => {
      forge.web.isDown = true;
      const { stdout, stderr } = await forge.inClone(api, "config", "render", "--dry-run");
      forge.web.isDown = false;
      return stderr + /strict: .*/.exec(stdout);
    };
    expect(await render()).toBe("strict: true");
    expect((await forge.inClone(api, "update", ".")).code).toBe(0);
    await policy.push({ "lint.yml": "lint: { strict: false }\n" });
    expect(await render()).toBe("strict: false");
  });
});

describe("a policy's ref to itself at a default branch that is not main", () => {
  const own = (name, ref = "trunk") => ({ preset: `acme/policy//${name}.yml@${ref}` });
  async function policyOnTrunk() {
    const forge = localForge();
    await forge.createRepo("acme/api");
    const policy = await forge.createRepo("acme/policy", { "old.yml": "old: pushed" }, "trunk");
    await policy.git("push", "origin", "HEAD:other");
    const services = { config: { lint: own("lint") }, repos: { api: "acme/api" } };
    writeFiles(policy.directory, {
      ".stagefreight.yml": policyConfig(forge, services, { fresh: own("fresh"), old: own("old", "other") }),
      "fresh.yml": "fresh: here",
      "old.yml": "old: edited",
      ...files,
    });
    return policy;
  }

  it.each(["config render", "validate", "lock", "governance reconcile --dry-run"])(
    "reads the working tree in %s",
    async (command) => {
      const { code, stderr } = await cli(command.split(" "), { cwd: (await policyOnTrunk()).directory });
      expect([code, stderr]).toEqual([0, ""]);
    },
  );

  it("goes by what the clone remembers, and still fetches any other branch", async () => {
    const policy = await policyOnTrunk();
    await policy.git("remote", "set-head", "origin", "trunk");
    await policy.git("remote", "set-url", "origin", `${policy.url}.gone`);
    const { stdout } = await cli(["config", "render"], { cwd: policy.directory });
    expect(stdout).toContain("fresh: here\nold: pushed\n");
  });
});
