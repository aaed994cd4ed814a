import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, CONFLICTS, fleetOn, lines } from "../../support/fleet.js";
import { cli } from "../../support/run.js";
import { KEEP, TAKE, tick } from "../../support/ticks.js";
import { FORGES } from "./forges.js";

async function setUp(start, options) {
  const forge = await start();
  onTestFinished(() => {
    forge.stop();
    expect([...(forge.departures ?? []), ...(forge.quickActions ?? [])]).toEqual([]);
  });
  const fleet = await fleetOn(forge, options);
  const at = `${fleet.org}/api`;
  const open = async (branch = CONFLICTS) =>
    (await forge.pullRequests(at)).find((each) => each.state === "open" && each.branch === branch);
  const edit = async (change, branch) => {
    const { number, body } = await open(branch);
    await forge.editBody(at, number, change(body));
  };
  return { ...fleet, forge, at, open, edit };
}

describe.each(FORGES)("a tick on %s", (_, start) => {
  it("settles only what conflicts, survives a rebuild, and makes the pull request ready", async () => {
    const fleet = await setUp(start, {
      stack: { pull_request: { automerge: true } },
      files: { "template/b.txt": "1\n" },
    });
    const { forge, at, api, policy, open, edit, reconcile } = fleet;
    await fleet.adopt();
    await api.push({ "notes.txt": lines({ 0: "/merge", 4: "mine" }), "b.txt": "mine\n" });
    await policy.push({ "template/notes.txt": lines({ 0: "A", 8: "I" }), "template/b.txt": "2\n" });
    await reconcile();
    expect((await open()).body).toContain("-/merge\n+A\n");

    await edit((body) => tick(body, "notes.txt", KEEP, "X").replaceAll("\n", "\r\n"));
    expect(await reconcile()).toEqual({ api: "conflict" });
    await api.push({ "notes.txt": lines({ 0: "/merge", 4: "still mine" }) });
    await edit((body) => tick(body, "b.txt", TAKE));
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await open()).toMatchObject({ draft: false, autoMerge: false });
    forge.clearRequests();
    expect(await reconcile()).toEqual({ api: "pending" });
    expect(forge.writes()).toEqual([]);

    await forge.merge(at, (await open()).number);
    expect(await reconcile()).toEqual({ api: "in-sync" });
    expect(await api.files()).toMatchObject({
      "notes.txt": lines({ 0: "/merge", 4: "still mine", 8: "I" }),
      "b.txt": "2\n",
    });
  });
});

const [, gitHub] = FORGES[1];

