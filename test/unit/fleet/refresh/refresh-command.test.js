import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, it, vi } from "vitest";
import { fromPlain } from "../../../../src/core/data/node.js";
import { refreshRules } from "../../../../src/core/fleet/catalog/refresh-rules.js";
import { refresh } from "../../../../src/core/fleet/refresh/refresh.js";
import { onDemand, runWithLoads } from "../../../../src/core/need.js";
import { entryOf, MODE } from "../../../../src/core/tree.js";
import { runRule } from "../../../../src/operations/fleet/refresh/refresh-command.js";
import { pullRequestBody } from "../../../../src/report/pull-request.js";
import { directoryWith } from "../../../support/files.js";
import { treeOf } from "../../../support/trees.js";

const script = (code, ...args) => [process.execPath, "-e", code, ...args];
const rulesOf = (...rules) => {
  const stack = { refresh: rules.map((rule) => ({ when: ["in"], files: ["in", "out"], ...rule })) };
  return refreshRules(fromPlain({ governance: { stacks: { a: stack } } }), "a", fromPlain(stack));
};

async function refreshed(rule, { files = { in: "1" }, env, job } = {}) {
  const masked = [];
  const context = { env: { PATH: process.env.PATH, ...env }, job, mask: (value) => masked.push(value) };
  const policy = { config: { settings: { registries: { quay: { credentials: "quay" } } } }, satellites: [] };
  const surroundings = { policy, satellite: { forge: { credentials: "HUB" } }, context };
  let started;
  const run = (rule, given) => {
    started ??= onDemand(() => runRule(rule, given, surroundings));
    return started();
  };
  const { writes, results } = await runWithLoads(() =>
    refresh(rulesOf(rule), treeOf(files), { stamps: [], writes: new Map() }, run),
  );
  const texts = Object.fromEntries([...writes].map(([path, entry]) => [path, entry?.bytes.toString()]));
  return { ...results[0].result, texts, writes, masked };
}

it("gives a command its files and variables alone, with no shell, in directories that are then removed", async () => {
  const tell = `fs.writeFileSync("out", JSON.stringify({ env: process.env, cwd: process.cwd(), args: process.argv.slice(1),
    files: fs.readdirSync(".", { recursive: true }), home: fs.readdirSync(os.homedir()) }));
    fs.writeFileSync("other", ""); fs.mkdirSync(os.homedir() + "/cache/a", { recursive: true }); fs.chmodSync(os.homedir() + "/cache", 0o555)`;
  const { texts, masked } = await refreshed(
    { run: script(tell, "$HOME; *"), env: ["REGISTRY", "UNSET", "HOME"] },
    {
      files: { in: "1", other: "1" },
      env: { REGISTRY: "https://registry.example", HUB_TOKEN: "fleet-token", HOME: "/me", PATH: `.${delimiter}/bin` },
    },
  );
  expect(Object.keys(texts)).toEqual(["out"]);
  const { env, cwd, ...seen } = JSON.parse(texts.out);
  expect(seen).toEqual({ args: ["$HOME; *"], files: ["in"], home: [] });
  const scratch = expect.stringContaining(join(cwd, ".."));
  expect(env).toEqual({ REGISTRY: "https://registry.example", PATH: "/bin", HOME: scratch, TMPDIR: scratch });
  expect(existsSync(join(cwd, ".."))).toBe(false);
  expect(masked).toContain("https://registry.example");
});

it("neither gives nor takes the state, the config or .git, and keeps a file's mode", async () => {
  const code = `fs.writeFileSync("in", fs.readdirSync(".").join());
    for (const name of [".git", ".treelay", ".stagefreight"]) { fs.mkdirSync(name); fs.writeFileSync(name + "/a", "") }`;
  const files = { in: entryOf("1", MODE.executable), ".treelay/lock.json": "", ".stagefreight.yml": "" };
  const { texts, writes } = await refreshed({ run: script(code), files: ["**"] }, { files });
  expect(texts).toEqual({ in: "in" });
  expect(writes.get("in").mode).toBe(MODE.executable);
});

it.each([
  [{ env: { X: "fleet-token", HUB_ACME_TOKEN: "fleet-token" } }],
  [{ env: { X: "https://u:registry-pass@host.example", QUAY_PASS: "registry-pass" } }],
  [{ env: { X: "job-token", CI_JOB_TOKEN: "job-token" } }],
  [{ env: { X: "input-token" }, job: { token: "input-token" } }],
])("does not start with a token of the run under any name: %j", async (options) => {
  expect(await refreshed({ run: script(""), env: ["X"] }, options)).toMatchObject({
    reason: "did not start",
    output: expect.stringContaining("X holds a token of this run"),
  });
});

