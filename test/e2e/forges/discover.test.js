import { describe, expect, it, onTestFinished } from "vitest";
import { StorePool } from "../../../src/adapters/git/store.js";
import { trustFor } from "../../../src/operations/access/trust.js";
import { createContext } from "../../../src/operations/context.js";
import { openPolicy } from "../../../src/operations/fleet/policy/open-policy.js";
import { action, pullRequestEvent } from "../../support/ci.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";
import { giteaForge } from "../../support/gitea.js";
import { policyConfig, statuses } from "../../support/policy.js";
import { cli } from "../../support/run.js";
import { SHORT_WAITS } from "../../support/short-waits.js";

const NODE = { "package.json": "{}\n" };
const DOUBLES = [
  ["GitHub", githubForge],
  ["GitLab", gitlabForge],
];

async function started(start, options) {
  const forge = await start(options);
  onTestFinished(() => forge.stop?.());
  return forge;
}

async function policyOn(forge, stacks, org = forge.org) {
  const config = (each) => ({ ".stagefreight.yml": policyConfig(forge, {}, { org, governance: { stacks: each } }) });
  const policy = await forge.createRepo(`${org}/policy`, { ...config(stacks), ...NODE, "template/notes.txt": "a\n" });
  const env = { HUB_TOKEN: forge.token, ...SHORT_WAITS };
  const run = (...args) => cli(args, { cwd: policy.directory, env });
  /** The locations in the catalog, found in this process. */
  async function catalog(given = env) {
    const context = createContext({ env: { ...process.env, ...given } });
    const { directory } = policy;
    const stores = new StorePool(context.env);
    onTestFinished(() => stores.close());
    const workspace = { directory, context, stores, trust: trustFor(directory, context) };
    const opened = await openPolicy({ dryRun: true }, workspace);
    return opened.policy.satellites.map(({ anchor }) => anchor.location);
  }
  return { policy, config, env, run, catalog, reconcile: (...flags) => run("governance", "reconcile", ...flags) };
}

const stack = (discover, more) => ({ template: "template", discover, ...more });

describe.each(DOUBLES)("on the %s double", (name, start) => {
  it("leaves out what fails a condition, is archived, a fork, the policy, more public, or has left", async () => {
    const forge = await started(start);
    const traits = {
      ok: {},
      OK2: {},
      legacy: {},
      old: { archived: true },
      fork: { fork: true },
      open: { public: true },
      inner: { internal: true },
      half: { topics: ["node"] },
    };
    forge.createRepos([...Object.keys(traits).map((each) => `acme/svc-${each}`), "acme/tool", "other/svc-far"], NODE);
    forge.createRepos(["acme/svc-go"], { "package.json/a": "" });
    forge.createRepos(["acme/svc-left"], { ...NODE, ".stagefreight.yml": "a: 1\n# stagefreight: left its policy.\n" });
    const discover = {
      in: "ACME",
      topics: ["Node", "web"],
      names: ["svc-*", "policy"],
      has: ["package.json"],
      except: ["*-legacy"],
    };
    const { catalog } = await policyOn(forge, { services: stack(discover) });
    for (const each of [...Object.keys(traits), "go", "left"])
      Object.assign(forge.repo(`acme/svc-${each}`), { topics: ["node", "web"] }, traits[each]);
    for (const each of ["acme/tool", "acme/policy", "other/svc-far"]) forge.repo(each).topics = ["node", "web"];
    expect(await catalog()).toEqual(["acme/svc-OK2", "acme/svc-ok"]);
    forge.repo("acme/policy").internal = true;
    expect(await catalog()).toEqual(["acme/svc-OK2", "acme/svc-inner", "acme/svc-ok"]);
  });

  it("finds 1,000 repos for two stacks in 12 requests, files included", async () => {
    const forge = await started(start);
    const locations = Array.from({ length: 1000 }, (_, index) => `acme/r${index}`);
    forge.createRepos(locations, (at) => (at.endsWith("0") ? { "go.mod": "" } : { ...NODE, "src/a.js": "" }));
    const stacks = {
      node: stack({ in: "acme", has: ["package.json", "src/a.js"] }),
      go: stack({ in: "acme", has: ["go.mod"] }),
    };
    const { catalog } = await policyOn(forge, stacks);
    forge.clearRequests();
    expect((await catalog()).sort()).toEqual(locations.sort());
    expect(forge.apiRequests()).toHaveLength(12);
    expect(forge.gitRequests().filter(({ path }) => !path.includes("policy"))).toEqual([]);
  });

  it("asks for smaller pages when the forge gives up, and fails when a later page does", async () => {
    const forge = await started(start, { maxRepos: 30 });
    forge.createRepos(Array.from({ length: 40 }, (_, index) => `acme/r${index}`));
    const { catalog, reconcile, policy, config } = await policyOn(forge, { services: stack({ in: "acme" }) });
    expect(await catalog()).toHaveLength(40);
    forge.fail({ text: /"after":"/, status: 502, times: Infinity });
    expect(await reconcile()).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("502") });
    expect(forge.writes()).toEqual([]);
    await policy.push(config({ services: stack({ in: "acne" }) }));
    await expect(catalog()).rejects.toThrow("There is no group at");
  });

  it(name === "GitHub" ? "lists a user's repos, also for an App" : "includes subgroups", async () => {
    const forge = await started(start);
    const locations = name === "GitHub" ? ["alice/a", "alice/b"] : ["alice/a", "alice/team/a"];
    forge.createRepos([...locations, "alice2/c"]);
    const { catalog } = await policyOn(forge, { services: stack({ in: "alice" }) });
    const app = forge.createApp?.(["acme", "alice"]);
    expect(await catalog(app && { HUB_APP_ID: app.id, HUB_APP_KEY: app.key })).toEqual(locations);
  });
});

