import { describe, expect, it } from "vitest";
import { action, component, pullRequestEvent } from "../support/ci.js";
import { documented } from "../support/documented.js";
import { dockerHub, harbor, ORG_SECRET, quay } from "../support/doubles/registries.js";
import { directoryWith, writeFiles } from "../support/files.js";
import { git, localForge } from "../support/git.js";
import { metadataConfig, registryEnv, statuses } from "../support/metadata.js";
import { cli } from "../support/run.js";
import { SHORT_WAITS } from "../support/short-waits.js";

const README = "# API\n\n[Use](docs/use.md)\n";
const PUBLISHED = "# API\n\n[Use](https://code.example/acme/api/blob/main/docs/use.md)\n";
const metadata = { description: ["An API.", "é".repeat(50), "é".repeat(51)] };

function repoWith(config, files = { "README.md": README }) {
  const cwd = directoryWith({ ".stagefreight.yml": metadataConfig({ metadata, ...config }), ...files });
  const publish = (args = [], env = {}) =>
    cli(["metadata", "publish", ...args], { cwd, env: { ...registryEnv(config.registries ?? {}), ...env } });
  return { cwd, publish };
}

const edits = (registry) => registry.writes().filter(({ method }) => method !== "POST");

it("previews, publishes to each registry, and then writes only what differs", async () => {
  const registries = {
    docker: await dockerHub("acme/api"),
    harbor: { ...(await harbor("acme/apps/api")), default_path: "{org}/Apps/{repo}" },
    quay: await quay("acme/api"),
    ghcr: { provider: "ghcr", url: "ghcr.example" },
  };
  const { docker } = registries;
  const served = [docker, registries.harbor, registries.quay];
  const { cwd, publish } = repoWith({ registries });
  const all = (status) => ({ docker: status, harbor: status, quay: status, ghcr: "unsupported" });

  expect(statuses((await publish(["--dry-run", "--json"])).json)).toEqual(all("would-update"));
  expect(served.flatMap(edits)).toEqual([]);

  const { code, json } = await publish(["--json"]);
  expect([code, statuses(json)]).toEqual([0, all("updated")]);
  expect(served.map(({ pages }) => Object.values(pages)[0])).toEqual([
    { description: "é".repeat(50), full_description: PUBLISHED.trim() },
    { description: PUBLISHED },
    { description: PUBLISHED },
  ]);

  for (const each of served) each.clearRequests();
  writeFiles(cwd, { "README.md": `\ufeff${README.replaceAll("\n", "\r\n")}` });
  docker.pages["acme/api"].description = "Edited by hand.";
  expect(statuses((await publish(["--json"])).json)).toEqual({ ...all("in-sync"), docker: "updated" });
  expect(served.flatMap(edits).map(({ text }) => JSON.parse(text))).toEqual([{ description: "é".repeat(50) }]);
});

it("cuts a README of 40 KB for Docker Hub alone, and warns", async () => {
  const registries = { docker: await dockerHub("acme/api"), quay: await quay("acme/api") };
  const { code, stderr } = await repoWith({ registries }, { "README.md": `a${"😀".repeat(10_000)}` }).publish();
  expect(code).toBe(0);
  expect(stderr.match(/40001 bytes\. Docker Hub takes 25000/g)).toHaveLength(1);
  expect(registries.docker.pages["acme/api"].full_description).toBe(`a${"😀".repeat(6249)}`);
  expect(registries.quay.pages["acme/api"].description).toHaveLength(20_001);
});

it("gives a surface its own texts, and a one-text registry the description if there is no README", async () => {
  const registries = { docker: await dockerHub("acme/api"), quay: await quay("acme/api") };
  const scoped = { description: { default: ["S", "Long"], docker: "Run\n{slug}" }, readme: { docker: "hub.md" } };
  await repoWith({ registries, metadata: scoped }, { "hub.md": "Hub" }).publish();
  expect(registries.docker.pages["acme/api"]).toEqual({ description: "Run api", full_description: "Hub" });
  expect(registries.quay.pages["acme/api"]).toEqual({ description: "Long" });
});

