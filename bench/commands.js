// Every other command, the action entries and the library, on a small and a large input, beside `node -e 0`.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { githubForge } from "../test/support/doubles/github.js";
import { writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { BUNDLE, cli, copyOf, exec, milliseconds, newDirectory, printTable, ROUNDS, race, ratio } from "./measure.js";
import { createProject } from "./project.js";

const SIZES = {
  small: { files: 10, presets: 3, satellites: 1 },
  large: { files: 2000, presets: 200, satellites: 10 },
};

const node = (args, options) => exec(process.execPath, args, options);

const holds = (job, expected) => (_, output) => assert.ok(output.includes(expected), `${job} printed:\n${output}`);

function prints(cwd, line, expected) {
  return { run: () => cli(line.split(" "), { cwd }), check: holds(line, expected) };
}

/** For a command that writes: each round gets a copy of the directory. */
function changes(directory, line, expected) {
  return {
    prepare: () => copyOf(directory),
    run: (cwd) => cli(line.split(" "), { cwd }),
    check: holds(line, expected),
  };
}

function commandsOn({ policy, home, edited: [file] }, { presets }) {
  const lastRule = `rule${presets - 1}`;
  return {
    "--help": prints(home, "--help", "compile"),
    "config render": prints(policy, "config render", lastRule),
    "config facts": prints(policy, "config facts", "acmehq"),
    "config presets": prints(policy, "config presets", lastRule),
    status: prints(home, "status app", file),
    diff: prints(home, "diff app", "-owner: template"),
    explain: prints(home, `explain app ${file}`, "../base"),
    plan: prints(home, "plan leaf", "../base"),
    validate: prints(home, "validate leaf", "Valid."),
    "validate (policy)": prints(policy, "validate", "Valid."),
    "lock --drift": prints(policy, "lock pinned --drift", "shared.git"),
    promote: changes(home, `promote app ${file}`, "Promoted 1 file"),
    extract: changes(home, `extract app ${file} --as own`, "Wrote a new layer"),
    "metadata badges": changes(policy, "metadata badges --badge org={org.handle}", "org.svg"),
    init: changes(newDirectory(), "init --policy https://github.com/acme/policy", ".stagefreight.yml"),
    eject: changes(home, "eject app", "Removed"),
    preview: prints(policy, "governance reconcile --base HEAD^", "service0"),
  };
}

function libraryOn({ policy, home, edited: [file] }, { presets }) {
  const call = (directory, script, expected) => {
    const source = `import * as api from "${pathToFileURL(join(BUNDLE, "index.mjs"))}";\nconsole.log(JSON.stringify(${script}));`;
    return {
      prepare: async () => writeFiles(await copyOf(directory), { "script.mjs": source }),
      run: (cwd) => node(["script.mjs"], { cwd }),
      check: holds(script, expected),
    };
  };
  return {
    "library compile": call(home, 'await api.compile(await api.resolve("leaf"), { destDir: "new" })', file),
    "library status": call(home, 'await api.status("app")', file),
    "library renderConfig": call(policy, "await api.renderConfig()", `rule${presets - 1}`),
  };
}

/** A repo with a description to publish to `forge`. */
function describedRepo(forge) {
  const sections = {
    metadata: { description: "The policy.", topics: ["ci"] },
    publish: { about: { kind: "metadata", repos: ["primary"] } },
  };
  return writeFiles(newDirectory(), { ".stagefreight.yml": policyConfig(forge, { repos: {} }, sections) });
}

function actionsOn({ url, policy, withdrawProposals }, { presets }, forge) {
  const action = (entry, expected, inputs = {}, cwd = policy) => ({
    prepare: () => writeFiles(newDirectory(), { output: "", summary: "" }),
    run: (temp) =>
      node([join(BUNDLE, entry)], {
        cwd,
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
    "action publish-metadata": action(
      "actions/publish-metadata.js",
      "description",
      { GITHUB_SERVER_URL: forge.url, HUB_TOKEN: forge.token, "INPUT_DRY-RUN": "true" },
      describedRepo(forge),
    ),
    "action reconcile-dry-run": action("actions/reconcile-dry-run.js", "service0"),
    "action update-satellite": action("actions/update-satellite.js", "service0"),
    "root action": action("action.js", "service0"),
  };
}

async function measure(size, rounds) {
  const project = await createProject(size);
  const forge = await githubForge();
  forge.createRepos(["acme/policy"]);
  const jobs = { ...commandsOn(project, size), ...libraryOn(project, size), ...actionsOn(project, size, forge) };
  return race({ floor: { run: () => node(["-e", "0"]) }, ...jobs }, rounds).finally(forge.stop);
}

export async function run() {
  const [small, large] = [await measure(SIZES.small, ROUNDS), await measure(SIZES.large, Math.min(ROUNDS, 3))];
  const { floor, ...jobs } = small;
  printTable(
    ["Job", `Small, to \`node -e 0\` (${milliseconds(floor)})`, "Large"],
    Object.entries(jobs).map(([job, time]) => [job, ratio(time, floor), milliseconds(large[job])]),
  );
}
