import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { githubForge } from "../support/doubles/github.js";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { BRANCH, fleetOn, lines } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { statuses } from "../support/policy.js";
import { cli, run } from "../support/run.js";

const NAMES = ["api", "web", "cli"];
const filesOf = (name) => ({
  "ci.yml": `name: ${name}\non: push\nsteps:\n  - run: make\n${name === "api" ? "  - run: ./own\n" : ""}`,
  [`${name}.service`]: "Restart=always\n",
  "src/main.js": `// ${name}\n`,
});

async function reposOn(forge) {
  const repos = {};
  for (const name of NAMES) repos[name] = await forge.createRepo(`acme/${name}`, filesOf(name));
  return { ...repos, policy: await forge.createRepo("acme/policy") };
}

it("goes from existing repos to pull requests that harm no file, and then reaches them all", async () => {
  const repos = await reposOn(localForge());
  const cwd = repos.policy.directory;
  const reconcile = async () => statuses((await cli(["governance", "reconcile", "--json"], { cwd })).json);
  const drafted = await cli(["init", "--from", "acme/*"], { cwd });
  expect(drafted).toMatchObject({ code: 0, stderr: "", stdout: expect.stringMatching(/source code +src\/main\.js/) });
  expect(await cli(["validate"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  expect((await cli(["init", "--from", "acme/*"], { cwd })).stdout).toContain("unchanged");
  await repos.policy.push({});

  expect(await reconcile()).toEqual({ api: "opened", cli: "opened", web: "opened" });
  for (const name of NAMES) {
    const own = Object.entries(await repos[name].files(BRANCH)).filter(
      ([path]) => !/^\.(treelay|stagefreight)\//.test(path),
    );
    expect(Object.fromEntries(own)).toEqual(filesOf(name));
    await repos[name].squash();
  }
  const template = "templates/base/ci.yml.tmpl";
  await repos.policy.push({ [template]: readFileSync(join(cwd, template), "utf8").replace("push", "pull_request") });
  expect(await reconcile()).toEqual({ api: "opened", cli: "opened", web: "opened" });
  expect((await repos.api.files(BRANCH))["ci.yml"]).toBe(filesOf("api")["ci.yml"].replace("push", "pull_request"));
});

it("fetches only the blobs that it compares, and names a repo that it cannot read", async () => {
  const forge = localForge({ fetched: true });
  const { policy, api } = await reposOn(forge);
  const trace = join(directoryWith(), "trace");
  const args = ["init", "--from", ...[...NAMES, "gone"].map((name) => `acme/${name}`), "--json"];
  const { json, code } = await cli(args, { cwd: policy.directory, env: { GIT_TRACE_PACKET: trace } });
  expect(code).toBe(0);
  expect(json.draft.skipped).toMatchObject([{ at: "acme/gone", reason: expect.stringContaining("Could not fetch") }]);
  expect(json.satellites).toEqual(["acme/api", "acme/web", "acme/cli"]);
  const packets = readFileSync(trace, "utf8");
  expect(packets).toContain(`want ${await api.git("rev-parse", "HEAD:ci.yml")}`);
  expect(packets).not.toContain(await api.git("rev-parse", "HEAD:src/main.js"));
});

it("reads what clones have committed, and takes the forge from their origin", async () => {
  const forge = localForge();
  const repos = await reposOn(forge);
  for (const name of NAMES) writeFiles(repos[name].directory, { "local.yml": "mine: true\n" });
  const cwd = directoryWith();
  const script = `const { init } = await import(${JSON.stringify(join(process.env.TEST_BUNDLE, "index.mjs"))});
    console.log(JSON.stringify(await init({ from: process.argv.slice(1), dryRun: true })));`;
  const directories = NAMES.map((name) => repos[name].directory);
  const { json } = await run(process.execPath, ["--input-type=module", "-e", script, ...directories], { cwd });
  expect(json).toMatchObject({ site: { url: forge.url }, satellites: ["acme/api", "acme/web", "acme/cli"] });
  expect(json.draft.layers[0].files.map(({ path }) => path)).toEqual(["ci.yml", "{{ facts.slug }}.service"]);
  expect(readFiles(cwd)).toEqual({});
});

it("says that plain directories have nothing in common, and overwrites no layer", async () => {
  const root = directoryWith({
    "repos/a/x.txt": "apples\n",
    "repos/b/x.txt": "boats\n",
    "used/templates/base/mine": "",
  });
  const init = (path) => cli(["init", "--path", path, "--url", "file:///forge", "--from", "repos/*"], { cwd: root });
  expect((await init("new")).stdout).toContain("nothing in common, so the template is empty");
  expect(await init("used")).toMatchObject({ code: 2, stderr: expect.stringContaining("templates/base") });
  expect(readFiles(join(root, "used"))).toEqual({ "templates/base/mine": "" });
});

it("puts no private repo into a public policy unasked", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const { policy, api } = await reposOn(forge);
  for (const name of ["policy", "web", "cli"]) await forge.makePublic(`acme/${name}`);
  await git(policy.directory, "remote", "set-url", "origin", `${forge.url}/acme/policy.git`);
  const from = [api.directory, "acme/web", "acme/cli"];
  const init = async (env, ...flags) => {
    const args = ["init", "--provider", "github", "--dry-run", "--json", ...flags, "--from", ...from];
    return (await cli(args, { cwd: policy.directory, env })).json;
  };
  for (const env of [{ GITHUB_TOKEN: forge.token }, { GITHUB_TOKEN: "" }]) {
    expect(await init(env)).toMatchObject({
      satellites: ["acme/web", "acme/cli"],
      draft: { skipped: [{ at: "acme/api" }] },
    });
  }
  expect((await init({ GITHUB_TOKEN: forge.token }, "--include-private")).satellites).toHaveLength(3);
});

it("says that a mistyped repo was not found, and offers --include-private only for one that it can read", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const { policy } = await reposOn(forge);
  for (const name of ["policy", "web"]) await forge.makePublic(`acme/${name}`);
  await git(policy.directory, "remote", "set-url", "origin", `${forge.url}/acme/policy.git`);
  const init = (token, ...from) =>
    cli(["init", "--provider", "github", "--dry-run", "--json", "--from", ...from], {
      cwd: policy.directory,
      env: { GITHUB_TOKEN: token },
    });
  const notFound = expect.stringMatching(/^It was not found(?!.*--include-private)/s);
  expect((await init(forge.token, "acme/web", "acme/api", "acme/aip")).json.draft.skipped).toEqual([
    { at: "acme/api", reason: expect.stringContaining("add --include-private") },
    { at: "acme/aip", reason: notFound },
  ]);
  expect((await init("", "acme/web", "acme/aip")).json.draft.skipped).toEqual([{ at: "acme/aip", reason: notFound }]);
  expect((await init(forge.token, "acme/aip")).code).toBe(1);
  expect((await init(forge.token, "acme/api")).code).toBe(2);
});

it("merges from the template that a repo was made from, in a fleet and in a directory", async () => {
  const files = { "old/notes.txt": lines({ 0: "stale" }), "old/src/main.js": "run();\n" };
  const fleet = await fleetOn(localForge(), { stack: { adopt_from: "old" }, files });
  await fleet.api.push({ "notes.txt": lines({ 0: "stale", 8: "mine" }), "src/main.js": "run();\n" });
  expect(await fleet.reconcile()).toEqual({ api: "opened" });
  expect(await fleet.api.files(BRANCH)).toMatchObject({ "notes.txt": lines({ 8: "mine" }), "src/main.js": "run();\n" });
  await fleet.api.squash();
  expect(await fleet.reconcile()).toEqual({ api: "in-sync" });

  const dest = directoryWith({ "notes.txt": lines({ 0: "stale", 8: "mine" }) });
  await cli(["compile", "template", dest, "--adopt-from", "old"], { cwd: fleet.policy.directory });
  expect(readFiles(dest)["notes.txt"]).toBe(lines({ 8: "mine" }));
});

it("keeps two plain directories of one name apart", async () => {
  const cwd = directoryWith({ "x/api/a.cfg": "a = 1\n", "y/api/a.cfg": "a = 1\n" });
  const { json } = await cli(["init", "--path", "policy", "--json", "--from", "x/api", "y/api", "x/api"], { cwd });
  expect(json.satellites).toEqual(["your-org/api", "y/api"]);
});
