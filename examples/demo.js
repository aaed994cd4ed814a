// Runs the real CLI on the five repos of repos.js, as bare repos in a temporary folder. The policy starts empty.
// Needs only Node 20 and git. Give --keep to look around in that folder afterwards.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { repos } from "./repos.js";

const examples = fileURLToPath(new URL(".", import.meta.url));
const cli = process.env.STAGEFREIGHT_CLI ?? join(examples, "../dist/cli.js");
const root = mkdtempSync(join(tmpdir(), "stagefreight-demo-"));
const satellites = Object.keys(repos);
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

function create(repo, files) {
  const bare = join(root, "forge/acme", `${repo}.git`);
  git(".", "init", "--bare", "--initial-branch=main", bare);
  git(".", "init", "--initial-branch=main", repo);
  git(repo, "remote", "add", "origin", pathToFileURL(bare).href);
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, repo, file)), { recursive: true });
    writeFileSync(join(root, repo, file), text);
  }
}

function stagefreight(...args) {
  console.log(`$ stagefreight ${args.join(" ")}`);
  const { status } = spawnSync(process.execPath, [cli, ...args], { cwd: join(root, "policy"), stdio: "inherit" });
  if (status !== 0) throw new Error(`stagefreight exited with ${status}.`);
}

const reconcile = () => stagefreight("governance", "reconcile");

function step(text) {
  console.log(`\n── ${text}`);
}

try {
  for (const name of satellites) {
    create(name, repos[name]);
    push(name, "Start");
  }
  create("policy", {});

  step("Five repos exist, and no policy does. Draft one from them");
  stagefreight("init", "--from", "acme/*");
  push("policy", "Draft the policy");

  step(
    "Open the first changes, which touch no file that a repo has. On a plain git remote, the pull request is a branch",
  );
  reconcile();

  step("Squash-merge each one. The next run has nothing to do");
  for (const name of satellites) {
    git(name, "fetch");
    git(name, "merge", "--squash", `origin/${BRANCH}`);
    push(name, "Adopt the policy");
  }
  reconcile();

  step("Change one line of the Node template, right above a step that only acme/api has");
  const own = "      - run: ./scripts/start-database\n";
  edit("policy", `templates/node/${WORKFLOW}.tmpl`, "npm ci", "npm ci --ignore-scripts");
  push("policy", "Run no install scripts in CI");
  reconcile();

  step("The change offered to acme/api");
  git("api", "fetch");
  console.log(git("api", "diff", "HEAD", `origin/${BRANCH}`, "--", WORKFLOW).replace(/^[\s\S]*?(?=@@)/, ""));
  if (!git("api", "show", `origin/${BRANCH}:${WORKFLOW}`).replaceAll("\r", "").includes(`--ignore-scripts\n${own}`)) {
    throw new Error("An edit was lost.");
  }
  console.log("Both edits survived: the policy's change and the repo's own step.");
} finally {
  if (process.argv.includes("--keep")) console.log(`The repos are in ${root}`);
  else rmSync(root, { recursive: true, force: true });
}
