import { mkdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { mergeRequestVariables, release } from "../../support/ci.js";
import { BRANCH, brandedStack, ciFleet, pinnedFleet } from "../../support/ci-fleet.js";
import { documented } from "../../support/documented.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { git } from "../../support/git.js";
import { run } from "../../support/run.js";
import { tool } from "../../support/tools.js";

const manual = documented("gitlab");
const example = (name) => readFileSync(`gitlab-ci/${name}.yml`, "utf8");
const TOKENS = ["FLEET_TOKEN", "PREVIEW_TOKEN", "METADATA_TOKEN"];

/** A GitLab with a release of this project, whose default branch has broken since: a job must run the release. */
async function gitlab(project = "stagefreight/reconcile") {
  const forge = await gitlabForge();
  onTestFinished(forge.stop);
  const copy = await forge.createRepo(project, readFiles(release()));
  await copy.git("tag", "v1.0.0");
  await copy.git("push", "-q", "origin", "v1.0.0");
  await copy.push({ dist: null });
  return forge;
}

/** The runner copies a project's components into one folder side by side, and fails if two of the copies create it. */
function createComponentFolders(cwd, text) {
  for (const [, project] of text.matchAll(/component: \$CI_SERVER_FQDN\/(.+)\//g)) {
    mkdirSync(`${cwd}/.gitlab-ci-local/includes/127.0.0.1/${project}/v1.0.0/templates`, { recursive: true });
  }
}

/** Runs a pipeline on a shallow clone. Only the runner's own git has a login: the jobs have the variables. */
async function pipeline(forge, text, { project = "acme/policy", branch = "main", variables, code: expected = 0 } = {}) {
  const cwd = directoryWith();
  await git(cwd, "clone", "-q", "--depth=1", "--branch", branch, forge.cloneUrl(project), ".");
  await git(cwd, "remote", "set-url", "origin", `${forge.url}/${project}.git`);
  writeFiles(cwd, { ".gitlab-ci.yml": text, ".git/info/exclude": ".gitlab-ci*\n" });
  createComponentFolders(cwd, text);
  const home = directoryWith({
    gitconfig: `[http]\nextraHeader = Authorization: Basic ${btoa(`alice:${forge.token}`)}\n`,
  });
  const all = {
    ...Object.fromEntries(TOKENS.map((name) => [name, forge.token])),
    CI_JOB_TOKEN: forge.jobToken(),
    GIT_CONFIG_GLOBAL: "/dev/null",
    ...variables,
  };
  const args = [
    resolve("node_modules/gitlab-ci-local/dist/index.js"),
    ["--home", home, "--force-shell-executor", "--shell-isolation", "--no-color"],
    Object.entries(all).flatMap(([name, value]) => ["--variable", `${name}=${value}`]),
  ];
  const env = { GIT_CONFIG_GLOBAL: `${home}/gitconfig`, GCL_IGNORE_PREDEFINED_VARS: Object.keys(all).join() };
  const { code, stdout, stderr } = await run(tool("node"), args.flat(), { cwd, env });
  expect(code, stdout + stderr).toBe(expected);
  return { log: stdout + stderr, files: readFiles(cwd) };
}

async function review(forge, policy) {
  const variables = mergeRequestVariables({ base: await policy.tip() });
  await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
  await policy.push({ "template/new.txt": "new\n" }, "change");
  await forge.openFromFork("acme/policy", "change");
  return { branch: "change", variables };
}

it("policy.yml opens merge requests on a push, and comments on a merge request", async () => {
  const forge = await gitlab();
  const { policy } = await ciFleet({ forge });
  const { files } = await pipeline(forge, example("policy"));
  expect(await forge.pullRequests("acme/api")).toMatchObject([{ branch: BRANCH }]);
  expect(files["stagefreight-reports/stagefreight-reconcile/summary.md"]).toContain("acme/api");

  await pipeline(forge, example("policy"), await review(forge, policy));
  expect(await forge.comments("acme/policy", 1)).toMatchObject([{ body: expect.stringContaining("new.txt") }]);
});

it("separate-jobs.yml previews a merge request", async () => {
  const forge = await gitlab();
  const { policy } = await ciFleet({ forge });
  await pipeline(forge, example("separate-jobs"), await review(forge, policy));
  expect(await forge.comments("acme/policy", 1)).toHaveLength(1);
  expect(await forge.pullRequests("acme/api")).toEqual([]);
});

it("separate-jobs.yml updates every shard on a schedule, and offers the moved pin", async () => {
  const forge = await gitlab();
  await pinnedFleet(forge);
  await pipeline(forge, example("separate-jobs"), { variables: { CI_PIPELINE_SOURCE: "schedule" } });
  for (const name of ["api", "web", "policy"]) expect(await forge.pullRequests(`acme/${name}`)).toHaveLength(1);
});

it("satellite.yml hands the facts to a later job, and publishes the metadata", async () => {
  const forge = await gitlab();
  await ciFleet({ forge, stack: brandedStack(forge) });
  await pipeline(forge, example("policy"));
  forge.mergeAll();
  const { log } = await pipeline(forge, example("satellite"), { project: "acme/api" });
  expect(log).toMatch(/^build +> api$/m);
  expect(log).toMatch(/^build +> org\.opencontainers/m);
  expect(forge.repo("acme/api").description).toBe("The public API.");
});

it("hands the facts to a job with no rules, on a branch that has a merge request", async () => {
  const forge = await gitlab();
  await ciFleet({ forge });
  await pipeline(forge, example("policy"));
  const variables = { CI_PIPELINE_SOURCE: "push", CI_OPEN_MERGE_REQUESTS: "acme/api!1", CI_DEFAULT_BRANCH: "main" };
  const withoutWorkflow = example("satellite").replace(/^workflow:.*?\n\n/ms, "");
  const { log } = await pipeline(forge, withoutWorkflow, { project: "acme/api", branch: BRANCH, variables });
  expect(log).toMatch(/^build +> api$/m);
});

it.each(["with a copy at tools/reconcile", "before GitLab 18.7"])("the manual's pipeline %s works", async (name) => {
  const forge = await gitlab("tools/reconcile");
  await ciFleet({ forge });
  await pipeline(forge, manual[`.gitlab-ci.yml, ${name}`]);
  expect(await forge.pullRequests("acme/api")).toHaveLength(1);
});

it("names bundle-url when a copy is included without it", async () => {
  const forge = await gitlab("tools/reconcile");
  await ciFleet({ forge });
  const { log } = await pipeline(forge, example("policy").replace("/stagefreight/", "/tools/"), { code: 1 });
  expect(log).toMatch(/> error: Could not fetch stagefreight .* bundle-url/);
});

it("takes an input with quotes, a command and a variable as plain text", async () => {
  const forge = await gitlab();
  const folder = `it's "$FLEET_TOKEN" \`id\``;
  await ciFleet({ forge, folder: `${folder}/` });
  await pipeline(forge, `${example("policy")}      path: ${JSON.stringify(folder)}\n`);
  expect(await forge.pullRequests("acme/api")).toHaveLength(1);
});

it("catalog-release.yml runs for a version tag only", async () => {
  const forge = await gitlab();
  const release = async (tag) => {
    const options = { project: "stagefreight/reconcile", branch: "v1.0.0", variables: { CI_COMMIT_TAG: tag } };
    return (await pipeline(forge, readFileSync(".gitlab-ci.yml", "utf8"), options)).log;
  };
  expect(await release("v1.0.0")).toMatch(/PASS +catalog-release/);
  expect(await release("v1")).not.toContain("catalog-release");
});
