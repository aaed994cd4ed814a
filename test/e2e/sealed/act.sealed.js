import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { release } from "../../support/ci.js";
import { BRANCH, ciFleet } from "../../support/ci-fleet.js";
import { documented } from "../../support/documented.js";
import { directoryWith } from "../../support/files.js";
import { git } from "../../support/git.js";
import { giteaForge } from "../../support/gitea.js";
import { run } from "../../support/run.js";
import { startGitea } from "../../support/start-gitea.js";
import { tool } from "../../support/tools.js";

const workflows = documented("github");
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

async function fleet(options) {
  const forge = await giteaForge(gitea);
  const { job, ...repos } = await ciFleet({ forge, ...options });
  const pulls = (name) => forge.api("GET", `/repos/${forge.org}/${name}/pulls`);
  return { ...repos, forge, pulls, inPolicy: { repo: repos.policy, repository: job.repository } };
}

it("reconcile.yml opens a pull request in each satellite", async () => {
  const { pulls, inPolicy } = await fleet();
  await act("reconcile", inPolicy);
  for (const name of ["api", "web"]) expect(await pulls(name)).toMatchObject([{ head: { ref: BRANCH } }]);
});
