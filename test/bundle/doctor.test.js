import { describe, expect, it, onTestFinished } from "vitest";
import { ciFleet } from "../support/ci-fleet.js";
import { checksOf } from "../support/doctor.js";
import { githubForge } from "../support/doubles/github.js";
import { gitlabForge } from "../support/doubles/gitlab.js";
import { dockerHub, harbor, quay } from "../support/doubles/registries.js";
import { directoryWith, readFiles } from "../support/files.js";
import { git, localForge } from "../support/git.js";
import { wrapGit } from "../support/git-wrapper.js";
import { metadataConfig, registryEnv } from "../support/metadata.js";
import { cli } from "../support/run.js";

async function doctor(cwd, env, ...args) {
  const { code, json } = await cli(["doctor", "--json", ...args], { cwd, env });
  return { code, ...checksOf(json) };
}

async function fleetOn(start, stack) {
  const forge = await start();
  onTestFinished(forge.stop);
  const { policy, api } = await ciFleet({
    forge,
    stack: { pull_request: { labels: ["policy"], automerge: true }, ...stack },
    files: { "template/.github/workflows/ci.yml": "on: push\n" },
  });
  const withToken = (rights) => doctor(policy.directory, { HUB_TOKEN: forge.addToken(rights) });
  return { forge, api, cwd: policy.directory, withToken };
}

describe("on GitHub", () => {
  it("prints each problem once, with its next step", async () => {
    const { forge, cwd } = await fleetOn(githubForge);
    forge.repo("acme/web").forbidsAutoMerge = true;
    const env = { HUB_ACME_TOKEN: forge.addToken({ scopes: ["repo"], lastDay: "2999-01-31" }) };
    const { code, stdout } = await cli(["doctor"], { cwd, env });
    expect(code).toBe(1);
    expect(stdout.replace(forge.url, "URL").replace(/git [\d.]+/, "git N")).toMatchInlineSnapshot(`
      "Set-up
        ok       git N is new enough.
        ok       The policy is valid, and has 2 satellites.

      Forge hub  URL
        ok       The token comes from HUB_ACME_TOKEN.
        ok       It expires on 2999-01-31.
        ok       acme/policy: Can read and post the preview comment.
        ok       acme/api: Can read, push, open pull requests, add labels and set auto-merge.
        ok       acme/web: Can read, push, open pull requests and add labels.
        failed   acme/api, acme/web: Cannot change workflow files.
                 → Give HUB_ACME_TOKEN the scope "workflow".
        failed   acme/web: Cannot set auto-merge.
                 → Turn on "Allow auto-merge" in the settings of the repo.

      2 problems. Nothing was written.
      "
    `);
  });

  it("reads an App's permissions from its installation", async () => {
    const { forge, cwd } = await fleetOn(githubForge);
    const { id, key } = forge.createApp();
    expect(await doctor(cwd, { HUB_APP_ID: id, HUB_APP_KEY: key })).toMatchObject({
      code: 1,
      "acme/api pull-requests": "ok",
      "acme/api workflows": expect.stringMatching(/^failed: Give the App of HUB_APP_ID in acme .*"Workflows"/),
      "acme/api labels": expect.stringMatching(/^warning: .*"Issues"/),
    });
  });

  it("asks only for the rights that the config needs, in any group of files", async () => {
    const groups = { ci: { files: [".github/**"], automerge: true } };
    const checks = await (await fleetOn(githubForge, { pull_request: { groups } })).withToken({});
    expect([checks["acme/api auto-merge"], checks["acme/api labels"]]).toEqual(["ok", undefined]);
  });

  it("claims no right that it cannot know, as for a fine-grained token", async () => {
    const { withToken } = await fleetOn(githubForge);
    expect(await withToken({})).toMatchObject({
      code: 0,
      "acme/api push": "ok",
      "acme/api workflows": "unknown",
      "acme/api labels": "unknown",
    });
  });

  it("names the variables that it tried, and sends no request without a token", async () => {
    const { forge, cwd } = await fleetOn(githubForge);
    forge.clearRequests();
    expect(await doctor(cwd)).toMatchObject({
      code: 1,
      "hub token": expect.stringMatching(/HUB_ACME_TOKEN.*HUB_TOKEN/),
    });
    expect(forge.apiRequests()).toEqual([]);
  });

  it("fails for the policy repo only if nothing can read it", async () => {
    const { forge, cwd, withToken } = await fleetOn(githubForge, { repos: {} });
    const read = async () => {
      const checks = await withToken({ owner: "other" });
      return [checks.code, checks["acme/policy read"].split(":")[0]];
    };
    expect(await read()).toEqual([0, "warning"]);
    await git(cwd, "remote", "set-url", "origin", `${forge.url}/acme/policy.git`);
    expect(await read()).toEqual([1, "failed"]);
  });

  it("checks a satellite's own repo and its way to the policy", async () => {
    const { forge, api } = await fleetOn(githubForge);
    const forges = `forges: { hub: { provider: github, url: "${forge.url}", credentials: HUB } }`;
    await api.push({
      ".stagefreight.yml": `${forges}\ngovernance: { source: { repo_url: "${forge.url}/acme/policy" } }\n`,
    });
    const checks = await doctor(api.directory, { HUB_TOKEN: forge.token });
    expect(checks).toMatchObject({ code: 0, policy: "ok", "acme/api push": "ok" });
    expect([checks["acme/web read"], await api.git("status", "--porcelain", "--ignored")]).toEqual([undefined, ""]);
    const refused = await doctor(api.directory, { TREELAY_CACHE_DIR: directoryWith() });
    expect([refused.code, JSON.stringify(refused)]).toEqual([1, expect.stringMatching(/failed: .*HUB_TOKEN/)]);
  });
});

