// Fleets on a forge that is 100 ms away: in sync, in a preview, and opening pull requests.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { githubForge } from "../test/support/doubles/github.js";
import { gitlabForge } from "../test/support/doubles/gitlab.js";
import { writeFiles } from "../test/support/files.js";
import { cliWithPeak, git, isChosen, NODES, newDirectory, onEachNode, printTable } from "./measure.js";
import { commitAll, initRepo, policyDirectory } from "./repos.js";
import { indexes, layeredTemplate } from "./workload.js";

const LATENCY = 100;
const FLEET = indexes(1000).map((index) => `acme/service${index}`);
const CHANGED = "area0/part0/file0.yml";

/** A policy for the first `count` repos. With `change`, its last commit changes one file. */
async function policyFor(forge, count, { change = false } = {}) {
  const policy = await initRepo(policyDirectory(forge, FLEET.slice(0, count)));
  const path = `leaf/${CHANGED}`;
  if (change) await commitAll(writeFiles(policy, { [path]: layeredTemplate(60, 2)[path] }), "Change a file");
  return policy;
}

/** The CPU time of this process and of all that it has waited for, in seconds. Only Linux tells. */
function cpuSeconds() {
  if (!existsSync("/proc/self/stat")) return Number.NaN;
  const fields = readFileSync("/proc/self/stat", "utf8").split(" ").slice(13, 17);
  return fields.reduce((sum, ticks) => sum + Number(ticks), 0) / 100;
}

async function observe(forge, cwd, args) {
  const trace = join(writeFiles(newDirectory(), { trace: "" }), "trace");
  const env = { HUB_TOKEN: forge.token, GIT_TRACE2: trace, GIT_TRACE2_BRIEF: "1" };
  forge.clearRequests();
  const [start, cpu] = [performance.now(), cpuSeconds()];
  const { stdout, peak, cpu: own } = await cliWithPeak(["governance", ...args, "--json"], { cwd, env });
  return {
    trips: Math.round((performance.now() - start) / LATENCY),
    details: [
      `${(own / 1000).toFixed(1)} of ${(cpuSeconds() - cpu).toFixed(1)} s`,
      forge.apiRequests().length,
      forge.gitRequests().length,
      readFileSync(trace, "utf8").match(/^cmd_name (\S+) \(\1\)$/gm)?.length ?? 0,
      `${peak} MB`,
    ],
    report: JSON.parse(stdout),
  };
}

/**
 * Copies of a repo that is in sync. No two share a state file or a directory on the way to the changed file, as in a
 * real fleet. One in ten has edited that file.
 */
async function createFleet(forge) {
  const [first] = FLEET;
  forge.createRepos([first]);
  await observe(forge, await policyFor(forge, 1), ["reconcile", "--force"]);
  forge.mergeAll();
  const clone = newDirectory();
  await git(clone, "clone", "-q", forge.cloneUrl(first), ".");
  const paths = (await git(clone, "ls-files")).trim().split("\n");
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(clone, path))]));
  forge.createRepos(FLEET.slice(1), (at) => {
    const index = FLEET.indexOf(at);
    const renamed = (path) => ({ [path]: String(files[path]).replaceAll("service0", `service${index}`) });
    return {
      ...files,
      ...renamed(".stagefreight/managed.yml"),
      ...renamed(".treelay/lock.json"),
      ".treelay/main.json": files[".treelay/main.json"] + " ".repeat(index),
      ".treelay/main.pack": Buffer.concat([files[".treelay/main.pack"], gzipSync(at)]),
      "area0/part0/own.txt": at,
      ...(index % 10 === 5 && { [CHANGED]: String(files[CHANGED]).replace("owner: template", `owner: ${at}`) }),
    };
  });
}

const allAre = (status) => (rows) => assert.deepEqual([...new Set(rows.map((row) => row.status))], [status]);
const merged = (rows) => rows.filter(({ files }) => files.some(({ change }) => change === "merged")).length;

/** Each has the size of its fleet, the rest of its policy, its arguments, and a check of the report's rows. */
const JOBS = {
  "1,000 in sync": [1000, {}, ["reconcile", "--force"], allAre("in-sync")],
  "preview of 1,000 that all change": [
    1000,
    { change: true },
    ["reconcile", "--base", "HEAD^"],
    (rows) => {
      allAre("would-update")(rows);
      assert.equal(merged(rows), 100);
    },
  ],
  "opening 200 pull requests": [200, { change: true }, ["reconcile", "--force"], allAre("opened")],
};

async function measure(name, start) {
  const jobs = Object.entries(JOBS).filter(([job]) => isChosen(`${name}, ${job}`));
  if (jobs.length === 0) return [];
  const forge = await start({ latency: LATENCY });
  await createFleet(forge);
  const rows = [];
  for (const [job, [count, settings, args, check]] of jobs) {
    const policy = await policyFor(forge, count, settings);
    const runs = await onEachNode(async () => {
      const result = await observe(forge, policy, args);
      check(result.report.satellites);
      for (const repo of FLEET.map(forge.repo)) {
        const open = repo.pulls.filter(({ state }) => state === "open");
        for (const { branch } of open) repo.git.setTip(branch, undefined);
        repo.pulls = repo.pulls.filter((pull) => !open.includes(pull));
      }
      return result;
    });
    rows.push([`${name}, ${job}`, ...runs.map(({ trips }) => trips), ...runs[0].details]);
  }
  forge.stop();
  return rows;
}

export async function run() {
  const times = NODES.map(({ name }) => `Round trips, ${name}`);
  printTable(
    [
      `${LATENCY} ms a request`,
      ...times,
      "CPU, ours of all",
      "API requests",
      "Git requests",
      "Git processes",
      "Peak memory",
    ],
    [...(await measure("GitHub", githubForge)), ...(await measure("GitLab", gitlabForge))],
  );
}
