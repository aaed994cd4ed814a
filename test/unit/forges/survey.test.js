import "../../support/short-waits.js";
import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, connectTo, spec } from "../../support/access.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";

const numbered = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);

async function setUp(start, locations = ["acme/api"]) {
  const forge = await start();
  onTestFinished(forge.stop);
  forge.createRepos(locations, { a: "1" });
  const run = connectTo(forge);
  return { forge, ...run, surveyAll: (request) => Promise.all(locations.map((at) => run.survey(at, request))) };
}

describe("GitHub", () => {
  it("does not read a missing file's or repo's name as an overload or a rate limit", async () => {
    const { forge, survey } = await setUp(githubForge);
    const ids = ["config/timeouts.yml", "docs/secondary rate limit.md"];
    const [api, gone] = await Promise.allSettled([survey("acme/api", { ids }), survey("acme/timeout-service")]);
    expect([...api.value.files]).toEqual(ids.map((path) => [path, undefined]));
    expect(gone.reason.code).toBe("not-found");
    expect(forge.requests).toHaveLength(1);
  });

  it("asks about fewer repos at a time when each has many files", async () => {
    const { forge, surveyAll } = await setUp(githubForge, numbered("acme/r", 12));
    const surveys = await surveyAll({ ids: numbered("file", 200) });
    expect(surveys.map(({ files }) => files.size)).toEqual(Array(12).fill(200));
    expect(forge.requests).toHaveLength(3);
  });

  it("leaves more files than one query holds to a fetch", async () => {
    const { forge, survey } = await setUp(githubForge);
    expect((await survey("acme/api", { ids: numbered("file", 1001) })).files.size).toBe(0);
    expect(forge.requests).toHaveLength(1);
  });
});

describe("GitLab", () => {
  it("reads the files of a named base", async () => {
    const { survey } = await setUp(gitlabForge);
    expect((await survey("acme/api", { base: "main", texts: ["a"] })).files.get("a").bytes.toString()).toBe("1");
  });

  it("tells of an archived project, also under its old name", async () => {
    const { forge, survey } = await setUp(gitlabForge);
    await forge.archive("acme/api");
    expect(await survey("acme/api")).toMatchObject({ archived: true, defaultBranch: "main", public: false });
    await forge.rename("acme/api", "old");
    expect(await connectTo(forge).survey("acme/api")).toMatchObject({ archived: true, movedTo: "acme/old" });
  });

  it("calls a merge request unmergeable that has to be rebased first", async () => {
    const { forge, repo, survey } = await setUp(gitlabForge);
    const { git } = Object.assign(forge.repo("acme/api"), { fastForwardOnly: true });
    const commit = (files) =>
      git.objects.writeCommit({ tree: git.objects.writeTree(files), parents: [git.tip()], message: "Change" });
    git.setTip(BRANCH, commit({ a: "2" }));
    await (await repo("acme/api")).api.ensurePullRequest(undefined, spec());
    expect((await survey("acme/api")).open.mergeable).toBe(true);
    git.setTip("main", commit({ a: "1", b: "1" }));
    expect((await survey("acme/api")).open.mergeable).toBe(false);
  });
});

describe.each([
  ["GitHub", githubForge, (repo) => ({ r0: repo })],
  ["GitLab", gitlabForge, (repo) => ({ projects: { nodes: [{ fullPath: "acme/api", ...repo }] } })],
])("%s", (_, start, dataOf) => {
  it("leaves the files to a fetch when every query for them times out", async () => {
    const { forge, surveyAll } = await setUp(start, numbered("acme/r", 20));
    forge.fail({ text: /slow\.txt/, status: 502, times: Infinity });
    for (const survey of await surveyAll({ ids: ["slow.txt"] })) {
      expect(survey).toMatchObject({ defaultBranch: "main", files: new Map() });
    }
  });

  const replies = ["", "null", "[]", "<html>", {}, { data: {} }, { errors: "x" }, { data: dataOf({}) }];
  it.each(replies)("asks again after the reply %j, and fails if it stays", async (body) => {
    const { forge, survey } = await setUp(start);
    forge.fail({ status: 200, body });
    expect(await survey("acme/api")).toMatchObject({ defaultBranch: "main" });
    forge.fail({ status: 200, body, times: Infinity });
    await expect(survey("acme/api")).rejects.toMatchObject({ code: "forge", isTransient: true });
  });

  it.each([
    { body: { errors: [{ message: "You have exceeded a secondary rate limit." }] }, headers: {} },
    { body: { errors: [{ message: "Slow down." }] }, headers: { "retry-after": "3600" } },
  ])("sees a rate limit that comes as a 200: %j", async (fault) => {
    const { forge, survey } = await setUp(start);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": String(Math.floor(Date.now() / 1000) + 3600) };
    forge.fail({ ...fault, status: 200, headers: { ...spent, ...fault.headers } });
    await expect(survey("acme/api")).rejects.toMatchObject({ code: "throttled" });
  });
});
