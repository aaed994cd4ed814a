import { readFileSync } from "node:fs";
import { describeInput, mapValues, yamlFile } from "./format.js";

const SET_UP = ["trust-server.sh", "fetch-bundle.sh"].map((name) =>
  readFileSync(new URL(name, import.meta.url), "utf8"),
);

const ON_DEFAULT_BRANCH = { if: "$CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH" };
const ALWAYS = [{ if: "$CI_MERGE_REQUEST_IID || $CI_COMMIT_BRANCH || $CI_COMMIT_TAG" }];
const ONCE_FOR_EACH_CHANGE = [
  { if: "$CI_MERGE_REQUEST_IID" },
  ON_DEFAULT_BRANCH,
  { if: '$CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"', when: "never" },
  { if: "$CI_COMMIT_BRANCH || $CI_COMMIT_TAG" },
];

/** The project's own jobs read what these leave, so they must be in every pipeline that has one. */
const FOR_LATER_JOBS = ["render-config", "resolve-presets"];

/** The inputs that reach the program or its script. Only these two may name a variable. */
const expandedInputs = {
  token: {
    help: "A variable that holds a token for this GitLab, such as `$FLEET_TOKEN`. Default: the job's own, which cannot open merge requests or comment.",
  },
  "bundle-url": {
    help: "The git address of your copy of this project, with an optional `#ref`. Default: `stagefreight/reconcile` on this GitLab, at the included revision.",
  },
};

/** The inputs that a component has besides its task's. */
export function componentInputs(name, { writes }) {
  return {
    ...expandedInputs,
    "job-name": { help: "The job's name.", default: `stagefreight-${name}`, regex: "^[\\w-]{1,80}$" },
    stage: { help: "The job's stage.", default: "test" },
    image: { help: "An image with git 2.31 or later, a POSIX shell and Node 20 or later.", default: "node:24" },
    rules: {
      help: "When the job runs. Default: the default branch for a job that writes, every pipeline for `render-config` and `resolve-presets`, else every pipeline but a branch's that has a merge request.",
      type: "array",
      default: writes ? [ON_DEFAULT_BRANCH] : FOR_LATER_JOBS.includes(name) ? ALWAYS : ONCE_FOR_EACH_CHANGE,
    },
  };
}

const pasted = (input) => `$[[ inputs.${input} ]]`;

function specOf(input) {
  const type = input.type === "boolean" || input.type === "array" ? input.type : "string";
  const options = input.choices && (input.default ? input.choices : ["", ...input.choices]);
  return { description: describeInput(input), type, default: input.default ?? "", options, regex: input.regex };
}

function jobOf(name, task, revision, names) {
  const variable = ([input, { type }]) => {
    // GitLab refuses a variable that is a boolean. The space makes text of it.
    const value = type === "boolean" ? `${pasted(input)} ` : pasted(input);
    return [names.inputVariable(input), input in expandedInputs ? value : { value, expand: false }];
  };
  const inputs = Object.entries({ ...task.inputs, ...expandedInputs, "job-name": {} });
  const directory = names.artifactDirectory(pasted("job-name"));
  return {
    stage: pasted("stage"),
    image: pasted("image"),
    rules: pasted("rules"),
    // A pipeline's default scripts, cache and services are for its own jobs, and may not work in this image.
    inherit: { default: ["tags", "retry"] },
    resource_group: `${pasted("job-name")}-\${CI_COMMIT_REF_SLUG}-\${CI_NODE_INDEX}`,
    variables: { ...Object.fromEntries(inputs.map(variable)), STAGEFREIGHT_REVISION: revision },
    script: [...SET_UP, `node "$bundle/dist/component.js" ${name}`],
    artifacts: {
      when: "always",
      expose_as: pasted("job-name"),
      paths: [`${directory}/`],
      reports: { codequality: `${directory}/${names.CODE_QUALITY_FILE}`, dotenv: `${directory}/${names.DOTENV_FILE}` },
    },
  };
}

export async function componentFiles(load) {
  const { tasks, ROOT_TASK } = await load("hosts/ci/tasks.js");
  const names = await load("hosts/gitlab/names.js");
  const inputsOf = (name) => mapValues({ ...tasks[name].inputs, ...componentInputs(name, tasks[name]) }, specOf);
  const file = (name, spec, revision) =>
    yamlFile({ spec }, { [pasted("job-name")]: jobOf(name, tasks[name], revision, names) });

  const files = Object.keys(tasks).map((name) => [
    `templates/${name}.yml`,
    file(name, { component: ["sha"], inputs: inputsOf(name) }, "$[[ component.sha ]]"),
  ]);
  // GitLab before 18.7 refuses a header with `component`, whatever the inputs say.
  const bundleUrl = { description: "The git address of this project, and `#ref`.", regex: "#." };
  const older = file(ROOT_TASK, { inputs: { ...inputsOf(ROOT_TASK), "bundle-url": bundleUrl } });
  const { gitlabStarter } = await load("core/init/starters.js");
  return {
    ...Object.fromEntries(files),
    "gitlab-ci/reconcile-before-18.7.yml": older,
    "gitlab-ci/policy.yml": gitlabStarter().text,
  };
}