it("names no private repo in any report of a public policy", async () => {
  const forge = await started(githubForge);
  forge.createRepos(["acme/site", "acme/docs", "acme/skunk"]);
  forge.createRepos(["acme/skunk-broken"], { ".stagefreight.yml": "metadata: { skunk: 1 }\n" });
  forge.createRepos(["acme/skunk-locked"]);
  forge.repo("acme/skunk-locked").readOnly = true;
  const stacks = (except) => ({
    services: stack({ in: "acme", except }, { repos: { docs: { at: "acme/docs", wave: 2 } } }),
  });
  const { policy, config, env, run, reconcile } = await policyOn(forge, stacks([]));
  await policy.push({ "template/{{ facts.slug }}.txt.tmpl": "a\n" });
  for (const name of ["policy", "site", "docs"]) await forge.makePublic(`acme/${name}`);
  const job = { workspace: policy.directory, serverUrl: forge.url, env, jobToken: forge.jobToken() };

  const rollout = await action("reconcile", { ...job, inputs: { dashboard: "true" } });
  expect(rollout.report.satellites.map(({ id, status }) => `${id} ${status}`)).toEqual([
    "docs skipped",
    "site opened",
    "private-1 opened",
    "private-2 failed",
    "private-3 failed",
  ]);
  const inJob = { cwd: policy.directory, env: { ...env, GITHUB_ACTIONS: "true", GITHUB_SERVER_URL: forge.url } };
  const doctor = await cli(["doctor", "--only", "*"], inJob);
  expect(doctor.stdout).toContain("private-3");
  const local = [await reconcile("--dashboard", "--json"), await run("doctor"), doctor];
  expect((await reconcile("--dry-run", "--only", "*")).stdout).toContain("acme/skunk-broken");
  const typo = await action("reconcile", { ...job, inputs: { only: "skank" } });

  const base = await policy.tip();
  await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
  await policy.push({ ...config(stacks(["*-locked"])), "template/notes.txt": "b\n" }, "change");
  forge.repo("acme/policy").pulls.push({ id: 999, number: 7, state: "open", branch: "change", base: "main" });
  const preview = await action("reconcile", {
    ...job,
    inputs: { "dry-run": "true" },
    event: pullRequestEvent({ number: 7, base }),
  });
  expect(preview.log).toContain("is removed from the catalog");

  const posts = [...(await forge.issues("acme/policy")), ...(await forge.comments("acme/policy", 7))];
  expect(posts.map(({ body }) => body.includes("private-1"))).toEqual([true, true]);
  const texts = [rollout, typo, preview, posts, ...local.map(({ stdout, stderr }) => stdout + stderr)];
  expect(JSON.stringify(texts).match(/.{0,80}skunk.{0,40}/g)).toBeNull();
});

it("refuses a job's own token, which would see no private repo", async () => {
  const forge = await started(githubForge);
  forge.createRepos(["acme/api"]);
  const { policy } = await policyOn(forge, { services: stack({ in: "acme" }) });
  const jobToken = forge.jobToken({ only: "acme/policy" });
  const { code, log } = await action("reconcile", { workspace: policy.directory, serverUrl: forge.url, jobToken });
  expect([code, log]).toEqual([1, expect.stringContaining("cannot list the private repos")]);
});

it("drafts a public policy from a group's public repos", async () => {
  const forge = await started(githubForge);
  forge.createRepos(["acme/a", "acme/b", "acme/old", "acme/secret"], { ".editorconfig": "root = true\n" });
  const policy = await forge.createRepo("acme/policy");
  for (const name of ["a", "b", "old", "policy"]) await forge.makePublic(`acme/${name}`);
  await forge.archive("acme/old");
  const args = ["init", "--from", "acme/*", "--provider", "github", "--json"];
  const { json } = await cli(args, { cwd: policy.directory, env: { GITHUB_TOKEN: forge.token } });
  expect(json.satellites).toEqual(["acme/a", "acme/b"]);
  expect(json.draft.skipped).toMatchObject([{ at: "acme/secret" }]);
});

it("discovers on a real Gitea, where a repo finds its own stack by its topics", async () => {
  const forge = await started(giteaForge);
  const { org } = forge;
  const clones = {};
  for (const [name, topic, files] of [
    ["api", "node", NODE],
    ["bare", "node"],
    ["old", "node", NODE],
    ["cli", "go"],
  ]) {
    clones[name] = await forge.createRepo(`${org}/${name}`, files);
    await forge.api("PUT", `/repos/${org}/${name}/topics`, { topics: [topic] });
  }
  await forge.createEmptyRepo(`${org}/empty`);
  await forge.api("PUT", `/repos/${org}/empty/topics`, { topics: ["node"] });
  await forge.archive(`${org}/old`);
  const stacks = {
    node: stack({ in: org, topics: ["node"], has: ["package.json"] }),
    go: { discover: { in: org, topics: ["go"] }, config: { vars: { stack: "go" } } },
    rust: { discover: { in: org, topics: ["rust"] } },
  };
  const { reconcile, catalog, env } = await policyOn(forge, stacks);
  expect(statuses((await reconcile("--json")).json)).toEqual({ api: "opened", cli: "opened" });
  const token = await forge.tokenWith("write:repository", "write:issue", "read:user");
  expect(await catalog({ HUB_TOKEN: token })).toEqual([`${org}/api`, `${org}/cli`]);

  await clones.cli.checkout("stagefreight-reconcile");
  const own = await cli(["governance", "reconcile", "--dry-run", "--json"], { cwd: clones.cli.directory, env });
  expect(own.json.satellites).toMatchObject([{ id: "cli", stack: "go" }]);
});
