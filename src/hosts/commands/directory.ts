import type { Context } from "../../operations/context.js";
import type { UpdateParams } from "../../operations/directory/update.js";
import { common, defineCommand, type Option, type OptionValues } from "./command.js";
import { promptOptions, readValueOptions, valueOptions } from "./values.js";

const mergeOptions = {
  ...promptOptions,
  "on-conflict": {
    type: "string",
    value: "style",
    choices: ["markers", "rej"],
    help: "Put markers in a conflicting file (the default), or leave it alone and write <file>.rej.",
  },
  adopt: {
    type: "string",
    value: "side",
    choices: ["keep", "take"],
    help: "Where a file that the template brings is already there, keep it as it is, or take the template's values.",
  },
  "frozen-lockfile": common["frozen-lockfile"],
} as const satisfies Record<string, Option>;

const updateOptions = {
  ...mergeOptions,
  "adopt-from": {
    type: "string",
    value: "ref",
    help: "The template as it was when the directory was made from it: the base of the first merge.",
  },
  "dry-run": common["dry-run"],
} as const satisfies Record<string, Option>;

function readMergeOptions(values: OptionValues<typeof mergeOptions>) {
  const { adopt, "on-conflict": onConflict, "frozen-lockfile": frozen } = values;
  return { ...readValueOptions(values), adopt, onConflict, frozen };
}

async function runUpdate(target: UpdateParams, values: OptionValues<typeof updateOptions>, context: Context) {
  const { updateDirectory } = await import("../../operations/directory/update.js");
  const { updateView } = await import("../../report/views/update.js");
  (await import("../engine-tuning.js")).optimiseOnlyHotCode();
  const { "adopt-from": adoptFrom, "dry-run": dryRun } = values;
  return updateView(await updateDirectory({ ...target, ...readMergeOptions(values), adoptFrom, dryRun }, context));
}

export const directoryCommands = [
  defineCommand({
    name: "compile",
    summary: "Write a template into a directory, and link the two",
    args: ["<src>", "<dest>"],
    options: updateOptions,
    examples: [
      "stagefreight compile templates/service ../api --set name=api",
      "stagefreight compile git+https://github.com/acme/template.git#v2 . --adopt keep",
    ],
    run: ([source, dest = "."], values, context) => runUpdate({ source, dest }, values, context),
  }),
  defineCommand({
    name: "update",
    summary: "Merge the template's changes into a directory, keeping its edits",
    args: ["[dest]"],
    options: {
      ...updateOptions,
      to: {
        type: "string",
        value: "ref",
        help: "Follow this branch, tag, commit or range of the template from now on.",
      },
    },
    examples: ["stagefreight update ../api --dry-run", "stagefreight update --to v3.0.0 --set node=24"],
    run: ([dest = "."], values, context) => runUpdate({ dest, to: values.to }, values, context),
  }),
  defineCommand({
    name: "resolve",
    summary: "Settle open conflicts with one side, keeping all that merged or was mended by hand",
    args: ["[files...]"],
    options: {
      keep: { type: "boolean", help: "Keep this repo's side." },
      take: { type: "boolean", help: "Take the template's side." },
      path: common.path,
      "dry-run": common["dry-run"],
    },
    examples: ["stagefreight resolve Makefile --keep", "stagefreight resolve --take"],
    async run(files, { keep, take, path = ".", "dry-run": dryRun }, context) {
      const { resolveConflicts } = await import("../../operations/directory/resolve.js");
      const { resolveView } = await import("../../report/views/resolve.js");
      const side = keep === take ? undefined : keep ? "keep" : "take";
      return resolveView(await resolveConflicts(path, { side, files, dryRun }, context));
    },
  }),
  defineCommand({
    name: "status",
    summary: "List a directory's local changes, with the layer that produced each file",
    args: ["[dest]"],
    options: {
      check: { type: "boolean", help: "Also ask the template, and exit 1 if the directory is behind it or edited." },
      all: { type: "boolean", help: "In a satellite, also list the files that no template manages." },
      ...valueOptions,
    },
    examples: ["stagefreight status", "stagefreight status ../api --check --json"],
    async run([dest = "."], values, context) {
      const { readStatus } = await import("../../operations/directory/status.js");
      const { statusView } = await import("../../report/views/status.js");
      const report = await readStatus({ dest, check: values.check, ...readValueOptions(values) }, context);
      return statusView(report, values.all);
    },
  }),
  defineCommand({
    name: "diff",
    summary: "Show a directory's edits as a patch, or compare the output of two templates",
    args: ["[dest|a]", "[b]"],
    options: valueOptions,
    examples: [
      "stagefreight diff ../api",
      "stagefreight diff Makefile",
      "stagefreight diff templates/base templates/service --set name=api",
    ],
    async run([a = ".", b], values, context) {
      const { diffView } = await import("../../report/views/diff.js");
      const isTerminal = process.stdout.isTTY === true;
      if (b === undefined) {
        const { diffDirectory } = await import("../../operations/directory/diff.js");
        return diffView(await diffDirectory(a, context), isTerminal);
      }
      const { diffLayers } = await import("../../operations/directory/diff-layers.js");
      return diffView(await diffLayers(a, b, readValueOptions(values), context), isTerminal);
    },
  }),
  defineCommand({
    name: "watch",
    summary: "Update a directory whenever one of its template's local layers changes",
    args: ["<src>", "<dest>"],
    options: mergeOptions,
    examples: ["stagefreight watch templates/service build"],
    async run([source = ".", dest = "."], values, context) {
      const { watchInTerminal } = await import("../terminal/watch.js");
      return watchInTerminal({ source, dest, ...readMergeOptions(values) }, "json" in values, context);
    },
  }),
  defineCommand({
    name: "eject",
    summary: "Cut a directory's link to its template, and keep its files",
    args: ["[dest]"],
    options: { "dry-run": common["dry-run"] },
    examples: ["stagefreight eject ../api"],
    async run([dest = "."], values, context) {
      const { eject } = await import("../../operations/directory/eject.js");
      const { ejectView } = await import("../../report/views/update.js");
      return ejectView(await eject({ dest, dryRun: values["dry-run"] }, context));
    },
  }),
];
