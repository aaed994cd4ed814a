import { describe, expect, it } from "vitest";
import { entryOf, textOf } from "../../../src/core/tree.js";
import { BRANCH, connectTo, pushBranch, spec } from "../../support/access.js";
import { FORGES, useForge } from "./forges.js";

const MARKER = "<!-- stagefreight:preview -->";

describe.each(FORGES)("%s", (_, start, subgroup) => {
  const setUp = useForge(start, subgroup);

  it("surveys files without git, and never gives a text that is not exact", async () => {
    const binary = Buffer.from([0xff, 0xfe, 0x41, 0x00]);
    const latin = Buffer.from("caf\xe9\n", "latin1");
    const files = { "a b/état.json": "\uFEFF{}\r\n", "id.txt": "x\n", "empty.txt": "", binary, latin };
    const { forge, survey } = await setUp({ files, branch: "trunk", pushed: false });
    const found = await survey({
      texts: ["a b/état.json", "empty.txt", "binary", "latin", "gone"],
      ids: ["id.txt", "a b/no"],
    });

    expect(found).toMatchObject({ defaultBranch: "trunk", archived: false, empty: false, public: false, closed: [] });
    expect(found.open).toBeUndefined();
    expect(found.files.get("a b/état.json").bytes.toString()).toBe(files["a b/état.json"]);
    expect(textOf(found.files.get("empty.txt"))).toBe("");
    expect(found.files.get("id.txt")).toMatchObject({ id: entryOf("x\n").id, mode: "100644" });
    expect(
      [...found.files]
        .filter(([, entry]) => !entry)
        .map(([path]) => path)
        .sort(),
    ).toEqual(["a b/no", "gone"]);
    for (const path of ["binary", "latin"]) expect(found.files.get(path)?.bytes ?? files[path]).toEqual(files[path]);
    expect(forge.gitRequests()).toEqual([]);
  });

  it("reads the base that it is asked for, and says nothing of one that is not there", async () => {
    const { clone, survey } = await setUp({ files: { a: "main\n" }, pushed: false });
    await clone.git("push", "-q", "origin", "HEAD:refs/heads/release/1");
    await clone.push({ a: "release\n" }, "release/1");
    expect((await survey({ base: "release/1", texts: ["a"] })).files.get("a").id).toBe(entryOf("release\n").id);
    expect((await survey({ base: "nowhere", texts: ["a"] })).files.size).toBe(0);
  });

  it("tells of empty, public, archived and missing repos, each on its own", async () => {
    const { forge, at } = await setUp({ pushed: false });
    await forge.createEmptyRepo(`${at}-empty`);
    await forge.makePublic(at);
    await forge.archive(at);
    const { survey } = connectTo(forge);
    const [old, empty, missing] = await Promise.allSettled(
      [at.toUpperCase(), `${at}-empty`, `${at}-no`].map((each) => survey(each, { texts: ["a"] })),
    );
    expect(old.value).toMatchObject({ archived: true, public: true, empty: false });
    expect(old.value.movedTo).toBeUndefined();
    expect(empty.value).toMatchObject({ archived: false, public: false, empty: true });
    expect(missing.reason).toMatchObject({
      code: "not-found",
      message: expect.stringContaining(`${at}-no that HUB_TOKEN can see`),
    });
  });

  it("follows a renamed repo", async () => {
    const { forge, at, repo, api } = await setUp();
    await forge.rename(at, "renamed");
    const now = at.replace(/[^/]+$/, "renamed");
    expect(await repo.survey({ branch: BRANCH, texts: [], ids: [] })).toMatchObject({ movedTo: now });
    expect(repo.remote.url).toBe(`${forge.url}/${now}.git`);
    await api.ensurePullRequest(undefined, spec());
    expect(await forge.pullRequests(now)).toHaveLength(1);
  });

  it("opens, leaves alone, edits and closes one pull request", async () => {
    const { forge, at, clone, api, survey } = await setUp();
    const first = spec({ body: "One\r\n/merge\n\n/close now\n", draft: true });
    const opened = await api.ensurePullRequest(undefined, first);
    expect(await forge.pullRequests(at)).toMatchObject([{ state: "open", title: "Sync", draft: true, branch: BRANCH }]);

    const { open } = await survey();
    expect(open).toMatchObject({ number: opened.number, url: opened.url, title: "Sync", draft: true, mergeable: true });
    forge.clearRequests();
    await api.ensurePullRequest(open, first);
    expect(forge.requests).toEqual([]);

    await clone.git("push", "-q", "origin", "origin/main:refs/heads/next");
    const second = spec({ title: "Again", body: "Two", base: "next" });
    expect(await api.ensurePullRequest(open, second)).toMatchObject({ title: "Again", draft: false, base: "next" });
    expect(await forge.pullRequests(at)).toMatchObject([{ title: "Again", body: "Two", draft: false, base: "next" }]);

    await api.closePullRequest(open, "Not needed.");
    expect(await forge.pullRequests(at)).toMatchObject([{ state: "closed", body: "Not needed." }]);
  });

  it("takes a long title and the longest text", async () => {
    const { api, survey } = await setUp();
    const long = spec({ title: "é".repeat(300), body: "x".repeat(api.maxBodyBytes), assignees: ["bob"] });
    await api.ensurePullRequest(undefined, long);
    expect((await survey()).open).toMatchObject({ title: `${"é".repeat(239)}…`, body: long.body });
  });

  it("remembers what was closed since the last merge, even with its branch gone, and ignores forks", async () => {
    const { forge, at, clone, api, survey } = await setUp();
    const propose = async (body) => {
      await pushBranch(clone);
      return (await api.ensurePullRequest(undefined, spec({ body }))).number;
    };
    await forge.close(at, await propose("old"));
    await forge.merge(at, await propose("merged"));
    await forge.close(at, await propose("declined"));
    await clone.git("push", "-q", "origin", `:${BRANCH}`);
    await forge.openFromFork(at, BRANCH);
    await pushBranch(clone);
    const { open, closed } = await survey();
    expect(open).toBeUndefined();
    expect(closed.map(({ body }) => body)).toEqual(["declined"]);
  });

  it("reports a conflict with the base only where the forge is sure of it", async () => {
    const { forge, clone, api, survey } = await setUp();
    await api.ensurePullRequest(undefined, spec());
    await clone.push({ "other.txt": "fine\n" });
    expect((await survey()).open.mergeable).toBe(true);
    await clone.push({ "new.txt": "theirs\n" });
    expect((await survey()).open.mergeable).toBe(forge.provider === "gitea");
  });

  it("adds labels and people, and only warns of those that it cannot", async () => {
    const { forge, at, api, warnings } = await setUp();
    const people = { reviewers: ["bot", "nobody", "@alice"], assignees: ["ghost", "bob"] };
    const opened = await api.ensurePullRequest(undefined, spec({ labels: ["policy", "good one"], ...people }));
    await api.ensurePullRequest(opened, spec({ body: "New", labels: ["policy", "later"] }));
    const [pull] = await forge.pullRequests(at);
    expect(pull.labels.sort()).toEqual(["good one", "later", "policy"]);
    expect(pull.reviewers).toContain("alice");
    expect(pull.assignees).toEqual(["bob"]);
    const named = warnings.map(({ message }) => /(\w+) on http/.exec(message)[1]);
    expect(named.filter((name) => name !== "bot")).toEqual(["nobody", "ghost"]);
  });

  it("turns auto-merge on and off, any number of times", async () => {
    const { forge, at, api, warnings } = await setUp();
    await forge.requireCheck(at);
    const open = { ...(await api.ensurePullRequest(undefined, spec())), autoMerge: undefined };
    for (const on of [true, true, false, false]) {
      await (on ? api.ensurePullRequest(open, spec({ automerge: true })) : api.stopAutoMerge(open));
      expect(await forge.pullRequests(at)).toMatchObject([{ state: "open", autoMerge: on }]);
    }
    expect(warnings).toEqual([]);
  });

  it("edits its own comment in place, past a page of others and a copy of its marker", async () => {
    const { forge, at, api } = await setUp();
    const { number } = await api.ensurePullRequest(undefined, spec());
    const others = forge.provider === "gitea" ? 2 : 101;
    for (let count = 0; count < others; count++) await forge.comment(at, number, `> ${MARKER}`);
    const url = await api.ensureComment(number, MARKER, `${MARKER}\n/approve`);
    expect(await api.ensureComment(number, MARKER, `${MARKER}\n/merge\n`)).toBe(url);
    forge.clearRequests();
    await api.ensureComment(number, MARKER, `${MARKER}\n/merge\n`);
    expect(forge.writes()).toEqual([]);
    const comments = await forge.comments(at, number);
    expect(comments.filter(({ body }) => body === `> ${MARKER}`)).toHaveLength(others);
    expect(comments.slice(others)).toMatchObject([{ author: "bot", body: expect.stringContaining("/merge") }]);
  });

  it("edits its own issue in place, and takes no pull request or person's issue for it", async () => {
    const { forge, at, api } = await setUp();
    await api.ensurePullRequest(undefined, spec({ body: MARKER }));
    await forge.openIssue(at, "Mine", MARKER);
    const url = await api.ensureIssue(MARKER, "Fleet", "/close");
    expect(await api.ensureIssue(MARKER, "The fleet", `Two ${MARKER}`)).toBe(url);
    expect(await forge.issues(at)).toMatchObject([
      { title: "Mine", body: MARKER },
      { title: "The fleet", body: `Two ${MARKER}` },
    ]);
  });

  it("writes the fields of About that it is given", async () => {
    const { forge, api } = await setUp({ pushed: false });
    expect(await api.readAbout()).toMatchObject({ description: "", topics: [] });
    await api.writeAbout({ description: "R&D's API", website: "https://example.com" });
    await api.writeAbout({ topics: ["api", "node"] });
    const { topics, ...rest } = await api.readAbout();
    expect(topics.sort()).toEqual(["api", "node"]);
    expect(rest).toEqual({
      description: "R&D's API",
      website: forge.provider === "gitlab" ? undefined : "https://example.com",
    });
  });
});