describe("a tick", () => {
  async function conflicted(options) {
    const fleet = await setUp(gitHub, options);
    await fleet.adopt();
    await fleet.api.push({ "notes.txt": lines({ 0: "mine" }) });
    await fleet.changeTemplate({ 0: "A" });
    await fleet.reconcile();
    return fleet;
  }

  it("can be changed, and does not hold for sides that nobody saw", async () => {
    const { api, open, edit, reconcile, changeTemplate } = await conflicted();
    await edit((body) => tick(body, "notes.txt", TAKE));
    await reconcile();
    await edit((body) => tick(body.replace("[x]", "[ ]"), "notes.txt", KEEP));
    await reconcile();
    expect((await api.files(CONFLICTS))["notes.txt"]).toBe(lines({ 0: "mine" }));
    await changeTemplate({ 0: "AA" });
    expect(await reconcile()).toEqual({ api: "conflict" });
    expect(await open()).toMatchObject({ draft: true, body: expect.not.stringContaining("[x]") });
  });

  it.each(["upload", "receive"])("is not wiped out if it comes during the run's git-%s-pack", async (service) => {
    const { forge, at, open, reconcile, changeTemplate } = await conflicted();
    await changeTemplate({ 0: "A", 8: "I" });
    const { number, body } = await open();
    const pull = forge.repo(at).pulls.find((each) => each.number === number);
    forge.clearRequests();
    const hasBegun = () => JSON.stringify(forge.requests).includes(`api.git/git-${service}-pack`);
    let text = tick(body, "notes.txt", KEEP);
    Object.defineProperty(pull, "body", { get: () => (hasBegun() ? text : body), set: (edited) => (text = edited) });
    expect(await reconcile()).toEqual({ api: "updated" });
    expect(await open()).toMatchObject({ draft: false, body: expect.stringContaining(`[x] ${KEEP}`) });
  });

  it("is applied on top of a person's commits, by the satellite's own run too", async () => {
    const { api, env, open, edit, reconcile } = await conflicted();
    await api.push({ "mine.txt": "mine\n" }, CONFLICTS);
    await edit((body) => tick(body, "notes.txt", TAKE));
    await api.checkout();
    const { stderr } = await cli(["governance", "reconcile"], { cwd: api.directory, env });
    expect(await open(), stderr).toMatchObject({
      draft: false,
      body: expect.stringContaining("Answered: the policy's"),
    });
    expect(await api.files(CONFLICTS)).toMatchObject({ "notes.txt": lines({ 0: "A" }), "mine.txt": "mine\n" });
    expect(await reconcile()).toEqual({ api: "pending" });
  });

  it("answers a first pull request, whatever the kind of conflict", async () => {
    const files = {
      "template/logo.png": "\0policy",
      "template/docs": "a file\n",
      "template/a.json": '{ "a": 1, "b": 1 }\n',
    };
    const { forge, at, api, open, edit, reconcile } = await setUp(gitHub, { files });
    await api.push({ "logo.png": "\0mine", "docs/old.md": "old\n", "a.json": '{ "a": 2 }\n' });
    expect(await reconcile()).toEqual({ api: "conflict" });
    await edit((body) => tick(tick(tick(body, "logo.png", TAKE), "docs", TAKE), "a.json", KEEP), BRANCH);
    expect([await reconcile(), await reconcile()]).toEqual([{ api: "updated" }, { api: "pending" }]);
    await forge.merge(at, (await open(BRANCH)).number);
    expect(await reconcile()).toEqual({ api: "in-sync" });
    const merged = await api.files();
    expect(merged).toMatchObject({ "logo.png": "\0policy", docs: "a file\n", "a.json": '{ "a": 2, "b": 1 }\n' });
    expect(Object.keys(merged).filter((path) => path.endsWith(".rej"))).toEqual([]);
  });
});

describe("a pull request says why", () => {
  async function changed(prepare) {
    const fleet = await setUp(gitHub, { stack: { pull_request: { body: "Ask @acme/platform." } } });
    await fleet.adopt();
    await prepare?.(fleet);
    await fleet.policy.push(
      { "template/notes.txt": lines({ 0: "A" }) },
      "main",
      "Rotate the signing host, fixes #7 (#12)",
    );
    await fleet.reconcile();
    await fleet.api.checkout(BRANCH);
    return { ...fleet, pull: await fleet.open(BRANCH), message: await fleet.api.git("log", "-1", "--format=%B") };
  }

  it("with the policy's commits, and the team's text", async () => {
    const { pull, message, policy } = await changed();
    expect(pull.title).toBe("Policy: Rotate the signing host, fixes #\u200b7");
    expect(message).toContain(`${pull.title}\n`);
    expect(pull.body).toContain("- Rotate the signing host, fixes `#7` `(#12)` (");
    expect(pull.body).toContain(`/policy/commit/${await policy.tip()})`);
    expect(pull.body).toContain("\n\nAsk @acme/platform.\n\n");
    expect(pull.body).toContain('governance:\n  exclude: ["notes.txt"]');
  });

  it("and does not claim a change that the repo has already", async () => {
    const { pull } = await changed(({ api }) => api.push({ "notes.txt": lines({ 0: "A" }) }));
    expect(pull.title).toMatch(/^Policy: Rotate.* \(no file changes\)$/);
    expect(pull.body).toContain("only records");
  });

  it.each(["public", "internal"])(
    "with none of their text where the repo is %s and its policy private",
    async (kind) => {
      const { pull, message } = await changed(({ forge, at }) => Object.assign(forge.repo(at), { [kind]: true }));
      expect(pull.title).toBe("Policy: update notes.txt");
      expect(pull.body + message).not.toMatch(/signing|\/commit\//);
    },
  );
});
