// How a fleet run grows: with the number of satellites and with their size.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { cliWithPeak, ENV, exec, git, milliseconds, newDirectory, printTable, race, ratio } from "./measure.js";
import { layeredTemplate } from "./workload.js";

const locations = (count) => Array.from({ length: count }, (_, index) => `acme/service${index}`);

function policyFor(forge, satellites) {
  const repos = Object.fromEntries(satellites.map((at) => [at.split("/")[1], at]));
  const repo = { forge: "hub", project: "acme/policy", branches: { default: "main" } };
  const config = policyConfig(forge, { template: "leaf", repos }, { repos: { primary: repo } });
  return writeFiles(newDirectory(), { ".stagefreight.yml": config, ...layeredTemplate(60, 1) });
}

/** Runs over the fleet, checks that every satellite ends in `status`, and gives the peak memory in MB. */
async function reconcile(policy, status) {
  const { stdout, peak } = await cliWithPeak(["governance", "reconcile", "--force", "--json"], { cwd: policy });
  assert.deepEqual([...new Set(JSON.parse(stdout).satellites.map((row) => row.status))], [status]);
  return peak;
}

/** A bare repo with this many files of its own and commits. */
async function bareRepo(files, commits) {
  const bare = newDirectory();
  await git(bare, "init", "-q", "--bare", "--template=", "-b", "main");
  await git(bare, "config", "uploadpack.allowFilter", "true");
  const file = (index, text) => `M 644 inline src/${index % 500}/${index}.txt\ndata ${text.length}\n${text}\n`;
  const stream = Array.from({ length: commits }, (_, commit) => {
    const changes =
      commit === 0 ? Array.from({ length: files }, (_, index) => file(index, `${index}`)) : [file(commit, "new")];
    return `commit refs/heads/main\ncommitter bench <bench@example.com> ${1e9 + commit} +0000\ndata 0\n${changes.join("")}`;
  });
  execFileSync("git", ["fast-import", "--quiet"], { cwd: bare, env: ENV, input: stream.join("") });
  return bare;
}

/** A contender that brings `count` copies of a repo their first change. */
function localFleet(bare, count) {
  const contender = {
    async prepare() {
      const forge = writeFiles(newDirectory(), { "acme/.keep": "" });
      for (const at of locations(count)) await exec("cp", ["-al", bare, join(forge, `${at}.git`)]);
      return policyFor({ provider: "git", url: pathToFileURL(forge).href }, locations(count));
    },
    async run(policy) {
      contender.peak = await reconcile(policy, "opened");
    },
  };
  return contender;
}

export async function run() {
  const [small, big] = [await bareRepo(10, 1), await bareRepo(50_000, 5000)];
  const thousand = localFleet(small, 1000);
  const many = await race({ hundred: localFleet(small, 100), thousand }, 1);
  const sizes = await race({ small: localFleet(small, 10), big: localFleet(big, 10) }, 3);
  printTable(
    ["Local satellites, all changing", "Against", "Time"],
    [
      [
        `1,000 (peak memory ${thousand.peak} MB)`,
        `100: ${milliseconds(many.hundred)}`,
        ratio(many.thousand, many.hundred),
      ],
      ["10 of 50,000 files and 5,000 commits", `10 small: ${milliseconds(sizes.small)}`, ratio(sizes.big, sizes.small)],
    ],
  );
}
