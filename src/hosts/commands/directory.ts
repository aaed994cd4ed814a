import type { Context } from "../../operations/context.js";
import type { UpdateOptions } from "../../operations/update.js";
import { updateView } from "../../report/update.js";
import { common, defineCommand, parseAssignments, type Values } from "./command.js";

const options = { set: common.set, "dry-run": common["dry-run"] };

async function runUpdate(target: UpdateOptions, values: Values<typeof options>, context: Context) {
  const { updateDirectory } = await import("../../operations/update.js");
  const settings = { ...target, set: parseAssignments(values.set), dryRun: values["dry-run"] };
  return updateView(await updateDirectory(settings, context));
}

export const directoryCommands = [
  defineCommand({
    name: "compile",
    summary: "Write a template into a directory, and link the two",
    args: ["<src>", "<dest>"],
    options,
    examples: ["stagefreight compile templates/service ../api --set name=api"],
    run: ([source, dest = "."], values, context) => runUpdate({ source, dest }, values, context),
  }),
  defineCommand({
    name: "update",
    summary: "Merge the template's changes into a directory, keeping its edits",
    args: ["[dest]"],
    options,
    examples: ["stagefreight update ../api --dry-run"],
    run: ([dest = "."], values, context) => runUpdate({ dest }, values, context),
  }),
];
