// What a fleet that is already governed uses, through the CLI, the actions and the library.
import { join } from "node:path";
import { githubForge } from "../test/support/doubles/github.js";
import { writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { action, call, changes, printJobs, prints, undone } from "./jobs.js";
import { cli, newDirectory } from "./measure.js";
import { createProject } from "./project.js";
import { initRepo } from "./repos.js";
import { indexes } from "./workload.js";

const SIZES = {
  small: { files: 30, presets: 3, satellites: 3, conflicts: 1, listed: 10 },
  large: { files: 600, presets: 3, satellites: 10, conflicts: 1000, listed: 300 },
};

const started = [];

/** The same fleet run through each host. */
function fleetRun(feature, project, expected) {
  return {
    [feature]: undone(prints(project.policy, "governance reconcile --json", expected), project),
    [`${feature}, action`]: undone(action("actions/update-satellite.js", project, "service0"), project),
    [`${feature}, library`]: undone(call(project.policy, "await api.reconcile()", expected), project),
  };
}

/** A directory in which an update has left this many files in conflict. */
async function conflicted(count) {
  const files = (prefix, value) =>
    Object.fromEntries(indexes(count).map((index) => [`${prefix}/${index}.yml`, `name: n${index}\nowner: ${value}\n`]));
  const cwd = writeFiles(newDirectory(), files("layer", "base"));
  await cli(["compile", "layer", "app"], { cwd });
  writeFiles(cwd, { ...files("layer", "template"), ...files("app", "repo") });
  await cli(["update", "app"], { cwd, code: 1 });
  return cwd;
}

/** A policy that finds its satellites on a double of GitHub, which answers at once. */
async function discovering(count) {
  const forge = await githubForge();
  forge.createRepos(["acme/policy", ...indexes(count).map((index) => `acme/service${index}`)]);
  const stack = { template: "template", discover: { in: "acme", names: ["service*"] } };
  const policy = writeFiles(newDirectory(), { ".stagefreight.yml": policyConfig(forge, stack), "template/a": "a\n" });
  await initRepo(policy);
  started.push(forge);
  return { url: forge.url, policy, env: { HUB_TOKEN: forge.token } };
}

async function jobsFor(size) {
  const groups = Object.fromEntries([0, 3, 5].map((index) => [`area${index}`, { files: [`area${index}/**`] }]));
  const split = await createProject(size, { stack: { pull_request: { groups } }, isGoverned: true });
  const manifest = "area0/part0/file0.yml";
  const refresh = [
    { when: [manifest], files: [manifest, "own.lock"], run: ["sh", "-c", `cksum ${manifest} > own.lock`] },
  ];
  const refreshed = await createProject(size, { stack: { refresh }, isGoverned: true });
  const home = await conflicted(size.conflicts);
  const found = await discovering(size.listed);
  const from = indexes(size.satellites).map((index) => `acme/service${index}`);
  const draft = { url: split.url, project: "acme/drafted", from };
  const last = `service${size.listed - 1}`;
  return {
    ...fleetRun("several pull requests", split, "stagefreight-reconcile-area3"),
    ...fleetRun("refresh", refreshed, "own.lock"),
    resolve: changes(home, "resolve --take --path app", "0.yml"),
    "resolve, library": call(home, 'await api.resolveConflicts("app", { side: "take" })', "0.yml"),
    "init --from": changes(
      newDirectory(),
      `init --url ${draft.url} --project acme/drafted --from ${from.join(" ")}`,
      ".stagefreight.yml",
    ),
    "init --from, library": call(newDirectory(), `await api.init(${JSON.stringify(draft)})`, "file0.yml"),
    discovery: prints(found.policy, "governance reconcile --dry-run --json", last, found.env),
    "discovery, action": action("actions/reconcile-dry-run.js", found, "service0", found.env),
    "discovery, library": call(found.policy, "await api.reconcile({ dryRun: true })", last, found.env),
    audit: prints(split.policy, `governance audit --json --html ${join(newDirectory(), "audit.html")}`, "service0"),
    "audit, action": action("actions/audit-fleet.js", split, "service0"),
    "audit, library": call(split.policy, "await api.audit()", "service0"),
    doctor: prints(found.policy, "doctor --only *9 --json", last, found.env),
    "doctor, action": action("action.js", found, "git", { ...found.env, INPUT_COMMAND: "doctor", INPUT_ONLY: "*9" }),
    "doctor, library": call(found.policy, 'await api.doctor({ only: ["*9"] })', last, found.env),
  };
}

export async function run() {
  await printJobs("Feature", SIZES, jobsFor);
  for (const forge of started.splice(0)) forge.stop();
}
