// An audit of 1,000 satellites with 60 files each, on forges that take 100 ms to answer.
import assert from "node:assert/strict";
import { join } from "node:path";
import { githubForge } from "../test/support/doubles/github.js";
import { gitlabForge } from "../test/support/doubles/gitlab.js";
import { driftedFleet } from "../test/support/drifted-fleet.js";
import { cli, cliWithPeak, isChosen, milliseconds, newDirectory, printTable } from "./measure.js";

const LATENCY = 100;
const [SATELLITES, FILES] = [1000, 60];
/** As many requests as the product sends side by side. */
const AT_ONCE = 8;

const sixFiles = [20, 21, 22, 23, 24, 25].map((index) => {
  const directory = ["docs", "config", "deploy", "deploy/base", "scripts", ".github/ISSUE_TEMPLATE"][index % 6];
  return [1, `${directory}/guide-${index}.md`, "Ask", (_, repo) => `Team ${repo} says: ask`];
});
const WORKLOADS = {
  "a tenth of the satellites edited": { isEdited: (index) => index % 10 === 0 },
  "a tenth of each one's files edited": { isEdited: () => true, edits: sixFiles },
};

async function measure(start, workload) {
  const forge = await start({ latency: LATENCY });
  const options = { cwd: newDirectory(), env: { HUB_TOKEN: forge.token } };
  const fleet = { directory: options.cwd, cli: (args) => cli(args, options), count: SATELLITES, files: FILES };
  await driftedFleet(forge, { ...fleet, ...workload });
  forge.clearRequests();
  const began = performance.now();
  const args = ["governance", "audit", "--json", "--html", join(newDirectory(), "audit.html")];
  const { stdout, peak, cpu } = await cliWithPeak(args, options);
  const time = performance.now() - began;
  forge.stop();

  const { satellites, deviations } = JSON.parse(stdout);
  assert.equal(satellites.flatMap(({ files }) => files).length, SATELLITES * FILES);
  assert.ok(deviations.length > 0);
  const { length } = forge.requests;
  return [Math.round(time / LATENCY), length, Math.ceil(length / AT_ONCE), milliseconds(cpu), `${peak} MB`];
}

export async function run() {
  const rows = [];
  for (const [name, start] of Object.entries({ GitHub: githubForge, GitLab: gitlabForge })) {
    for (const [label, workload] of Object.entries(WORKLOADS).filter(([label]) => isChosen(`${name}, ${label}`)))
      rows.push([`${name}, ${label}`, ...(await measure(start, workload))]);
  }
  printTable(["Audit", "Time in round trips", "Requests", `Rounds of ${AT_ONCE}`, "CPU time", "Peak memory"], rows);
}
