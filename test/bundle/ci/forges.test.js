import { describe, expect, it, onTestFinished } from "vitest";
import { action, component, mergeRequestVariables, pullRequestEvent } from "../../support/ci.js";
import { BRANCH, brandedStack, ciFleet } from "../../support/ci-fleet.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";
import { statuses } from "../../support/policy.js";

const HOSTS = {
  GitHub: {
    start: githubForge,
    async run(name, { review, ...job }) {
      const event = review && pullRequestEvent({ ...review, from: review.isFork ? "other/policy" : undefined });
      const { outputs, ...result } = await action(name, { ...job, event });
      return { ...result, pullRequests: JSON.parse(outputs["pull-requests"]) };
    },
  },
  GitLab: {
    start: gitlabForge,
    async run(name, { review, jobToken, env, ...job }) {
      const variables = { CI_JOB_TOKEN: jobToken, ...(review && mergeRequestVariables(review)), ...env };
      const { artifacts, dotenv, ...result } = await component(name, { ...job, env: variables });
      return {
        ...result,
        summary: artifacts["summary.md"],
        pullRequests: JSON.parse(dotenv.STAGEFREIGHT_PULL_REQUESTS),
      };
    },
  },
};

describe.each(Object.keys(HOSTS))("on %s", (name) => {
  const host = HOSTS[name];

  async function fleet(stackFor = () => ({})) {
    const forge = await host.start();
    onTestFinished(forge.stop);
    const { job, ...repos } = await ciFleet({ forge, stack: stackFor(forge) });
    const jobToken = forge.jobToken({ readOnly: true });
    const run = (task, options) => host.run(task, { ...job, jobToken, inputs: { token: forge.token }, ...options });
    return { ...repos, forge, run };
  }

  /** A fleet in sync, with a change to its policy under review. */
  async function review() {
    const { forge, policy, run } = await fleet();
    await run("reconcile");
    forge.mergeAll();
    const base = await policy.tip();
    await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
    await policy.push({ "template/first.txt": "one\n" }, "change");
    await forge.openFromFork("acme/policy", "change");
    const preview = ({ isFork, ...options } = {}) => run("reconcile", { review: { base, isFork }, ...options });
    return { forge, policy, preview, comments: () => forge.comments("acme/policy", 1) };
  }

  it("opens pull requests in private repos, and a second run writes nothing", async () => {
    const { forge, api, run } = await fleet();
    const first = await run("reconcile");
    expect({ code: first.code, ...statuses(first.report) }).toEqual({ code: 0, api: "opened", web: "opened" });
    expect(await forge.pullRequests("acme/api")).toMatchObject([{ branch: BRANCH, state: "open" }]);
    expect(first.pullRequests).toEqual(["api", "web"].map((repo) => expect.stringContaining(`/acme/${repo}/`)));

    const pushed = await api.tip(BRANCH);
    forge.clearRequests();
    expect(statuses((await run("reconcile")).report)).toEqual({ api: "pending", web: "pending" });
    expect([forge.writes(), await api.tip(BRANCH)]).toEqual([[], pushed]);
  });

  it("fetches the repos when the forge cannot survey their files", async () => {
    const { forge, run } = await fleet();
    await run("reconcile");
    forge.mergeAll();
    const fault = forge.fail({ path: /graphql$/, text: /\.treelay\//, status: 502, times: 100 });
    expect(statuses((await run("reconcile")).report)).toEqual({ api: "in-sync", web: "in-sync" });
    expect(fault.times).toBeLessThan(100);
  });

  it("knows the job's own token from one that was given", async () => {
    const { run } = await fleet();
    const { code, summary } = await run("reconcile", { inputs: { token: "" } });
    expect(summary).toMatch(/job's own token|GITHUB_TOKEN|CI_JOB_TOKEN|job token/);
    expect(code).toBe(1);
  });

  it("publishes a satellite's description, and under check only fails while it differs", async () => {
    const { forge, api, run } = await fleet(brandedStack);
    await run("reconcile");
    forge.mergeAll();
    await api.checkout();
    const publish = async (check) => {
      const inputs = { token: forge.token, check };
      const { code } = await run("publish-metadata", { workspace: api.directory, repository: "acme/api", inputs });
      return [code, forge.repo("acme/api").description];
    };
    expect(await publish("true")).toEqual([1, null]);
    expect(await publish("false")).toEqual([0, "The public API."]);
    expect(await publish("true")).toEqual([0, "The public API."]);
  });

  it("keeps one comment, which follows each push, a broken one too", async () => {
    const { policy, preview, comments } = await review();
    await preview();
    const [{ id, body }] = await comments();
    expect(body).toContain("first.txt");

    await policy.push({ "template/second.txt": "two\n" }, "change");
    await preview();
    expect(await comments()).toMatchObject([{ id, body: expect.stringContaining("second.txt") }]);

    await policy.push({ ".stagefreight.yml": "governance:\n  stakcs: {}\n" }, "change");
    expect((await preview()).code).toBe(2);
    expect(await comments()).toMatchObject([{ id, body: expect.stringContaining('Unknown key "stakcs"') }]);
  });

  it("comments with the credentials that the default branch names", async () => {
    const { forge, preview, comments } = await review();
    await preview({ inputs: {}, env: { HUB_TOKEN: forge.token } });
    expect(await comments()).toMatchObject([{ author: "bot" }]);
  });

  it("keeps a comment for each shard, and none when told so", async () => {
    const { forge, preview, comments } = await review();
    await preview({ inputs: { token: forge.token, comment: "false" } });
    expect(await comments()).toEqual([]);
    for (const shard of ["1/2", "2/2", "1/2"]) await preview({ inputs: { token: forge.token, shard } });
    expect(await comments()).toHaveLength(2);
  });

  it.each([
    ["a fork's change", () => ({ isFork: true })],
    ["a token that may not comment", (forge) => ({ inputs: { token: forge.addToken({ readOnly: true }) } })],
  ])("falls back to the summary for %s", async (_, optionsFor) => {
    const { forge, preview, comments } = await review();
    const { code, summary, log } = await preview(optionsFor(forge));
    expect(await comments()).toEqual([]);
    expect(summary).toContain("first.txt");
    expect(log).toContain("The preview comment was not posted.");
    expect(code).toBe(0);
  });
});
