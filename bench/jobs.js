// One job as a contender: through the CLI, the library or an action. Each checks that its output holds a text.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFiles } from "../test/support/files.js";
import {
  BUNDLE,
  cli,
  copyOf,
  isChosen,
  milliseconds,
  NODES,
  newDirectory,
  node,
  printTable,
  ROUNDS,
  race,
  raceNodes,
  ratio,
} from "./measure.js";

const holds = (job, expected) => (_, output) => assert.ok(output.includes(expected), `${job} printed:\n${output}`);

export function prints(cwd, line, expected, env) {
  return { run: () => cli(line.split(" "), { cwd, env }), check: holds(line, expected) };
}

/** For a command that writes: each round gets a copy of the directory. */
export function changes(directory, line, expected) {
  return {
    prepare: () => copyOf(directory),
    run: (cwd) => cli(line.split(" "), { cwd }),
    check: holds(line, expected),
  };
}

export function call(directory, script, expected, env) {
  const source = `import * as api from "${pathToFileURL(join(BUNDLE, "index.mjs"))}";\nconsole.log(JSON.stringify(${script}));`;
  const file = join(writeFiles(newDirectory(), { "script.mjs": source }), "script.mjs");
  return { prepare: () => copyOf(directory), run: (cwd) => node([file], { cwd, env }), check: holds(script, expected) };
}

/** A scheduled job of the policy repo on the forge at `url`. */
export function action(entry, { url, policy }, expected, inputs = {}) {
  return {
    prepare: () => writeFiles(newDirectory(), { output: "", summary: "" }),
    run: (temp) =>
      node([join(BUNDLE, entry)], {
        cwd: policy,
        env: {
          GITHUB_SERVER_URL: url,
          GITHUB_REPOSITORY: "acme/policy",
          GITHUB_EVENT_NAME: "schedule",
          GITHUB_REF: "refs/heads/main",
          GITHUB_OUTPUT: join(temp, "output"),
          GITHUB_STEP_SUMMARY: join(temp, "summary"),
          RUNNER_TEMP: temp,
          ...inputs,
        },
      }),
    check: (temp, log) => holds(entry, expected)(temp, readFileSync(join(temp, "summary"), "utf8") || log),
  };
}

/** For a job that pushes branches: they are deleted after each round. */
export const undone = (job, { withdrawProposals }) => ({
  ...job,
  async check(...results) {
    await job.check(...results);
    await withdrawProposals();
  },
});

/** Prints a row for each job that `jobsFor` makes of the small and the large size. The large get one run. */
export async function printJobs(title, sizes, jobsFor) {
  const contendersFor = async (size) => {
    const jobs = Object.entries(await jobsFor(size)).filter(([name]) => isChosen(name));
    return { floor: { run: () => node(["-e", "0"]) }, ...Object.fromEntries(jobs) };
  };
  const small = await raceNodes(await contendersFor(sizes.small), Math.min(ROUNDS, 3));
  const { floor: _, ...large } = await race(await contendersFor(sizes.large), 1);
  printTable(
    [
      title,
      ...NODES.map(({ name }, index) => `Small, to ${name}'s start (${milliseconds(small[index].floor)})`),
      "Large",
    ],
    Object.entries(large).map(([job, time]) => [
      job,
      ...small.map((times) => ratio(times[job], times.floor)),
      milliseconds(time),
    ]),
  );
}