it("reads the README that an older file names on its target, and warns of the other fields there", async () => {
  const registries = { quay: await quay("acme/api") };
  const target = { readme: "hub.md", topics: ["a"] };
  const { stderr } = await repoWith({ registries, target }, { "README.md": "Top", "hub.md": "Hub" }).publish();
  expect(registries.quay.pages["acme/api"]).toEqual({ description: "Hub" });
  expect(stderr).toContain('"topics" is not read from a target.');
});

it("finds Harbor in sync, whether it has escaped the text or not", async () => {
  const registries = { harbor: await harbor("acme/api") };
  const readme = `It's <b>"A"</b> & B &amp; C\n`;
  const { publish } = repoWith({ registries }, { "README.md": readme });
  const status = async () => statuses((await publish(["--json"])).json).harbor;
  expect([await status(), await status()]).toEqual(["updated", "in-sync"]);
  registries.harbor.pages["acme/api"].description = readme;
  expect(await status()).toBe("in-sync");
});

it("publishes to Docker Hub with an organization's token", async () => {
  const docker = await dockerHub("acme/api");
  const env = { DOCKER_USER: undefined, DOCKER_TOKEN: ORG_SECRET };
  const { json } = await repoWith({ registries: { docker } }).publish(["--json"], env);
  expect([statuses(json), docker.pages["acme/api"].full_description]).toEqual([
    { docker: "updated" },
    PUBLISHED.trim(),
  ]);
});

it("takes Docker Hub's older route where the newer one refuses an edit", async () => {
  const docker = await dockerHub("acme/api");
  docker.fail({ method: "PATCH", path: /namespaces/, status: 405, body: {} });
  await repoWith({ registries: { docker } }).publish();
  expect(docker.pages["acme/api"].full_description).toBe(PUBLISHED.trim());
});

it("says that a plain git remote has no API", async () => {
  const { code, stdout } = await repoWith({ forge: localForge() }).publish();
  expect([code, stdout]).toEqual([0, expect.stringContaining('The provider "git" has no API')]);
});

describe("a surface that fails", () => {
  async function failing(config, { env, spoil } = {}) {
    const registries = { docker: await dockerHub("acme/api"), quay: await quay("acme/api") };
    spoil?.(registries.docker);
    const { code, json, stdout } = await repoWith({ registries, ...config }).publish(["--json"], env);
    expect(code).toBe(1);
    return { ...registries, stdout, status: statuses(json), error: json.surfaces[0].error };
  }
  const GOES_ON = { docker: "failed", quay: "updated" };

  it("names the limit that no tier fits, and sends nothing", async () => {
    const { status, error, docker } = await failing({ metadata: { description: "é".repeat(51) } });
    expect([status, docker.requests]).toEqual([GOES_ON, []]);
    expect(error).toMatch(/\.stagefreight\.yml:\d+: .*100 bytes.*102/);
  });

  it("publishes no token that lacks a value", async () => {
    const { status, error } = await failing({ metadata: { description: "Under {project.license}." } });
    expect([status, error]).toEqual([GOES_ON, expect.stringContaining("{project.license} has no value")]);
  });

  it("names the step, the repository and the access after a 403", async () => {
    const spoil = (docker) => docker.fail({ method: "PATCH", status: 403, body: {}, times: 2 });
    const { status, error } = await failing({}, { spoil });
    expect(status).toEqual(GOES_ON);
    expect(error).toMatch(
      /update the description, readme of acme\/api on Docker Hub.*403.*DOCKER_TOKEN.*Read, Write, Delete/,
    );
  });

  it("names a refused sign-in, and not the secret that the server quotes", async () => {
    const { error, stdout } = await failing({}, { env: { DOCKER_TOKEN: "a-mistyped-secret" } });
    expect(error).toMatch(/Could not sign in for acme\/api.*401.*DOCKER_TOKEN/);
    expect(stdout).not.toContain("a-mistyped-secret");
  });

  it("names a repository that does not exist", async () => {
    const { error } = await failing({}, { spoil: ({ pages }) => delete pages["acme/api"] });
    expect(error).toMatch(/Could not read acme\/api.*404.*push an image first/);
  });

  it.each(["", "{}"])("writes nothing after the reply %j to a read", async (body) => {
    const registries = { docker: await dockerHub("acme/api"), harbor: await harbor("acme/api") };
    for (const each of Object.values(registries)) each.fail({ method: "GET", status: 200, body, times: Infinity });
    const { json } = await repoWith({ registries }).publish(["--json"], SHORT_WAITS);
    expect(statuses(json)).toEqual({ docker: "failed", harbor: "failed" });
    expect(Object.values(registries).flatMap(edits)).toEqual([]);
  });

  it("lists the names tried for a token that is not set", async () => {
    const { status, error, docker } = await failing({}, { env: { DOCKER_TOKEN: undefined } });
    expect([status, docker.requests]).toEqual([GOES_ON, []]);
    expect(error).toContain("DOCKER_ACME_TOKEN, DOCKER_TOKEN");
  });

  it("stops the run before any request if its token is empty", async () => {
    const { status, error, docker, quay } = await failing({}, { env: { DOCKER_TOKEN: "" } });
    expect([status, docker.requests, quay.requests]).toEqual([{ docker: "failed", quay: "skipped" }, [], []]);
    expect(error).toContain("DOCKER_TOKEN is empty");
  });
});

