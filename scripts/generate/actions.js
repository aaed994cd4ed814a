import { describeInput, mapValues, yamlFile } from "./format.js";

export const actionInputs = {
  token: {
    help: "A token for the forge that runs the job. The job's own token reaches only this repo.",
    default: "${{ github.token }}",
  },
  "job-token": {
    help: "Leave it unset. It tells the action whether `token` is the job's own.",
    default: "${{ github.token }}",
  },
};

export async function actionFiles(load) {
  const { tasks, ROOT_TASK, OUTPUTS } = await load("hosts/ci/tasks.js");
  const files = Object.entries(tasks).map(([name, task]) => {
    const isRoot = name === ROOT_TASK;
    const manifest = {
      name: `StageFreight ${name}`,
      description: task.summary,
      ...(isRoot && { branding: { icon: "git-pull-request", color: "blue" } }),
      inputs: mapValues({ ...task.inputs, ...actionInputs }, (input) => ({
        description: describeInput(input),
        default: input.default?.toString(),
      })),
      outputs: Object.fromEntries(task.outputs.map((output) => [output, { description: OUTPUTS[output] }])),
      runs: { using: "node24", main: isRoot ? "dist/action.js" : `../../dist/actions/${name}.js` },
    };
    return [isRoot ? "action.yml" : `actions/${name}/action.yml`, yamlFile(manifest)];
  });
  return Object.fromEntries(files);
}
