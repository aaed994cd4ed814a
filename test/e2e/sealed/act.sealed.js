import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { release } from "../../support/ci.js";
import { BRANCH, brandedStack, ciFleet, pinnedFleet } from "../../support/ci-fleet.js";
import { documented } from "../../support/documented.js";
import { directoryWith } from "../../support/files.js";
import { git } from "../../support/git.js";
import { giteaForge } from "../../support/gitea.js";
import { run } from "../../support/run.js";
import { startGitea } from "../../support/start-gitea.js";
import { tool } from "../../support/tools.js";

const workflows = {
  ...documented("github"),
  ".github/workflows/readme.yml": documented("../README")[".github/workflows/reconcile.yml"],
};
const SECRETS = ["FLEET_TOKEN", "PREVIEW_TOKEN", "METADATA_TOKEN", "POLICY_READ_TOKEN"];

let gitea;
beforeAll(async () => {
  gitea = await startGitea();
});
afterAll(() => gitea.stop());

/** Runs one of the manual's workflows on a shallow clone that holds no credentials, as actions/checkout leaves it. */
async function act(name, { repo, repository, event = "push", payload, branch = "main" }) {
  const cwd = directoryWith();
  await git(cwd, "clone", "-q", "--depth=1", "--branch", branch, repo.url, ".");
  await git(cwd, "remote", "set-url", "origin", `${gitea.url}/${repository}`);
  const home = directoryWith({
    "workflow.yml": workflows[`.github/workflows/${name}.yml`],
    "event.json": JSON.stringify({ repository: { default_branch: "main" }, ...payload }),
  });
  const variables = { GITEA_ACTIONS: "true", GITHUB_SERVER_URL: gitea.url, GITHUB_REPOSITORY: repository };
  const args = [
    event,
    ["--workflows", join(home, "workflow.yml"), "--eventpath", join(home, "event.json")],
    ["--platform", "ubuntu-latest=-self-hosted", "--no-cache-server", "--action-offline-mode"],
    ["--local-repository", `stagefreight/reconcile@v1=${release()}`],
    Object.entries(variables).flatMap(([key, value]) => ["--env", `${key}=${value}`]),
    SECRETS.flatMap((secret) => ["--secret", `${secret}=${gitea.token}`]),
    ["--secret", "GITHUB_TOKEN=token-of-the-job"],
  ];
  // The tools' Node is 24, as on a runner.
  const PATH = dirname(tool("node")) + delimiter + process.env.PATH;
  const { code, stdout, stderr } = await run(tool("act"), args.flat(), { cwd, env: { HOME: home, PATH } });
  expect(code, stdout + stderr).toBe(0);
  return stdout;
}

async function fleet(make = (forge) => ciFleet({ forge })) {
  const forge = await giteaForge(gitea);
  const { job, ...repos } = await make(forge);
  const at = (name) => `/repos/${forge.org}/${name}`;
  const pulls = (name) => forge.api("GET", `${at(name)}/pulls`);
  const inPolicy = { repo: repos.policy, repository: job.repository };

  /** Opens a pull request in the policy repo, and gives the event of it. */
  async function review() {
    await repos.policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
    await repos.policy.push({ "template/new.txt": "new\n" }, "change");
    const opened = await forge.api("POST", `${at("policy")}/pulls`, { head: "change", base: "main", title: "Change" });
    return { ...inPolicy, event: "pull_request", branch: "change", payload: { number: 1, pull_request: opened } };
  }
  const comments = () => forge.api("GET", `${at("policy")}/issues/1/comments`);
  return { ...repos, forge, pulls, inPolicy, review, comments };
}

it.each(["reconcile", "readme"])(
  "%s.yml opens pull requests on a push, and comments on a pull request",
  async (name) => {
    const { api, pulls, inPolicy, review, comments } = await fleet();
    await act(name, inPolicy);
    for (const repo of ["api", "web"]) expect(await pulls(repo)).toMatchObject([{ head: { ref: BRANCH } }]);

    await act(name, await review());
    expect(await comments()).toMatchObject([{ body: expect.stringContaining("new.txt") }]);
    expect(await api.files(BRANCH)).not.toHaveProperty(["new.txt"]);
  },
);

it("fleet.yml previews a pull request", async () => {
  const { pulls, review, comments } = await fleet();
  await act("fleet", await review());
  expect([await comments(), await pulls("api")]).toMatchObject([[{ body: expect.stringContaining("new.txt") }], []]);
});

it("fleet.yml updates every shard on a schedule, and offers the moved pin", async () => {
  const { pulls, inPolicy } = await fleet(pinnedFleet);
  await act("fleet", { ...inPolicy, event: "schedule" });
  for (const name of ["api", "web", "policy"]) expect(await pulls(name)).toHaveLength(1);
});

it("build.yml and update.yml work in a satellite", async () => {
  const { forge, api, policy, inPolicy } = await fleet((forge) => ciFleet({ forge, stack: brandedStack(forge) }));
  await act("reconcile", inPolicy);
  await api.squash();
  const inSatellite = { repo: api, repository: `${forge.org}/api` };
  expect(await act("build", inSatellite)).toMatch(/\| Building api with org\.opencontainers/);
  expect(await forge.api("GET", `/repos/${forge.org}/api`)).toMatchObject({ description: "The public API." });

  await policy.push({ "template/Makefile": "all: test\n" });
  expect(await act("update", { ...inSatellite, event: "workflow_dispatch" })).toMatch(/\| +\S*M\S* Makefile/);
});
