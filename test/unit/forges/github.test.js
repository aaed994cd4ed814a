import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { githubHost } from "../../../src/adapters/forges/github/api.js";
import { BRANCH, connectTo, pushBranch, spec } from "../../support/access.js";
import { githubForge } from "../../support/doubles/github.js";
import { run } from "../../support/run.js";

let forge;
let minutes = 0;
const now = () => new Date(Date.now() + minutes * 60_000);

beforeAll(async () => {
  forge = await githubForge({ now });
});
afterAll(() => forge.stop());

const asJob = (token) =>
  connectTo(forge, { job: { provider: "github", serverUrl: forge.url, token, isBuiltInToken: true } });

function withBranch(location) {
  forge.createRepos([location]);
  const { git } = forge.repo(location);
  const tree = git.objects.writeTree({ a: "1" });
  git.setTip(BRANCH, git.objects.writeCommit({ tree, parents: [git.tip()], message: "Sync" }));
  return { tree, parent: git.tip() };
}

it.each([
  ["https://github.com", "https://api.github.com", "https://api.github.com/graphql", 500],
  ["https://acme.ghe.com", "https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql", 500],
  ["https://hub.test", "https://hub.test/api/v3", "https://hub.test/api/graphql", undefined],
])("knows the APIs and the limits of %s", (url, rest, graph, cap) => {
  const host = githubHost(url, { GITHUB_SERVER_URL: "https://ci.test", GITHUB_API_URL: "https://ci.test/api/v3" });
  expect([host.rest, host.graph, host.limits?.createsPerHour]).toEqual([rest, graph, cap]);
});

describe("an App", () => {
  let env;
  beforeAll(() => {
    const { id, key } = forge.createApp(["acme", "beta"]);
    env = { HUB_APP_ID: id, HUB_APP_KEY: key.replaceAll("\n", "\\n") };
    forge.createRepos(["acme/one", "acme/two", "beta/one", "other/one"]);
  });
  const mints = () => forge.requests.filter(({ path }) => path.endsWith("/access_tokens")).length;

  it("has one token for each org, and renews it before it expires", async () => {
    const { survey, repo, masked } = connectTo(forge, { env, now });
    const surveyAll = () => Promise.all(["acme/one", "acme/two", "beta/one"].map((each) => survey(each)));
    const login = async () => (await (await repo("acme/one")).remote.login()).token;
    await surveyAll();
    const first = await login();
    minutes += 45;
    await surveyAll();
    expect(mints()).toBe(2);
    minutes += 10;
    await surveyAll();
    expect(mints()).toBe(4);
    expect(await login()).not.toBe(first);
    const sent = forge.requests.map(({ headers }) => headers.authorization.split(" ")[1]);
    expect(masked).toEqual(expect.arrayContaining(sent));
  });

  it("comes after the org's token, and before the shared one where it is installed", async () => {
    const { repo } = connectTo(forge, { env: { ...env, HUB_BETA_TOKEN: "beta", HUB_TOKEN: "all" }, now });
    const tokens = ["acme/one", "beta/one", "other/one"].map(
      async (each) => (await (await repo(each)).remote.login()).token,
    );
    expect(await Promise.all(tokens)).toEqual([expect.stringMatching(/^ghs_/), "beta", "all"]);
  });

  it("says what is wrong with its set-up", async () => {
    const failure = (changes, at = "acme/one") =>
      expect(connectTo(forge, { env: { ...env, ...changes }, now }).survey(at)).rejects;
    await failure({}, "other/one").toThrow("Install the App of HUB_APP_ID in other");
    await failure({ HUB_APP_KEY: "" }).toThrow("HUB_APP_ID is set, but HUB_APP_KEY is not.");
    await failure({ HUB_APP_KEY: "app.pem" }).toThrow("HUB_APP_KEY is not a private key.");
    await failure({ HUB_APP_ID: "999" }).toThrow("belong to the same App");
  });

  it("has commits signed, which a user's token cannot", async () => {
    const { tree, parent } = withBranch("acme/signed");
    const sign = await (await connectTo(forge, { env, now }).repo("acme/signed")).api.signer();
    expect(forge.verified.has(await sign({ tree, parents: [parent], message: "Sync" }))).toBe(true);
    expect(await (await connectTo(forge).repo("acme/signed")).api.signer()).toBeUndefined();
  });
});

