// Runs the real CLI on the policy repo and the five satellites beside this file, as bare repos in a temporary folder.
// Needs only Node 20 and git. Give --keep to look around in that folder afterwards.
import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const examples = fileURLToPath(new URL(".", import.meta.url));
const cli = process.env.STAGEFREIGHT_CLI ?? join(examples, "../dist/cli.js");
const root = mkdtempSync(join(tmpdir(), "stagefreight-demo-"));
const satellites = readdirSync(join(examples, "satellites"));
const BRANCH = "stagefreight-reconcile";
const WORKFLOW = ".github/workflows/ci.yml";

const settings = ["user.name=demo", "user.email=demo@example.com", "commit.gpgsign=false", "core.autocrlf=false"];

function git(repo, ...args) {
  const options = { cwd: join(root, repo), encoding: "utf8", stdio: "pipe" };
  return execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], options);
}

function edit(repo, file, from, to) {
  const path = join(root, repo, file);
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
}

function push(repo, message) {
  git(repo, "add", "--all");
  git(repo, "commit", "--message", message);
  git(repo, "push", "origin", "HEAD");
}

function create(repo, source) {
  const bare = join(root, "forge/acme", `${repo}.git`);
  git(".", "init", "--bare", "--initial-branch=main", bare);
  git(".", "init", "--initial-branch=main", repo);
  git(repo, "remote", "add", "origin", pathToFileURL(bare).href);
  cpSync(join(examples, source), join(root, repo), { recursive: true });
}

function reconcile(...flags) {
  const args = ["governance", "reconcile", ...flags];
  console.log(`$ stagefreight ${args.join(" ")}`);
  const { status } = spawnSync(process.execPath, [cli, ...args], { cwd: join(root, "policy"), stdio: "inherit" });
  if (status !== 0) throw new Error(`stagefreight exited with ${status}.`);
}

function step(text) {
  console.log(`\n── ${text}`);
}

try {
  for (const name of satellites) {
    create(name, `satellites/${name}`);
    push(name, "Start");
  }
  create("policy", "policy");
  const forge = pathToFileURL(join(root, "forge")).href;
  edit("policy", ".stagefreight.yml", /hub: \{ provider: github.*/, `hub: { provider: git, url: "${forge}" }`);
  push("policy", "Start");

  step("Preview what the policy would do to five existing repos");
  reconcile("--dry-run");

  step("Open the changes. On a plain git remote, the pull request is a branch");
  reconcile();

  step("Squash-merge each one. The next run has nothing to do");
  for (const name of satellites) {
    git(name, "fetch");
    git(name, "merge", "--squash", `origin/${BRANCH}`);
    push(name, "Adopt the policy");
  }
  reconcile();

  step("acme/api adds a CI step, and the policy upgrades the action on the line above it");
  const own = "      - run: ./scripts/start-database\n";
  edit("api", WORKFLOW, /checkout@v5\r?\n/, `$&${own}`);
  push("api", "Start a database in CI");
  edit("policy", `templates/node-service/${WORKFLOW}`, "checkout@v5", "checkout@v6");
  push("policy", "Upgrade the checkout action");
  reconcile();

  step("The change offered to acme/api");
  git("api", "fetch");
  console.log(git("api", "diff", "HEAD", `origin/${BRANCH}`, "--", WORKFLOW).replace(/^[\s\S]*?(?=@@)/, ""));
  if (!git("api", "show", `origin/${BRANCH}:${WORKFLOW}`).replaceAll("\r", "").includes(`checkout@v6\n${own}`)) {
    throw new Error("An edit was lost.");
  }
  console.log("Both edits survived: the policy's upgrade and the repo's own step.");
} finally {
  if (process.argv.includes("--keep")) console.log(`The repos are in ${root}`);
  else rmSync(root, { recursive: true, force: true });
}
