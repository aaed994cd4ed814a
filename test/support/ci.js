// Runs the bundled actions and components as a runner would, with nothing but a runner's environment.
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse, parseAllDocuments } from "yaml";
import { directoryWith, readFiles } from "./files.js";
import { run } from "./run.js";

let released;

/** What a release holds, far from any `node_modules`. */
export function release() {
  if (!released) {
    released = directoryWith();
    cpSync(process.env.TEST_BUNDLE, join(released, "dist"), { recursive: true });
    for (const path of ["action.yml", "actions", "templates", "gitlab-ci"]) {
      cpSync(path, join(released, path), { recursive: true });
    }
  }
  return released;
}

export const JOB_TOKEN = "token-of-the-job";

export function pullRequestEvent({ number = 1, base, repository = "acme/policy", from = repository }) {
  const head = { ref: "change", repo: { full_name: from } };
  return { name: "pull_request", payload: { pull_request: { number, base: { ref: "main", sha: base }, head } } };
}

/** The variables of an Actions job. `event` is `{ name, ref, payload }`. */
export function actionsEnvironment({ workspace, serverUrl = "http://127.0.0.1:1", repository = "acme/policy", event }) {
  const { name = "push", payload, ref = payload?.pull_request ? "refs/pull/1/merge" : "refs/heads/main" } = event ?? {};
  const json = JSON.stringify({ repository: { default_branch: "main" }, ...payload });
  const temp = directoryWith({ "event.json": json, output: "", summary: "" });
  return {
    GITHUB_ACTIONS: "true",
    GITHUB_SERVER_URL: serverUrl,
    GITHUB_REPOSITORY: repository,
    GITHUB_EVENT_NAME: name,
    GITHUB_EVENT_PATH: join(temp, "event.json"),
    GITHUB_REF: ref,
    GITHUB_WORKSPACE: workspace,
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    RUNNER_TEMP: temp,
  };
}

/** The workflow commands that a runner would obey in this log. */
function commandsIn(log) {
  const commands = [];
  let resume;
  for (const line of log.split(/\r\n|\r|\n/)) {
    const [, name, properties, data] =
      line.match(/^\s*::([\w-]+) ?(.*?)::(.*)/) ?? line.match(/##\[(\w+) ?(.*?)](.*)/) ?? [];
    if (resume) resume = name === resume ? undefined : resume;
    else if (name === "stop-commands") resume = data;
    else if (name) {
      const pairs = properties.split(",").flatMap((pair) => (pair ? [pair.split("=").map(decodeURIComponent)] : []));
      commands.push({ name, ...Object.fromEntries(pairs), data: decodeURIComponent(data) });
    }
  }
  return commands;
}

function checkDeclared(given, declared) {
  const unknown = Object.keys(given).filter((name) => !(name in declared));
  if (unknown.length > 0) throw new Error(`Not in the manifest: ${unknown}`);
}

/** Runs an action through its manifest. */
export async function action(name, { inputs = {}, env, jobToken = JOB_TOKEN, ...job }) {
  const file = join(release(), name === "reconcile" ? "" : `actions/${name}`, "action.yml");
  const manifest = parse(readFileSync(file, "utf8"));
  checkDeclared(inputs, manifest.inputs);
  const variables = actionsEnvironment(job);
  for (const [input, { default: fallback = "" }] of Object.entries(manifest.inputs)) {
    variables[`INPUT_${input.toUpperCase()}`] = inputs[input] ?? fallback.replace("${{ github.token }}", jobToken);
  }
  const options = { cwd: job.workspace, env: { ...variables, ...env } };
  const { code, stdout, stderr } = await run(process.execPath, [join(dirname(file), manifest.runs.main)], options);
  const written = readFileSync(variables.GITHUB_OUTPUT, "utf8").matchAll(/^(.+)<<(.+)\r?\n([\s\S]*?)\r?\n\2$/gm);
  const outputs = Object.fromEntries([...written].map(([, output, , value]) => [output, value]));
  checkDeclared(outputs, manifest.outputs);
  const log = stdout + stderr;
  if (!outputs.report) throw new Error(`The action left no report:\n${log}`);
  const commands = commandsIn(log);
  return {
    code,
    log,
    commands,
    outputs,
    annotations: commands.filter((command) => command.name !== "add-mask"),
    summary: readFileSync(variables.GITHUB_STEP_SUMMARY, "utf8"),
    report: JSON.parse(readFileSync(outputs.report, "utf8")),
  };
}

export function mergeRequestVariables({ number = 1, base, repository = "acme/policy", isFork = false }) {
  return {
    CI_PIPELINE_SOURCE: "merge_request_event",
    CI_COMMIT_BRANCH: "",
    CI_MERGE_REQUEST_IID: String(number),
    CI_MERGE_REQUEST_PROJECT_PATH: repository,
    CI_MERGE_REQUEST_PROJECT_ID: "1",
    CI_MERGE_REQUEST_SOURCE_PROJECT_ID: isFork ? "2" : "1",
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "change",
    CI_MERGE_REQUEST_TARGET_BRANCH_NAME: "main",
    CI_MERGE_REQUEST_DIFF_BASE_SHA: base,
  };
}

export function gitlabEnvironment({ serverUrl = "http://127.0.0.1:1", repository = "acme/policy" }) {
  return {
    GITLAB_CI: "true",
    CI_SERVER_URL: serverUrl,
    CI_PROJECT_PATH: repository,
    CI_PIPELINE_SOURCE: "push",
    CI_COMMIT_BRANCH: "main",
    CI_DEFAULT_BRANCH: "main",
    CI_JOB_TOKEN: JOB_TOKEN,
  };
}

/** Runs a component's program with the variables that its YAML sets. The e2e tests run its script as well. */
export async function component(name, { inputs = {}, env, ...job }) {
  const documents = parseAllDocuments(readFileSync(join(release(), `templates/${name}.yml`), "utf8"));
  const [{ spec }, jobs] = documents.map((document) => document.toJS());
  checkDeclared(inputs, spec.inputs);
  const paste = (text) => text.replace(/\$\[\[ inputs\.(\S+) ]]/g, (_, key) => inputs[key] ?? spec.inputs[key].default);
  const [{ variables, artifacts }] = Object.values(jobs);
  const given = Object.entries(variables).map(([key, variable]) => [key, paste(variable.value ?? variable)]);
  const options = { cwd: job.workspace, env: { ...gitlabEnvironment(job), ...Object.fromEntries(given), ...env } };
  const { code, stdout, stderr } = await run(process.execPath, [join(release(), "dist/component.js"), name], options);
  const read = (path) => readFileSync(join(job.workspace, paste(path)), "utf8");
  const dotenv = Object.fromEntries(
    [...read(artifacts.reports.dotenv).matchAll(/^(\w+)=(.*)/gm)].map((m) => m.slice(1)),
  );
  return {
    code,
    log: stdout + stderr,
    dotenv,
    artifacts: readFiles(join(job.workspace, paste(artifacts.paths[0]))),
    codeQuality: JSON.parse(read(artifacts.reports.codequality)),
    report: JSON.parse(read(dotenv.STAGEFREIGHT_REPORT)),
  };
}