it("prefers an org's own secret, and signs in to Docker Hub as the namespace", async () => {
  const docker = await dockerHub("publisher/api");
  const env = { DOCKER_USER: undefined, DOCKER_TOKEN: "shared", DOCKER_PUBLISHER_PASS: `${docker.secret}\n` };
  const { json } = await repoWith({ registries: { docker }, location: "publisher/api" }).publish(["--json"], env);
  expect(statuses(json)).toEqual({ docker: "updated" });
});

describe("in CI", () => {
  async function checkout(target) {
    const docker = await dockerHub("acme/api");
    const files = { ".stagefreight.yml": metadataConfig({ registries: { docker }, metadata, target }) };
    const clone = await localForge().createRepo("acme/api", files);
    const job = { workspace: clone.directory, repository: "acme/api", env: registryEnv({ docker }) };
    const run = (event, more) => action("publish-metadata", { ...job, event, ...more });
    return { docker, clone, job, run, review: pullRequestEvent({ base: await clone.tip(), repository: "acme/api" }) };
  }

  it("previews a change under review, and publishes from the default branch alone", async () => {
    const { docker, run, review } = await checkout();
    expect(statuses((await run(review)).report)).toEqual({ docker: "would-update" });
    expect(statuses((await run({ ref: "refs/heads/idea" })).report)).toEqual({ docker: "skipped" });
    expect(edits(docker)).toEqual([]);
    const { code, outputs, summary, commands } = await run();
    expect([code, outputs.changed]).toEqual([0, "true"]);
    expect(summary).toContain("| `docker` | `acme/api` | updated |");
    expect(commands).toContainEqual({ name: "add-mask", data: "session-of-the-publisher" });
  });

  it("previews an unmerged commit that a job of the default branch checked out", async () => {
    const { docker, clone, run } = await checkout();
    await clone.git("commit", "--allow-empty", "-m", "Unreviewed");
    expect((await run({ name: "issue_comment" })).report).toMatchObject({ dryRun: true });
    expect(edits(docker)).toEqual([]);
  });

  /** One commit and no branch, as `actions/checkout` leaves a pull request's ref. */
  async function shallow({ url }, branch) {
    const workspace = directoryWith();
    await git(workspace, "init", "-q");
    await git(workspace, "remote", "add", "origin", url);
    await git(workspace, "fetch", "-q", "--depth=1", url, branch);
    await git(workspace, "checkout", "-q", "FETCH_HEAD");
    return workspace;
  }

  it("publishes a shallow checkout only if it is the tip, whatever the event", async () => {
    const { docker, clone, job, run } = await checkout();
    const env = { ...job.env, GITHUB_SHA: await clone.tip() };
    const outdated = await shallow(clone, "main");
    await clone.git("push", "-q", "origin", "HEAD:refs/heads/change");
    await clone.push({ "README.md": "Unreviewed" }, "change");
    const workspace = await shallow(clone, "change");
    for (const event of [{ name: "issue_comment" }, { name: "workflow_dispatch" }, { ref: "refs/tags/v1" }]) {
      const { report } = await run(event, { workspace, env });
      expect(report).toMatchObject({ dryRun: true, reason: "This commit is not the tip of main." });
    }
    await clone.push({ "README.md": "Newer" });
    expect((await run(undefined, { workspace: outdated, env })).report.dryRun).toBe(true);
    expect(edits(docker)).toEqual([]);

    const current = { workspace: await shallow(clone, "main"), env: { ...env, GITHUB_SHA: await clone.tip() } };
    await run({ name: "issue_comment" }, current);
    expect(docker.pages["acme/api"].full_description).toBe("Newer");
  });

  it("publishes only the job's own commit where the repo cannot be asked", async () => {
    const { clone, job, run } = await checkout();
    const tip = await clone.tip();
    await clone.git("remote", "set-url", "origin", `${clone.url}.gone`);
    const isPreview = async (GITHUB_SHA) => (await run({}, { env: { ...job.env, GITHUB_SHA } })).report.dryRun;
    expect([await isPreview("1".repeat(40)), await isPreview(tip)]).toEqual([true, false]);
  });

  it("sends no token to a host that only the change names", async () => {
    const { clone, run, review } = await checkout();
    const other = await dockerHub("acme/api");
    writeFiles(clone.directory, { ".stagefreight.yml": metadataConfig({ registries: { docker: other }, metadata }) });
    const { code, report } = await run(review);
    expect([code, other.requests]).toEqual([0, []]);
    expect(report.surfaces[0].reason).toContain("once the config on the default branch pairs them");
  });

  it("follows `when` on both platforms", async () => {
    const { job, run } = await checkout({ when: [{ git_tags: ["v*"], events: ["tag"] }, { branches: ["next"] }] });
    expect(statuses((await run()).report)).toEqual({ docker: "skipped" });
    expect(statuses((await run({ ref: "refs/tags/v1" })).report)).toEqual({ docker: "updated" });
    expect(statuses((await run({ ref: "refs/heads/next" })).report)).toEqual({ docker: "in-sync" });
    const env = { ...job.env, CI_COMMIT_BRANCH: undefined, CI_COMMIT_TAG: "v2" };
    expect(statuses((await component("publish-metadata", { ...job, env })).report)).toEqual({ docker: "in-sync" });
  });
});

it("previews the manual's example as the manual says, with no token", async () => {
  const { url, requests } = await dockerHub();
  const config = documented("metadata")[".stagefreight.yml"].replace(/"https:..github.com"|docker\.io/g, `"${url}"`);
  const cwd = directoryWith({ ".stagefreight.yml": config, "README.md": README });
  const env = { DOCKER_PASS: undefined, DOCKER_PASSWORD: undefined };
  const { code, json } = await cli(["metadata", "publish", "--dry-run", "--json"], { cwd, env });
  expect([code, ...json.surfaces.map(({ changes }) => changes[0])]).toEqual([
    0,
    { field: "description", from: null, to: expect.stringMatching(/^The public HTTP API/) },
    { field: "description", from: null, to: "The public API." },
  ]);
  expect(requests).toEqual([]);
});
