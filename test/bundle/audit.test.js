import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { auditOf, statesOf } from "../support/audit.js";
import { action, component } from "../support/ci.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { localForge } from "../support/git.js";
import { cli, run } from "../support/run.js";

const three = { api: {}, web: {}, cli: {} };
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

/** Runs a printed command as a person who pastes it into a shell would. */
function paste(fleet, command) {
  const script = `stagefreight() { "${process.execPath}" "${join(process.env.TEST_BUNDLE, "cli.js")}" "$@"; }; ${command}`;
  return run("sh", ["-c", script], { cwd: fleet.policy.directory });
}

describe("governance audit", () => {
  it("gives each file its state, and writes nothing", async () => {
    const names = ["same", "crlf", "edited", "deleted", "excluded", "behind", "once", "enforced", "dropped"];
    const files = Object.fromEntries(names.map((name) => [`template/${name}`, "one\n"]));
    files["template/treelay.yml"] = "once: [once]\nenforce: [enforced]\n";
    const fleet = await fleetOn(localForge(), { files, repos: { api: { exclude: ["excluded"] } } });
    await fleet.adopt();
    expect((await auditOf(fleet, "--check")).code).toBe(0);

    const own = Object.fromEntries(["edited", "once", "enforced"].map((name) => [name, "own\n"]));
    await fleet.api.push({ ...own, crlf: "one\r\n", deleted: null, "notes.txt": lines({ 0: "ours" }) });
    await fleet.policy.push({
      "template/behind": "two\n",
      "template/dropped": null,
      "template/notes.txt": lines({ 0: "theirs" }),
    });
    const { code, json: report } = await auditOf(fleet, "--json");
    expect(statesOf(report).api).toEqual({
      same: "same",
      crlf: "same",
      edited: "edited",
      enforced: "edited",
      deleted: "deleted",
      excluded: "excluded",
      once: "excluded",
      behind: "behind",
      dropped: "behind",
      "notes.txt": "conflict",
    });
    expect([code, report.satellites[0].status]).toEqual([0, "conflict"]);
    expect(report.deviations.map(({ path }) => path)).toEqual(["deleted", "edited", "enforced", "notes.txt"]);
    expect((await auditOf(fleet, "--check")).code).toBe(1);
    expect(await fleet.api.tip(BRANCH)).toBeUndefined();
  });

  it("closes the loop: audit, promote, reconcile, and all match", async () => {
    const path = "it's ci.yml";
    const ci = (more = "") => `name: ci\njobs:\n  test:\n    runs-on: linux\n${more}`;
    const fleet = await fleetOn(localForge(), { repos: three, files: { [`template/${path}`]: ci() } });
    await fleet.adopt();
    for (const name of ["api", "web"]) await fleet[name].push({ [path]: ci(`    container: acme/${name}-tools\n`) });

    const [deviation, ...rest] = (await auditOf(fleet, "--json")).json.deviations;
    expect([deviation, rest]).toMatchObject([{ path, key: "/jobs/test/container", satellites: ["api", "web"] }, []]);
    expect(deviation.diff).toContain("+    container: acme/{{ facts.slug }}-tools\n");
    expect((await auditOf(fleet)).stdout).toContain(deviation.promote);

    expect(await paste(fleet, deviation.promote)).toMatchObject({ code: 0 });
    await fleet.policy.git("add", "-A");
    await fleet.policy.git("commit", "-qm", "Run in a container");
    await fleet.policy.git("push", "-q", "origin", "HEAD");
    await fleet.adopt();
    expect((await fleet.cli.files())[path]).toBe(ci("    container: acme/cli-tools\n"));
    expect(await auditOf(fleet, "--check", "--json")).toMatchObject({ code: 0, json: { deviations: [] } });
  });

  it("promotes a key of the section [*] without that of another section", async () => {
    const config = (all, make) => `[*]\nindent_size = ${all}\n\n[Makefile]\nindent_size = ${make}\n`;
    const fleet = await fleetOn(localForge(), { repos: three, files: { "template/.editorconfig": config(2, 4) } });
    await fleet.adopt();
    await fleet.api.push({ ".editorconfig": config(3, 8) });
    await fleet.web.push({ ".editorconfig": config(3, 6) });
    const [{ promote }] = (await auditOf(fleet, "--json")).json.deviations;
    expect(promote).toContain(".editorconfig#/[*]/indent_size");
    await paste(fleet, promote);
    expect(readFileSync(join(fleet.policy.directory, "template/.editorconfig"), "utf8")).toBe(config(3, 4));
  });

  it("shows no edit of a file in which any line may be a secret", async () => {
    const files = { "template/.env": "A=1\n", "template/s.yml": "kind: Secret\ndata:\n  a: x\n" };
    const fleet = await (await fleetOn(localForge(), { files })).adopt();
    await fleet.api.push({ ".env": "A=hunter\n", "s.yml": "kind: Secret\ndata:\n  a: hunter\n" });
    const { json: report, stdout } = await auditOf(fleet, "--json", "--html", "audit.html");
    expect(statesOf(report).api).toMatchObject({ ".env": "edited", "s.yml": "edited" });
    expect(stdout + readFileSync(report.html, "utf8")).not.toContain("hunter");
  });

  it("neither lists nor promotes the repos' own keys, or a secret", async () => {
    const files = { "template/tool.json": json({ scripts: { lint: "old" }, engines: { node: "22" } }) };
    const fleet = await fleetOn(localForge(), { repos: three, files, stack: { adopt: "keep" } });
    const own = (name, lint, engines) =>
      json({ name, scripts: { test: "t", lint }, engines: { node: "22", ...engines } });
    for (const name of Object.keys(three)) await fleet[name].push({ "tool.json": own(name, "old") });
    await fleet.adopt();
    const token = `ghp_${"a1".repeat(18)}`;
    await fleet.api.push({ "tool.json": own("api", "new", { npm: "10" }), "notes.txt": lines({ 2: token }) });
    await fleet.web.push({ "tool.json": own("web", "new", { bun: "1" }), "notes.txt": lines({ 2: token }) });

    const { json: report, stdout } = await auditOf(fleet, "--json", "--html", "out/audit.html");
    expect(stdout + readFileSync(report.html, "utf8")).not.toContain(token);
    expect(statesOf(report).cli["tool.json"]).toBe("same");
    expect(report.deviations.map(({ path, key, promote }) => [key ?? path, promote])).toEqual([
      ["notes.txt", undefined],
      ["/scripts/lint", "stagefreight promote --from api 'tool.json#/scripts/lint'"],
      ["/engines/npm", undefined],
      ["/engines/bun", undefined],
    ]);

    const promote = (...args) => cli(["promote", "--from", ...args], { cwd: fleet.policy.directory });
    const layer = () => JSON.parse(readFileSync(join(fleet.policy.directory, "template/tool.json"), "utf8"));
    await paste(fleet, report.deviations[1].promote);
    expect(layer()).toEqual({ scripts: { lint: "new" }, engines: { node: "22" } });
    const typo = await promote("web", "tool.json#/engines/bum");
    expect(typo).toMatchObject({ code: 2, stderr: expect.stringContaining('Did you mean "/engines/bun"?') });
    await promote("acme/web", "tool.json");
    expect(layer()).toEqual({ scripts: { lint: "new" }, engines: { node: "22", bun: "1" } });
    expect(await promote("api", "notes.txt")).toMatchObject({ code: 2, stderr: expect.stringContaining("secret") });
    expect(await promote("*", "tool.json")).toMatchObject({ code: 2, stderr: expect.stringContaining("3 satellites") });
    const unedited = await promote("cli", "tool.json");
    expect(unedited).toMatchObject({ code: 2, stderr: expect.stringMatching(/no local.*governance audit/s) });
  });

  it("shows a shared conflict once, and a repo that cannot be read as such", async () => {
    const fleet = await fleetOn(localForge(), { repos: { api: {}, web: {} }, files: { "template/a.yml": "x: a\n" } });
    await fleet.adopt();
    for (const name of ["api", "web"]) await fleet[name].push({ "a.yml": `x: of ${name}\n` });
    await fleet.policy.push({
      "template/a.yml": "x: b\n",
      ".stagefreight.yml": fleet.config({}, { api: {}, web: {}, gone: {} }),
    });
    const { code, stdout } = await auditOf(fleet);
    expect(code).toBe(1);
    expect(stdout.match(/prefer: .*/g)).toEqual(['prefer: { repo: ["a.yml#/x"] }']);
    expect(stdout).toMatch(/Could not be read\n {2}acme\/gone: \S/);
    expect(stdout).toContain("3 satellites: 1 could not be read, 2 differ.");
  });

  it("leaves its page as an output of the action and of the component, with no private content if public", async () => {
    const forge = localForge();
    const fleet = await (await fleetOn(forge)).adopt();
    await fleet.api.push({ "notes.txt": lines({ 1: "``` @all confidential" }) });
    const job = { workspace: fleet.policy.directory, serverUrl: forge.url };
    const inRepo = (isPrivate) =>
      action("audit-fleet", {
        ...job,
        event: { payload: { repository: { default_branch: "main", private: isPrivate } } },
      });
    const shown = ({ log, summary, outputs }) =>
      [log, summary, ...[outputs.report, outputs.html].map((file) => readFileSync(file, "utf8"))].map((text) =>
        text.includes("confidential"),
      );

    const closed = await inRepo(true);
    expect([closed.code, closed.outputs.changed, shown(closed)]).toEqual([0, "true", [true, true, true, true]]);
    expect(closed.summary).toContain("### Audit of 1 satellite: 1 differs");
    expect(closed.summary).toContain("````diff");
    const open = await inRepo(false);
    expect(shown(open)).toEqual([false, false, false, false]);
    expect(statesOf(open.report).api).toEqual({ "notes.txt": "edited" });

    const { code, dotenv, artifacts } = await component("audit-fleet", { ...job, inputs: { check: "true" } });
    expect([code, dotenv.STAGEFREIGHT_HTML.split("/").at(-1)]).toEqual([1, "audit.html"]);
    expect(artifacts["audit.html"]).toContain("<title>Fleet audit</title>");
  });
});
