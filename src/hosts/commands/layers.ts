import type { InspectOptions } from "../../operations/inspect/open-inspected.js";
import { common, defineCommand, type OptionValues } from "./command.js";
import { readValueOptions, valueOptions } from "./values.js";

const options = { ...valueOptions, "frozen-lockfile": common["frozen-lockfile"] };

function inspectOptions(dir: string | undefined, values: OptionValues<typeof options>): InspectOptions {
  return { dir, ...readValueOptions(values), frozen: values["frozen-lockfile"] };
}

export const layerCommands = [
  defineCommand({
    name: "plan",
    summary: "List a template's layers in order, its variables, and how each file resolves",
    args: ["[dir]"],
    options: { ...options, graph: { type: "boolean", help: "Print the layer graph as Mermaid." } },
    examples: ["stagefreight plan templates/service", "stagefreight plan templates/service --graph"],
    async run([dir], values, context) {
      const { planGraph, planTemplate } = await import("../../operations/inspect/plan.js");
      const { graphView, planView } = await import("../../report/views/layers.js");
      const target = inspectOptions(dir, values);
      return values.graph ? graphView(await planGraph(target, context)) : planView(await planTemplate(target, context));
    },
  }),
  defineCommand({
    name: "explain",
    summary: "Show which layers made a file, and which set each of its keys",
    args: ["[dir]", "[file]"],
    options,
    examples: [
      "stagefreight explain templates/service package.json",
      "stagefreight explain . .github/workflows/ci.yml",
    ],
    async run([dir, file], values, context) {
      const { explain } = await import("../../operations/inspect/explain.js");
      const { explainView } = await import("../../report/views/layers.js");
      return explainView(await explain({ ...inspectOptions(dir, values), file }, context));
    },
  }),
  defineCommand({
    name: "validate",
    summary: "List every problem of a template, a policy repo's stacks, or a destination",
    args: ["[dir]"],
    options,
    examples: ["stagefreight validate", "stagefreight validate templates/service --set name=api"],
    async run([dir], values, context) {
      const { validate } = await import("../../operations/inspect/validate.js");
      const { validateView } = await import("../../report/views/validate.js");
      return validateView(await validate(inspectOptions(dir, values), context));
    },
  }),
];
