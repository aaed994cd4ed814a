// How a fleet run grows: with the number of satellites and with their size.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFiles } from "../test/support/files.js";
import { cliWithPeak, exec, milliseconds, newDirectory, printTable, race, ratio } from "./measure.js";
import { importRepo, policyDirectory } from "./repos.js";
import { indexes } from "./workload.js";

const locations = (count) => indexes(count).map((index) => `acme/service${index}`);

/** Runs over the fleet, checks that every satellite ends in `status`, and gives the peak memory in MB. */
async function reconcile(policy, status) {
  const { stdout, peak } = await cliWithPeak(["governance", "reconcile", "--force", "--json"], { cwd: policy });
  assert.deepEqual([...new Set(JSON.parse(stdout).satellites.map((row) => row.status))], [status]);
  return peak;
}

/** A bare repo with this many files of its own and commits. */
function bareRepo(files, commits) {
  const file = (index, text) => [`src/${index % 500}/${index}.txt`, text];
  const first = indexes(files).map((index) => file(index, `${index}`));
  const later = indexes(commits - 1).map((index) => [file(index + 1, "new")]);
  return importRepo(newDirectory(), [first, ...later]);
}

/** A contender that brings `count` copies of a repo their first change. */
function localFleet(bare, count) {
  const contender = {
    async prepare() {
      const forge = writeFiles(newDirectory(), { "acme/.keep": "" });
      for (const at of locations(count)) await exec("cp", ["-al", bare, join(forge, `${at}.git`)]);
      return policyDirectory({ provider: "git", url: pathToFileURL(forge).href }, locations(count));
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