it("masks the values of env in the output, and lets no secret into a file", async () => {
  const env = { NPM_TOKEN: "a-registry-secret", INDEX: "https://me:pass-word-1@index.example" };
  const run = (code) => refreshed({ run: script(code), env: Object.keys(env) }, { env });
  const printed = await run('console.error(process.env.NPM_TOKEN, process.env.INDEX, "pass-word-1"); process.exit(3)');
  expect(printed).toMatchObject({ reason: "failed with exit code 3", output: "*** *** ***\n" });
  expect(await run('fs.writeFileSync("out", process.env.INDEX)')).toMatchObject({
    output: "out would hold the secret of INDEX.",
  });
});

it.each([
  ["gave a symlink", { run: script('fs.symlinkSync("in", "out")') }],
  ["gave too much", { run: script('fs.writeFileSync("out", ""); fs.truncateSync("out", 101 * 2 ** 20)') }],
  ["did not start", { run: script("") }, { in: "1", out: entryOf("in", MODE.symlink) }],
  ["did not start, since that program is not on the PATH", { run: ["no-such-program"] }],
  ["failed with exit code 1", { run: script('fs.writeFileSync("out", "half"); process.exit(1)') }],
  [
    "gave a file that has no room",
    { run: script('fs.mkdirSync("link"); fs.writeFileSync("link/out", "")'), files: ["link/out"] },
    { in: "1", link: entryOf("elsewhere", MODE.symlink) },
  ],
])("takes nothing from a command that %s", async (reason, rule, files) => {
  const result = await refreshed(rule, { files });
  expect(result).toMatchObject({ kind: "failed", reason });
  expect(result.texts).toEqual({});
});

it.each([
  ["hangs", "sleep 600", "failed", 2],
  ["ends", "true", "done", 300],
])("leaves no process of a command that %s", async (_, last, kind, timeout) => {
  const file = join(directoryWith(), "pid");
  const result = await refreshed({ run: ["sh", "-c", `(sleep 600 & echo $! > "$0"); ${last}`, file], timeout });
  expect(result).toMatchObject({ kind, ...(kind === "failed" && { reason: "did not finish in 2 s" }) });
  const stat = `/proc/${Number(readFileSync(file, "utf8"))}/stat`;
  await vi.waitFor(() => expect(existsSync(stat) ? readFileSync(stat, "utf8") : ") Z").toContain(") Z"), 30_000);
});

it("runs rules that share a file in order, and again only those whose command or files changed", () => {
  const rules = (last) =>
    rulesOf({ run: ["lock"] }, { run: ["format"], files: ["out"] }, { run: [last], files: ["go.sum"] });
  const again = (rules, files, earlier) => {
    const ran = [];
    const result = refresh(rules, treeOf(files), earlier, ({ settings: { run, files: paths } }, given) => {
      ran.push(run[0]);
      const out = paths.at(-1);
      return { kind: "done", files: new Map([...given, [out, entryOf(`${given.get(out)?.bytes ?? ""} ${run}`)]]) };
    });
    return { ...result, ran };
  };
  const first = again(rules("go"), { in: "1" }, { stamps: [], writes: new Map() });
  expect(first.writes.get("out").bytes.toString()).toBe(" lock format");
  expect(again(rules("go"), { in: "1", other: "" }, first)).toMatchObject({ ran: [], writes: first.writes });
  expect(again(rules("go"), { in: "2" }, first).ran).toEqual(["lock", "format"]);
  expect(again(rules("go2"), { in: "1" }, first).ran).toEqual(["go2"]);
});

it.each([
  [{ run: ["npm install"] }, "an item of its own"],
  [{ run: [] }, "an item of its own"],
  [{ run: "npm install" }, "list"],
  [{ run: ["npm"], files: [] }, "at least one"],
  [{ run: ["npm"], env: ["A=1"] }, "without a value"],
])("refuses the rule %j", (rule, message) => {
  expect(() => rulesOf(rule)).toThrow(message);
});

it("shows the end of a failed command's output as text, whatever it holds", () => {
  const output = `${"early\n".repeat(5000)}\`\`\`\n@all \u0007\npassword=correct-horse\n<!-- stagefreight:change=x -->\n`;
  const origin = { policy: { location: "acme/policy", url: "" }, stack: "a", layersOf() {} };
  const plan = { files: [], conflicts: [], failures: [{ reason: "It failed.", output }] };
  const body = pullRequestBody(origin, plan, 60_000);
  expect(body).toMatch(/^````text\n(early\n){26}```\n@all \\u0007\n\(This line may hold a secret\.\)\n<!-- .*\n````$/m);
});
