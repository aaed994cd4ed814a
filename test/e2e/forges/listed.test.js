import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { FORGES } from "./forges.js";

const NOTES = "docs/notes.txt";
const template = (...changes) => ({ [`template/${NOTES}`]: lines(...changes) });

/** What each satellite does to itself once it is governed. */
const LISTED = {
  plain: {},
  edited: { [NOTES]: lines({ 8: "own" }) },
  conflicting: { [NOTES]: lines({ 0: "own" }) },
  latin: { [NOTES]: Buffer.from(lines({ 8: "é" }), "latin1") },
  damaged: { [NOTES]: lines({ 8: "own" }), ".treelay/main.pack": "lost" },
  moved: { [NOTES]: null, "manual/notes.txt": lines() },
  twin: { "NEW/readme": "in the way\n" },
  lfs: { "docs/.gitattributes": "*.txt filter=lfs\n" },
};
const FETCHED = {
  sprawling: { [NOTES]: null, ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [`d${at}/a`, `${at}`])) },
  branched: {},
};
const REPOS = { ...LISTED, ...FETCHED };

describe.each(FORGES.filter(([name]) => name.endsWith("double")))("a preview on %s", (name, start) => {
  let forge;
  let fleet;
  beforeAll(async () => {
    forge = await start();
    fleet = await (await fleetOn(forge, { files: template() })).adopt();
    await fleet.api.checkout();
    const paths = (await fleet.api.git("ls-files")).split("\n");
    const synced = Object.fromEntries(paths.map((path) => [path, readFileSync(`${fleet.api.directory}/${path}`)]));
    const managed = ".stagefreight/managed.yml";
    for (const [id, edits] of Object.entries(REPOS)) {
      const files = { ...synced, [managed]: String(synced[managed]).replace("acme/api", `acme/${id}`), ...edits };
      forge.createRepos([`acme/${id}`], Object.fromEntries(Object.entries(files).filter(([, text]) => text !== null)));
    }
    const { git } = forge.repo("acme/branched");
    const tree = git.objects.writeTree({ "work.txt": "A person's.\n" });
    git.setTip(BRANCH, git.objects.writeCommit({ tree, parents: [git.tip()], message: "Work\n" }));
    await fleet.configure({}, Object.fromEntries(["api", ...Object.keys(REPOS)].map((id) => [id, {}])));
    await fleet.policy.push({ ...template({ 0: "new" }), "template/new/file.txt": "new\n" });
  });
  afterAll(() => forge.stop());

  /** The report, and the satellites that git asked for anything. */
  async function preview(...flags) {
    forge.clearRequests();
    const report = await fleet.report("--base", "HEAD^", ...flags);
    const asked = forge.gitRequests().flatMap(({ path }) => /acme\/(\w+).*upload-pack$/.exec(path)?.[1] ?? []);
    return { report, asked: [...new Set(asked)].filter((id) => id !== "policy").sort() };
  }

  it("gives just what a fetch gives, and asks git only for what is not text or is in a branch", async () => {
    const listed = await preview();
    expect(listed.asked).toEqual(expect.arrayContaining(["damaged", "latin", ...Object.keys(FETCHED)]));
    expect(listed.asked.filter((id) => ["api", "plain", "twin", "lfs"].includes(id))).toEqual([]);
    forge.fail({ text: /entries|paginatedTree/, status: 400, body: { message: "No." }, times: Infinity });
    const fetched = await preview().finally(forge.heal);
    expect(fetched.asked).toEqual(["api", ...Object.keys(REPOS)].sort());
    expect(listed.report).toEqual(fetched.report);
    expect(new Set(listed.report.satellites.map(({ status }) => status))).toEqual(
      new Set(["would-update", "conflict", "failed"]),
    );
  });

  it("fetches a repo that is pushed to between two listings", async () => {
    forge.before(/graphql/, async function pushWhenListed() {
      if (!/main:docs|Tree\(path: ..docs/.test(forge.requests.at(-1).text))
        return void forge.before(/graphql/, pushWhenListed);
      await fleet.api.push({ [NOTES]: lines({ 0: "own" }) });
    });
    const { report, asked } = await preview("--only", "api");
    expect([report.satellites[0].status, asked]).toEqual(["conflict", ["api"]]);
  });

  it("fetches for a branch that stays after its merge, unless the forge tells that it has not moved", async () => {
    const { git, pulls } = forge.repo("acme/api");
    await fleet.api.push({ [NOTES]: lines() });
    git.setTip(BRANCH, pulls[0].lastTip);
    expect((await preview("--only", "api")).asked).toEqual(name.includes("GitHub") ? [] : ["api"]);
    await fleet.api.push({ "more.txt": "More.\n" }, BRANCH);
    expect((await preview("--only", "api")).asked).toEqual(["api"]);
  });
});

it.each(FORGES.filter(([name]) => name.endsWith("double")))(
  "fetches no repo that has declined all it lacks, on %s",
  async (_, start) => {
    const forge = await start();
    onTestFinished(() => forge.stop());
    const { api, policy, report, changeTemplate } = await (await fleetOn(forge)).adopt();
    /** The satellite's status, and whether git asked for it. */
    async function run(...flags) {
      forge.clearRequests();
      const [{ status }] = (await report(...flags)).satellites;
      return [status, forge.gitRequests().some(({ path }) => path.includes("acme/api"))];
    }
    await changeTemplate({ 0: "unwanted" });
    await run();
    await forge.close("acme/api", 2);
    expect([await run(), await run("--dry-run")]).toEqual([
      ["declined", false],
      ["declined", false],
    ]);

    await policy.push({ "template/more.txt": "Wanted.\n" });
    expect(await run()).toEqual(["opened", true]);
    await forge.merge("acme/api", 3);
    expect(await run()).toEqual(["declined", false]);
    expect(await api.files()).toMatchObject({ "notes.txt": lines(), "more.txt": "Wanted.\n" });
  },
);