it("tells on GitLab a missing scope, a role too low to merge, and a token about to expire", async () => {
  const { withToken } = await fleetOn(gitlabForge, {
    repos: { api: "acme/api", web: { at: "acme/web", pull_request: false } },
  });
  const lastDay = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);
  expect(await withToken({ role: "developer", lastDay })).toMatchObject({
    code: 1,
    "hub expiry": "warning: Replace it before then.",
    "acme/api pull-requests": "ok",
    "acme/api auto-merge": "failed: Give HUB_TOKEN the Maintainer role.",
    "acme/web push-to-base": "failed: Let HUB_TOKEN push to the protected branch main.",
  });
  expect(await withToken({ scopes: ["read_api", "write_repository"] })).toMatchObject({
    "acme/api push": "ok",
    "acme/api pull-requests": 'failed: Give HUB_TOKEN the scope "api".',
  });
});

it("signs in to each registry, and shows a secret by its name only", async () => {
  const registries = { docker: await dockerHub("acme/api"), harbor: await harbor(), quay: await quay("acme/api") };
  for (const each of Object.values(registries)) onTestFinished(each.stop);
  const cwd = directoryWith({ ".stagefreight.yml": metadataConfig({ registries, metadata: { description: "A" } }) });
  const run = (env) => cli(["doctor"], { cwd, env: { ...registryEnv(registries), ...env } });
  const { code, stdout } = await run({ DOCKER_TOKEN: "a-wrong-secret" });
  expect([code, stdout]).toEqual([1, expect.not.stringContaining("a-wrong-secret")]);
  expect(stdout).toMatch(/Registry docker.*\n.*DOCKER_TOKEN.*\n +failed .*401/);
  expect(stdout).toMatch(/Registry harbor.*\n.*\n +failed .*404.*\n.*push an image first/);
  expect(stdout).toMatch(/Registry quay.*\n.*QUAY_TOKEN.*\n +ok +acme\/api: Can read/);
  expect((await run({ QUAY_TOKEN: "" })).stdout).toMatch(/No token for "quay".*\n.*QUAY_TOKEN/);
  const written = Object.values(registries).flatMap((each) => each.writes().map(({ path }) => path));
  expect(new Set(written)).toEqual(new Set(["/v2/auth/token"]));
});

it("looks at a few satellites of each stack, or at all that --only names", async () => {
  const forge = localForge();
  const repos = { api: "acme/api", web: "acme/web", a: "other/a", b: "acme/b", c: { at: "acme/c", paused: true } };
  const { policy, api } = await ciFleet({ forge, stack: { repos, pull_request: { base: "main" } } });
  const read = async (...args) =>
    Object.entries(await doctor(policy.directory, {}, ...args)).flatMap(([key, value]) =>
      key.endsWith(" read") ? `${key} ${value.split(":")[0]}` : [],
    );
  expect(await read()).toEqual(["acme/policy read ok", "acme/api read ok", "acme/web read ok", "other/a read failed"]);
  expect(await read("--only", "b,c")).toEqual(["acme/policy read ok", "acme/b read failed"]);
  expect(await api.git("ls-remote", "--heads", "origin")).not.toContain("stagefreight");
});

it("fails a base branch that does not exist", async () => {
  const { policy } = await ciFleet({ stack: { pull_request: { base: "develop" } } });
  expect(await doctor(policy.directory)).toMatchObject({
    code: 1,
    "acme/api repo": expect.stringContaining("pull_request.base"),
  });
});

it("stops at a git that is too old", async () => {
  const { env } = wrapGit('[ "$1" = version ] && { echo "git version 2.30.2"; exit; }');
  expect(await doctor(directoryWith(), env)).toEqual({
    code: 1,
    git: expect.stringMatching(/^failed: Install git 2\.31/),
  });
});

it("exits 2 on a fault in the config, with its line", async () => {
  const cwd = directoryWith({ ".stagefreight.yml": "version: 1\nforges: { hub: { provider: githb, url: x } }\n" });
  const before = readFiles(cwd);
  expect(await cli(["doctor"], { cwd })).toMatchObject({
    code: 2,
    stdout: expect.stringContaining(".stagefreight.yml:2"),
  });
  expect(readFiles(cwd)).toEqual(before);
});