describe("the job's own token", () => {
  it("warns once that its pull requests start no checks, and finds its own comment", async () => {
    const { repo, warnings } = asJob(forge.jobToken());
    for (const at of ["acme/job1", "acme/job2"]) {
      withBranch(at);
      const { api } = await repo(at);
      await api.ensurePullRequest(undefined, spec());
      for (const text of ["one", "two"]) await api.ensureComment(1, "<!-- x -->", text);
      expect(await forge.comments(at, 1)).toHaveLength(1);
    }
    expect(warnings).toMatchObject([{ message: expect.stringContaining("starts no checks") }]);
  });

  it("searches for its pull requests in the repo that asks", async () => {
    const { repo } = asJob(forge.jobToken());
    for (const at of ["acme/asks1", "acme/asks2"]) {
      withBranch(at);
      const { api, searchPullRequests } = await repo(at);
      await api.ensurePullRequest(undefined, spec());
      expect(await searchPullRequests("open")).toMatchObject([{ location: at }]);
    }
  });

  it("names the setting that keeps it from opening pull requests", async () => {
    withBranch("acme/off");
    const { api } = await asJob(forge.jobToken({ pullRequests: false })).repo("acme/off");
    await expect(api.ensurePullRequest(undefined, spec())).rejects.toThrow('Turn on "Allow GitHub Actions to create');
  });

  it("explains a refused push", async () => {
    const clone = await forge.createRepo("acme/workflows");
    await pushBranch(clone, { ".github/workflows/ci.yml": "on: push\n" });
    await clone.git("push", "-q", "origin", `:${BRANCH}`);
    const explain = async (token) => {
      const url = `${forge.url.replace("//", `//x:${token}@`)}/acme/workflows.git`;
      const { stderr } = await run("git", ["push", url, "HEAD"], { cwd: clone.directory });
      return (await asJob(token).repo("acme/workflows")).explainPush(stderr);
    };
    expect(await explain(forge.jobToken())).toEqual({
      message: "The token may not change the workflow .github/workflows/ci.yml.",
      hint: expect.stringMatching(/No "permissions" setting.*"Workflows" write/),
    });
    expect(await explain(forge.jobToken({ readOnly: true }))).toMatchObject({
      message: "The token may not push to this repo.",
    });
    expect(await explain(forge.jobToken({ workflows: true }))).toBeUndefined();
  });
});

it("fails only the repo that single sign-on hides", async () => {
  forge.createRepos(["acme/sso", "acme/free"]);
  forge.repo("acme/sso").needsSso = true;
  const { survey } = connectTo(forge);
  const [hidden, free] = await Promise.allSettled([survey("acme/sso"), survey("acme/free")]);
  expect(hidden.reason).toMatchObject({ code: "denied", message: expect.stringContaining("Authorize HUB_TOKEN") });
  expect(free.status).toBe("fulfilled");
});

it("opens a pull request where there are no drafts and no auto-merge, asks a team, and warns", async () => {
  withBranch("acme/plain");
  Object.assign(forge.repo("acme/plain"), { hasNoDrafts: true, refusesAutoMerge: "Pull request is in clean status" });
  const { repo, warnings } = connectTo(forge);
  const { api } = await repo("acme/plain");
  await api.ensurePullRequest(undefined, spec({ draft: true, reviewers: ["acme/web"], automerge: true }));
  expect(await forge.pullRequests("acme/plain")).toMatchObject([
    { state: "open", autoMerge: false, reviewers: ["acme/web"] },
  ]);
  expect(warnings).toMatchObject([
    { message: expect.stringContaining("no drafts") },
    { hint: expect.stringContaining("required check") },
  ]);
});
