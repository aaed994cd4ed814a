import { describe, expect, it, onTestFinished } from "vitest";
import { githubForge } from "../support/doubles/github.js";
import { gitlabForge } from "../support/doubles/gitlab.js";
import * as rules from "../support/doubles/push-rules.js";
import { BRANCH, fleetOn } from "../support/fleet.js";
import { wrapGit } from "../support/git-wrapper.js";

async function setUp(options, start = githubForge) {
  const forge = await start();
  onTestFinished(() => forge.stop());
  return { forge, ...(await fleetOn(forge, options)) };
}

const pushes = (forge) => forge.gitRequests().filter(({ path }) => path.endsWith("/git-receive-pack")).length;

describe("a refused push", () => {
  it("shows each rule in the server's words, with the way out, and is tried once", async () => {
    const { forge, reconcile } = await setUp({ repos: { signed: {}, secret: {} } });
    forge.repo("acme/signed").pushRule = rules.SIGNED_COMMITS;
    forge.repo("acme/secret").pushRule = rules.PUSH_PROTECTION;
    forge.clearRequests();
    const { signed, secret } = await reconcile();
    expect(signed).toMatch(/^failed: .*Commits must have verified signatures.*App.*STAGEFREIGHT_SIGNING_KEY/);
    expect(secret).toMatch(/^failed: .*Push cannot contain secrets path: connection timed out.txt:1/);
    expect(signed + secret).not.toMatch(/network|is protected|———/);
    expect(pushes(forge)).toBe(2);
  });

  it("names commit.author where GitLab verifies the committer", async () => {
    const { forge, reconcile, configure } = await setUp({}, gitlabForge);
    forge.repo("acme/api").pushRule = rules.VERIFIED_COMMITTER;
    expect((await reconcile()).api).toMatch(/cannot push commits for 'stagefreight@noreply.invalid'.*"commit.author"/);
    await configure({ commit: { author: "Bot <bot@example.com>" } });
    expect(await reconcile()).toEqual({ api: "opened" });
  });

  it("shows a reason that only the ref's status gives", async () => {
    const { forge, reconcile } = await setUp();
    forge.fail(rules.refusedRef(`refs/heads/${BRANCH}`, "shallow update not allowed"));
    expect((await reconcile()).api).toMatch(/^failed: (?!.*network).*shallow update not allowed/);
    forge.heal();
    forge.fail(rules.refusedRef(`refs/heads/${BRANCH}`, rules.WORKFLOW_CHECK_TIMEOUT));
    expect((await reconcile()).api).toMatch(/^failed: .*due to timeout.*Give HUB_TOKEN the "Workflows" write/);
  });

  it("defers the one repo whose pull request is in a merge queue", async () => {
    const { forge, report, reconcile, changeTemplate } = await setUp({ repos: { api: {}, web: {} } });
    await reconcile("--only", "api");
    await changeTemplate({ 0: "A" });
    forge.repo("acme/api").pushRule = rules.MERGE_QUEUE;
    const [api, web] = (await report()).satellites;
    expect(api).toMatchObject({ status: "deferred", reason: expect.stringContaining("merge queue") });
    expect(web.status).toBe("opened");
    forge.repo("acme/api").pushRule = undefined;
    expect((await reconcile()).api).toBe("updated");
  });
});

describe("a transient fault of git", () => {
  it("is retried, be it a 502, a 429, a cut connection or a push whose answer is lost", async () => {
    const { forge, reconcile } = await setUp({ repos: { a: {}, b: {}, c: {}, d: {} } });
    const faults = [
      forge.fail({ path: /policy.git\/info\/refs/, status: 502 }),
      forge.fail({ path: /a.git\/git-upload-pack/, status: 502 }),
      forge.fail({ path: /b.git\/info\/refs/, status: 429 }),
      forge.fail({ path: /c.git\/git-upload-pack/, drop: true, times: 2 }),
      forge.fail({ path: /d.git\/git-receive-pack/, status: 504, after: true }),
    ];
    expect(await reconcile()).toEqual({ a: "opened", b: "opened", c: "opened", d: "opened" });
    expect(faults.map(({ times }) => times)).toEqual([0, 0, 0, 0, 0]);
  });

  it("defers a repo whose rate limit lasts, and fails one whose outage does", async () => {
    const { forge, reconcile } = await setUp({ repos: { api: {}, web: {} } });
    forge.fail({ path: /api.git\/info\/refs/, status: 429, times: Infinity });
    forge.fail({ path: /web.git\/info\/refs/, status: 503, times: Infinity });
    expect(await reconcile()).toEqual({ api: "deferred", web: expect.stringMatching(/^failed: .*503/) });
  });
});

it("names a git that is too old to read our config", async () => {
  const { env, run } = await setUp();
  const old = wrapGit('[ "$1" = version ] && echo "git version 2.30.2" && exit\nunset GIT_CONFIG_COUNT');
  Object.assign(env, old.env);
  const { stdout, stderr, code } = await run();
  expect(stdout + stderr).toMatch(/git 2\.30\.2 is too old\.\s.*Install git 2\.31 or later/s);
  expect(code).toBe(1);
});

describe("a GitHub App", () => {
  async function setUpApp(options) {
    const fleet = await setUp(options);
    const { id, key } = fleet.forge.createApp();
    Object.assign(fleet.env, { HUB_TOKEN: undefined, HUB_APP_ID: id, HUB_APP_KEY: key });
    return fleet;
  }

  it("takes a fleet through its pull requests, with commits that GitHub signed and the App signed off", async () => {
    const repos = { api: {}, web: {}, db: {} };
    const { forge, web, reconcile, changeTemplate } = await setUpApp({ repos, stack: { commit: { signoff: true } } });
    const all = (status) => ({ api: status, web: status, db: status });
    const signed = () => Object.keys(repos).map((id) => forge.verified.has(forge.repo(`acme/${id}`).git.tip(BRANCH)));
    forge.clearRequests();
    expect(await reconcile()).toEqual(all("opened"));
    expect(signed()).toEqual([true, true, true]);
    // The tree's upload, its removal and the branch: none had to be repeated.
    expect(pushes(forge)).toBe(9);
    await changeTemplate({ 0: "A" });
    expect(await reconcile()).toEqual(all("updated"));
    expect(signed()).toEqual([true, true, true]);
    expect(await reconcile()).toEqual(all("pending"));

    await web.checkout(BRANCH);
    const [author, signOff] = (
      await web.git("log", "-1", "--format=%an <%ae>%n%(trailers:key=Signed-off-by,valueonly)")
    ).split("\n");
    expect([author, signOff]).toEqual([expect.stringMatching(/^sync\[bot\] </), author]);
    expect(await web.git("ls-remote", "origin", "refs/stagefreight/*")).toBe("");
    forge.mergeAll();
    expect(await reconcile()).toEqual(all("in-sync"));
  });

  it.each([
    ["leaves a commit unsigned", (forge) => Object.assign(forge.repo("acme/api"), { signsNothing: true })],
    ["will not use the pushed tree", (forge) => forge.fail({ path: /git\/commits$/, status: 422, body: {} })],
  ])("says so where GitHub %s, and still delivers", async (_, spoil) => {
    const { forge, run } = await setUpApp();
    spoil(forge);
    const { stdout, stderr, code } = await run();
    expect(stderr).toMatch(/GitHub did not sign/);
    expect([stdout, code]).toEqual([expect.stringContaining("opened"), 0]);
  });
});
