// The checkouts that runners really make, and what an event says of them.
import { describe, expect, it, onTestFinished } from "vitest";
import { action, component, pullRequestEvent } from "../../support/ci.js";
import { ciFleet } from "../../support/ci-fleet.js";
import { githubForge } from "../../support/doubles/github.js";
import { serve } from "../../support/doubles/server.js";
import { directoryWith } from "../../support/files.js";
import { git } from "../../support/git.js";
import { policyConfig, statuses } from "../../support/policy.js";

async function started(server) {
  onTestFinished((await server).stop);
  return server;
}

async function fleet() {
  const forge = await started(githubForge());
  const { policy, web, job } = await ciFleet({ forge });
  const run = ({ inputs, ...options } = {}) =>
    action("reconcile", { ...job, inputs: { token: forge.token, ...inputs }, ...options });
  return { forge, policy, web, job, run };
}

/** One commit and one ref, as `actions/checkout` leaves them. */
async function shallow(url, branch, ref = `pull/1/${branch}`) {
  const workspace = directoryWith();
  await git(workspace, "init", "-q");
  await git(workspace, "remote", "add", "origin", url);
  await git(workspace, "fetch", "-q", "--depth=1", url, `${branch}:refs/remotes/${ref}`);
  await git(workspace, "checkout", "-q", "FETCH_HEAD");
  return workspace;
}

describe("a pull request whose base has moved on", () => {
  /** The branch `head` adds ours.txt, `main` has got theirs.txt since, and `merge` joins the two. */
  async function review() {
    const { forge, policy, web, run } = await fleet();
    await run();
    forge.mergeAll();
    const start = await policy.tip();
    await policy.git("push", "-q", "origin", "HEAD:refs/heads/head");
    await policy.push({ "template/ours.txt": "ours\n" }, "head");
    await policy.push({ "template/theirs.txt": "theirs\n" });
    await policy.git("merge", "-q", "--no-edit", "origin/head");
    await policy.git("push", "-q", "origin", "HEAD:refs/heads/merge");
    await forge.openFromFork("acme/policy", "head");
    const [main, head, merge] = await Promise.all(["main", "head", "merge"].map((name) => policy.tip(name)));
    const eventOf = (base, name = "pull_request") => {
      const event = pullRequestEvent({ base });
      event.payload.pull_request.head.sha = head;
      return { ...event, name };
    };
    return { forge, policy, web, run, eventOf, start, main, merge };
  }
  const reached = ({ report }) => report.satellites.map(({ reach }) => reach?.diffs.map(({ path }) => path));
  const OURS = [["ours.txt"], ["ours.txt"]];

  it("is shown alone from the forge's merge, though the event names an older base", async () => {
    const { policy, run, eventOf, start, main, merge } = await review();
    const ofEvent = { workspace: await shallow(policy.url, "merge", "x"), env: { GITHUB_SHA: merge } };
    expect(reached(await run({ ...ofEvent, event: eventOf(start) }))).toEqual(OURS);
    const byRef = { workspace: await shallow(policy.url, "merge"), env: { GITHUB_SHA: main } };
    expect(reached(await run({ ...byRef, event: eventOf(start, "pull_request_target") }))).toEqual(OURS);
  });

  it("takes no base from a merge that the forge did not make", async () => {
    const { policy, run, eventOf, start, main } = await review();
    const workspace = await shallow(policy.url, "merge", "origin/head");
    expect((await run({ workspace, event: eventOf(start), env: { GITHUB_SHA: main } })).report.base).toBe(start);
  });

  it("is shown alone from its own head, which Gitea checks out, with or without history", async () => {
    const { policy, run, eventOf, main } = await review();
    await policy.checkout("head");
    for (const workspace of [policy.directory, await shallow(policy.url, "head")]) {
      expect(reached(await run({ workspace, event: eventOf(main) }))).toEqual(OURS);
    }
  });

  it("is not said to change nothing when pull_request_target checks out the base", async () => {
    const { forge, policy, run, eventOf, main } = await review();
    const workspace = await shallow(policy.url, "main", "origin/main");
    const { code } = await run({ workspace, event: eventOf(main, "pull_request_target"), env: { GITHUB_SHA: main } });
    const [{ body }] = await forge.comments("acme/policy", 1);
    expect(body).toContain("This pull request is not previewed");
    expect(body).not.toContain("Merging this");
    // actions/checkout refuses a fork's change under this event.
    expect(body).not.toContain("merge commit");
    expect(code).toBe(0);
  });

  it("passes a merge queue despite a satellite that fails already, and gets no comment from it", async () => {
    const { forge, policy, web, run, main } = await review();
    await web.push({ ".stagefreight.yml": "version: [\n" });
    const payload = { merge_group: { base_sha: main } };
    const event = { name: "merge_group", ref: "refs/heads/gh-readonly-queue/main/pr-1", payload };
    const result = await run({ workspace: await shallow(policy.url, "merge"), event });
    expect(result.report.satellites[1].status).toBe("failed");
    expect([result.code, reached(result)]).toEqual([0, [["ours.txt"], undefined]]);
    expect(await forge.comments("acme/policy", 1)).toEqual([]);
  });

  it("is not said to change nothing when no satellite can be read", async () => {
    const { forge, run, eventOf, main } = await review();
    forge.fail({ path: /graphql/, status: 401, times: 99 });
    const { code, summary, log } = await run({ event: eventOf(main) });
    expect(summary).toMatch(/^### 0 of 2 satellites change, 2 not previewed\n/);
    expect(summary).not.toContain("changes no satellite");
    expect(log).toContain("2 not previewed");
    expect(code).toBe(0);
  });
});

describe("a job of the default branch that checks out a change", () => {
  it.each([
    ["a pull request's ref, for a comment", "issue_comment", false],
    ["a pull request's ref, by hand", "workflow_dispatch", false],
    ["a fork's default branch, after another workflow", "workflow_run", true],
  ])("lets it pair no token: %s", async (_, name, isFork) => {
    const { forge, policy, run } = await fleet();
    const other = await started(serve(() => ({ status: 401, headers: { "www-authenticate": 'Basic realm="x"' } })));
    const stack = { repos: { api: "acme/api" } };
    const files = { ".stagefreight.yml": policyConfig({ provider: "github", url: other.url }, stack) };
    const env = { GITHUB_SHA: await policy.tip(), HUB_TOKEN: forge.token };
    await policy.git("push", "-q", "origin", "HEAD:refs/heads/head");
    await policy.push(files, "head");
    const workspace = isFork
      ? await shallow((await forge.createRepo("alice/policy", files)).url, "main", "origin/main")
      : await shallow(policy.url, "head");

    const { report } = await run({ workspace, event: { name }, env, inputs: { "dry-run": "true" } });
    expect(other.requests.flatMap(({ headers }) => headers.authorization ?? [])).toEqual([]);
    expect(statuses(report).api).toContain(`No token for ${other.url}`);
  });
});

it.each(Object.entries({ action, component }))(
  "the %s rolls out from a checkout that another user owns",
  async (_, host) => {
    const { forge, job } = await fleet();
    const env = { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1", HUB_TOKEN: forge.token };
    const { report } = await host("reconcile", { ...job, env });
    expect(statuses(report)).toEqual({ api: "opened", web: "opened" });
  },
);
