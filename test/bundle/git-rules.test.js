import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { githubForge } from "../support/doubles/github.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { run } from "../support/run.js";

// Git's own switches: https://git-scm.com/docs/git-config#Documentation/git-config.txt-receivedenyDeletes
async function forbid(bare) {
  for (const rule of ["denyNonFastForwards", "denyDeletes"]) await git(bare, "config", `receive.${rule}`, "true");
}

describe("a remote that forbids force pushes and deleting branches", () => {
  async function withOpenChange() {
    const fleet = await (await fleetOn(localForge({ fetched: true }))).adopt();
    await forbid(`${fileURLToPath(fleet.api.url)}.git`);
    await fleet.changeTemplate({ 0: "A" });
    expect(await fleet.reconcile()).toEqual({ api: "opened" });
    return fleet;
  }

  it("gets a commit on top, which joins the base only once that has changed our files", async () => {
    const { api, reconcile, changeTemplate } = await withOpenChange();
    async function expectOnTop(...otherParents) {
      const before = await api.tip(BRANCH);
      expect([await reconcile(), await reconcile()]).toEqual([{ api: "updated" }, { api: "pending" }]);
      await api.checkout(BRANCH);
      expect(await api.git("log", "-1", "--format=%P")).toBe([before, ...otherParents].join(" "));
    }
    await api.push({ "other.txt": "x\n" });
    await changeTemplate({ 2: "C" });
    await expectOnTop();
    await api.push({ "notes.txt": lines({ 8: "I" }) });
    await changeTemplate({ 4: "E" });
    await expectOnTop(await api.tip());

    await api.squash(BRANCH, { deleteBranch: false });
    expect(await api.files()).toMatchObject({ "notes.txt": lines({ 4: "E", 8: "I" }), "other.txt": "x\n" });
    expect(await reconcile()).toEqual({ api: "in-sync" });

    await changeTemplate({ 0: "A" });
    expect(await reconcile()).toEqual({ api: "opened" });
    await api.squash(BRANCH, { deleteBranch: false });
    expect((await api.files())["notes.txt"]).toBe(lines({ 0: "A", 8: "I" }));
  });

  it("is warned of a withdrawn change that stays on the branch", async () => {
    const fleet = await withOpenChange();
    await fleet.changeTemplate();
    const { stdout, stderr, code } = await fleet.run("--json");
    expect([JSON.parse(stdout).satellites[0].status, code]).toEqual(["in-sync", 0]);
    expect(stderr).toMatch(/denying ref deletion.*Do not merge/s);
  });

  it("never gets back the history that its base has dropped", async () => {
    const { api, reconcile } = await withOpenChange();
    await api.checkout();
    await api.git("commit", "-q", "--amend", "-m", "Purged");
    await api.git("push", "-q", "origin", "HEAD:refs/heads/purged");
    await git(`${fileURLToPath(api.url)}.git`, "update-ref", "refs/heads/main", "purged");
    expect((await reconcile()).api).toMatch(/^failed: .*denying non-fast-forward/);
  });

  it("has a pull request closed that was built up so, and then opened again", async () => {
    const forge = await githubForge();
    onTestFinished(() => forge.stop());
    const { api, reconcile, changeTemplate } = await (await fleetOn(forge)).adopt();
    await forbid(forge.repo("acme/api").git.directory);
    const after = async (...changes) => {
      await changeTemplate(...changes);
      return (await reconcile()).api;
    };
    expect(await after({ 0: "A" })).toBe("opened");
    await api.push({ "notes.txt": lines({ 8: "I" }) });
    expect([await after({ 2: "C" }), await after(), await after({ 4: "E" })]).toEqual(["updated", "in-sync", "opened"]);
    expect((await forge.pullRequests("acme/api")).map(({ state }) => state)).toEqual(["merged", "closed", "open"]);
    expect((await api.files(BRANCH))["notes.txt"]).toBe(lines({ 4: "E", 8: "I" }));
  });
});

it("commits the blobs that git add would, by the repo's attributes and the template's", async () => {
  const crlf = (...changes) => lines(...changes).replaceAll("\n", "\r\n");
  const contents = {
    "run.bat": crlf(),
    "eol.cmd": crlf(),
    "auto.md": crlf(),
    "lone-cr.md": `${crlf()}\r`,
    "nul.md": `${crlf()}\0`,
    "kept.dat": crlf(),
    "plain.ini": crlf(),
    "sub/own.ini": crlf(),
    "sub/run.bat": crlf(),
    "sub/.gitattributes": "*.ini text\n*.bat -text\n",
  };
  const files = Object.fromEntries(Object.entries(contents).map(([path, text]) => [`template/${path}`, text]));
  const { api, policy, reconcile } = await fleetOn(localForge(), {
    files: { ...files, ".git/info/attributes": "* -text\n" },
  });
  await api.push({
    ".gitattributes": "*.bat text eol=crlf\n*.cmd eol=crlf\n*.md text=auto\n*.dat text\n*.dat binary\n",
  });
  async function expectAsAdded(expected) {
    expect([await reconcile(), await reconcile()]).toEqual([{ api: "opened" }, { api: "pending" }]);
    await api.checkout(BRANCH);
    for (const [path, input] of Object.entries(expected)) {
      const added = await run("git", ["hash-object", "--stdin", `--path=${path}`], { cwd: api.directory, input });
      expect([path, await api.git("rev-parse", `HEAD:${path}`)]).toEqual([path, added.stdout.trim()]);
    }
    await api.squash();
    expect(await reconcile()).toEqual({ api: "in-sync" });
  }
  await expectAsAdded(contents);
  await policy.push({ "template/run.bat": crlf({ 0: "A" }) });
  await expectAsAdded({ "run.bat": crlf({ 0: "A" }) });
});
