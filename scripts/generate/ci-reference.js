import { actionInputs } from "./actions.js";
import { componentInputs } from "./components.js";
import { describeInput, page, ticked } from "./format.js";

export async function ciReference(load) {
  const { tasks, modes, ROOT_TASK, OUTPUTS } = await load("hosts/ci/tasks.js");
  const { outputVariable } = await load("hosts/gitlab/names.js");
  const { code, table } = await load("report/markdown.js");

  const inputTable = (inputs) =>
    table(
      ["Input", "Default", "Meaning"],
      Object.entries(inputs).map(([name, input]) => [
        code(name),
        ["string", "boolean"].includes(typeof input.default) ? code(String(input.default)) : "",
        describeInput(input),
      ]),
    );
  const modeRows = Object.entries(modes).map(([name, mode]) => [
    code(name),
    mode.summary,
    ticked(Object.keys(mode.inputs)),
  ]);
  const section = ([name, task]) => [
    `## ${name}`,
    task.summary,
    [
      `- Action: ${code(`stagefreight/reconcile${name === ROOT_TASK ? "" : `/actions/${name}`}@v1`)}`,
      `- Component: ${code(`$CI_SERVER_FQDN/stagefreight/reconcile/${name}@1`)}`,
      `- Outputs: ${ticked(task.outputs)}`,
    ].join("\n"),
    inputTable(task.inputs),
    name === ROOT_TASK && table(["`command`", "Does", "Reads"], modeRows),
  ];
  const text = page(
    "# Actions and components",
    "Set-up is in [GitHub Actions](../github.md) and [GitLab CI](../gitlab.md).",
    Object.entries(tasks).map(section),
    "## Inputs of every action",
    inputTable(actionInputs),
    "## Inputs of every component",
    inputTable(componentInputs("<component>", {})),
    "## Outputs",
    table(
      ["Action output", "GitLab variable", "Holds"],
      Object.entries(OUTPUTS).map(([name, help]) => [code(name), code(outputVariable(name)), help]),
    ),
  );
  return { "docs/reference/ci.md": text };
}
