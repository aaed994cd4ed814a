// Every other command, the action entries and the library, on a small and a large input, beside `node -e 0`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "../test/support/files.js";
import { BUNDLE, cli, copyOf, exec, milliseconds, newDirectory, printTable, race, ratio } from "./measure.js";
import { createProject } from "./project.js";

const SIZES = {
  small: { files: 10, presets: 3, satellites: 1 },
  large: { files: 2000, presets: 200, satellites: 10 },
};

const node = (args, options) => exec(process.execPath, args, options);

function prints(cwd, line, expected) {
  return {
    run: () => cli(line.split(" "), { cwd }),
    check: (_, output) => assert.ok(output.includes(expected), `${line} printed:\n${output}`),
  };
}

/** For a command that writes: each round gets a copy of the directory. */
function changes(directory, line, expected) {
  const { check } = prints(directory, line, expected);
  return { prepare: () => copyOf(directory), run: (cwd) => cli(line.split(" "), { cwd }), check };
}

function commandsOn({ policy, home, edited: [file] }, { presets }) {
  const lastRule = `rule${presets - 1}`;
  return {
    "--help": prints(home, "--help", "compile"),
    "config render": prints(policy, "config render", lastRule),
    "config facts": prints(policy, "config facts", "acmehq"),
    "config presets": prints(policy, "config presets", lastRule),
    status: prints(home, "status app", file),
    diff: prints(home, "diff app", "+owner: repo"),
    explain: prints(home, `explain app ${file}`, "../base"),
    plan: prints(home, "plan leaf", "../base"),
    validate: prints(home, "validate leaf", "Valid."),
    "validate (policy)": prints(policy, "validate", "Valid."),
    "lock --drift": prints(policy, "lock pinned --drift", "shared.git"),
    eject: changes(home, "eject app", "Removed"),
    preview: prints(policy, "governance reconcile --base HEAD^", "service0"),
  };
}

function actionsOn({ url, policy, withdrawProposals }, { presets }) {
  const action = (entry, expected, inputs = {}) => ({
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
    async check(temp, log) {
      await withdrawProposals();
      const summary = readFileSync(join(temp, "summary"), "utf8");
      assert.ok(summary.includes(expected), `${entry} reported:\n${summary}${log}`);
    },
  });
  const lastRule = `rule${presets - 1}`;
  return {
    "action render-config": action("actions/render-config.js", lastRule),
    "action resolve-presets": action("actions/resolve-presets.js", lastRule),
    "action lock-drift": action("actions/lock-drift.js", "shared.git", { INPUT_PATH: "pinned" }),
    "action reconcile-dry-run": action("actions/reconcile-dry-run.js", "service0"),
    "action update-satellite": action("actions/update-satellite.js", "service0"),
    "root action": action("action.js", "service0"),
  };
}

async function measure(size) {
  const project = await createProject(size);
  return race({ floor: { run: () => node(["-e", "0"]) }, ...commandsOn(project, size), ...actionsOn(project, size) });
}

export async function run() {
  const [small, large] = [await measure(SIZES.small), await measure(SIZES.large)];
  const { floor, ...jobs } = small;
  printTable(
    ["Job", `Small, to \`node -e 0\` (${milliseconds(floor)})`, "Large"],
    Object.entries(jobs).map(([job, time]) => [job, ratio(time, floor), milliseconds(large[job])]),
  );
}
