import "../../support/short-waits.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { connectTo, setBranch, spec } from "../../support/access.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";

const AT = "acme/api";

async function setUp(start, { lag = 0, rights, ...switches } = {}) {
  const forge = await start({ lag });
  onTestFinished(forge.stop);
  forge.createRepos([AT]);
  const record = Object.assign(forge.repo(AT), switches);
  const { repo, survey, warnings } = connectTo(forge, { env: { HUB_TOKEN: forge.addToken(rights) } });
  const { api } = await repo(AT);
  return {
    forge,
    record,
    api,
    warnings,
    /** Pushes a new commit, and opens or updates the pull request, as a run does. */
    async offer(fields) {
      const { open } = await survey(AT);
      const commit = setBranch(record);
      return api.ensurePullRequest(open, spec({ body: commit, commit, ...fields }));
    },
    finish: async (fields) => api.finishPullRequest((await survey(AT)).open, fields),
    pull: async () => (await forge.pullRequests(AT)).at(-1),
  };
}

const COMPLETE = { state: "open", body: expect.not.stringContaining("unfinished") };

describe("GitLab", () => {
  it("opens a merge request once it knows the branch", async () => {
    const { offer, pull } = await setUp(gitlabForge, { lag: 12 });
    await offer();
    expect(await pull()).toMatchObject(COMPLETE);
  });

  it("names the field when it never does", async () => {
    const { offer } = await setUp(gitlabForge, { lag: Infinity });
    await expect(offer()).rejects.toThrow("source_branch does not exist");
  });

  // https://github.com/renovatebot/renovate/blob/main/lib/util/http/gitlab.ts
  it("repeats a request that met a lock", async () => {
    const { forge, offer, pull } = await setUp(gitlabForge);
    forge.fail({
      method: "POST",
      path: /merge_requests$/,
      status: 409,
      body: { message: "409 Conflict: Resource lock" },
    });
    await offer();
    expect(await pull()).toMatchObject(COMPLETE);
  });

  it.each([0, 1, 3])("sets auto-merge for each commit that is pushed, with a lag of %i", async (lag) => {
    const { offer, pull, warnings } = await setUp(gitlabForge, { lag });
    for (let pushes = 0; pushes < 2; pushes++) {
      await offer({ automerge: true });
      expect([await pull(), warnings]).toMatchObject([{ ...COMPLETE, autoMerge: true }, []]);
    }
  });

  it("merges nothing that has no pipeline, and sets auto-merge in the next run if one has come", async () => {
    const { record, offer, finish, pull, warnings } = await setUp(gitlabForge, { hasNoCi: true });
    await offer({ automerge: true });
    expect(await pull()).toMatchObject({ state: "open", autoMerge: false });
    expect(warnings).toMatchObject([{ message: expect.stringContaining("no pipeline") }]);
    record.hasNoCi = false;
    await finish({ automerge: true });
    expect(await pull()).toMatchObject({ ...COMPLETE, autoMerge: true });
  });

  it("sets no auto-merge for a commit that a person pushed after ours", async () => {
    const { forge, record, offer, pull, warnings } = await setUp(gitlabForge);
    forge.before(/\/merge$/, () => setBranch(record));
    await offer({ automerge: true });
    expect([await pull(), warnings.length]).toMatchObject([{ state: "open", autoMerge: false }, 1]);
  });

  it("gives up on auto-merge after a while, with GitLab's answer", async () => {
    const { offer, warnings } = await setUp(gitlabForge, { refusesAutoMerge: true });
    await offer({ automerge: true });
    expect(warnings).toMatchObject([{ message: expect.stringContaining("405 Method Not Allowed") }]);
  });

  it("names the role that a merge needs", async () => {
    const { offer, warnings } = await setUp(gitlabForge, { rights: { role: "developer" } });
    await offer({ automerge: true });
    expect(warnings).toMatchObject([{ hint: expect.stringContaining("Maintainer") }]);
  });

  it.each(["assignees", "reviewers"])("blames the free tier, not the name, for the second of two %s", async (list) => {
    const { offer, pull, warnings } = await setUp(gitlabForge, { isFreeTier: true });
    await offer({ [list]: ["alice", "bob"] });
    expect((await pull())[list]).toEqual(["alice"]);
    expect(warnings).toMatchObject([
      { message: expect.stringContaining("bob"), hint: expect.stringContaining("Free") },
    ]);
  });
});

describe("GitHub", () => {
  const wanted = { labels: ["policy"], reviewers: ["alice"], assignees: ["bob"] };

  it("completes a pull request that it cannot resolve at first", async () => {
    const { offer, pull, warnings } = await setUp(githubForge, { lag: 2 });
    await offer({ ...wanted, automerge: true });
    expect([await pull(), warnings]).toMatchObject([{ ...COMPLETE, ...wanted, autoMerge: true }, []]);
  });

  it("leaves those steps to the next run if that lasts", async () => {
    const { offer, finish, pull } = await setUp(githubForge, { lag: 6 });
    await offer({ ...wanted, automerge: true });
    expect(await pull()).toMatchObject({ labels: [], autoMerge: false });
    await finish({ ...wanted, automerge: true });
    expect(await pull()).toMatchObject({ ...COMPLETE, ...wanted, autoMerge: true });
  });

  it("adds the labels that exist, and names the right to create the others", async () => {
    const { offer, pull, warnings } = await setUp(githubForge, { labels: ["policy"], rights: { issues: false } });
    await offer({ labels: ["new", "policy"] });
    expect(await pull()).toMatchObject({ ...COMPLETE, labels: ["policy"] });
    expect(warnings).toMatchObject([{ hint: expect.stringMatching(/^Create the label.*"Issues"/) }]);
  });

  it("asks the people, and names the right to ask a team", async () => {
    const { offer, pull, warnings } = await setUp(githubForge, { rights: { members: false } });
    await offer({ reviewers: ["acme/web", "alice"] });
    expect((await pull()).reviewers).toEqual(["alice"]);
    expect(warnings).toMatchObject([{ hint: expect.stringContaining('"Members"') }]);
  });
});

describe.each([
  ["GitHub", githubForge],
  ["GitLab", gitlabForge],
])("a reply that %s does not promise", (_, start) => {
  const BODIES = ["", "null", "{}", "[{}]", "[null]"];

  it.each(BODIES)("is no empty list of comments or issues: %j", async (body) => {
    const { forge, api, offer } = await setUp(start);
    const { number } = await offer();
    const post = () =>
      Promise.allSettled([api.ensureComment(number, "<!-- m -->", "A"), api.ensureIssue("<!-- m -->", "T", "A")]);
    await post();
    forge.fail({ method: "GET", path: /(comments|notes|issues)$/, status: 200, body, times: Infinity });
    expect(await post()).toMatchObject(Array(2).fill({ reason: { isTransient: true } }));
    expect([(await forge.comments(AT, number)).length, (await forge.issues(AT)).length]).toEqual([1, 1]);
  });

  it.each(BODIES)("is no empty description, and no pull request: %j", async (body) => {
    const { forge, api, offer } = await setUp(start);
    forge.fail({ method: "POST", path: /(pulls|merge_requests)$/, status: 201, body, after: true });
    expect(await offer()).toMatchObject({ number: 1 });
    expect(await forge.pullRequests(AT)).toHaveLength(1);
    forge.fail({ status: 200, body, times: Infinity });
    await expect(api.readAbout()).rejects.toMatchObject({ isTransient: true });
  });
});
