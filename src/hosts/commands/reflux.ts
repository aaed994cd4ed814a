import { common, defineCommand, type Option, type OptionValues } from "./command.js";
import { readValueOptions, valueOptions } from "./values.js";

const shared = {
  templatize: { type: "boolean", help: "Turn this repo's values in new lines into placeholders." },
  literal: { type: "boolean", help: "Let this repo's text replace a placeholder, for every repo." },
  "dry-run": common["dry-run"],
  "no-verify": { type: "boolean", help: "Skip the check that a fresh compile gives the edited files." },
  "no-prompt": { type: "boolean", help: "Never ask: take the suggested answers." },
  ...valueOptions,
} as const satisfies Record<string, Option>;

function readShared([dest = ".", ...files]: readonly string[], values: OptionValues<typeof shared>) {
  const { templatize, literal, "dry-run": dryRun } = values;
  const named = files.length > 0 ? files : undefined;
  return { dest, files: named, templatize, literal, dryRun, verify: !values["no-verify"], ...readValueOptions(values) };
}

export const refluxCommands = [
  defineCommand({
    name: "promote",
    summary: "Move a directory's edits up into the layers of its template",
    args: ["[dest]", "[files...]"],
    options: {
      from: {
        type: "string",
        value: "satellite",
        help: "In the policy repo: take this satellite's edits, with no clone. Every argument is then a file, or `file#/key`.",
      },
      to: {
        type: "string",
        value: "layer",
        help: "A layer's name or directory, or `self`. Default: the one that produced each file.",
      },
      patch: { type: "boolean", help: "Ask where each hunk belongs." },
      absorb: { type: "boolean", help: "Send each hunk or key to the layer that produced it." },
      branch: { type: "string", value: "name", help: "For a git layer or a policy repo: the branch to commit on." },
      push: { type: "boolean", help: "Push that branch." },
      pr: { type: "boolean", help: "Push that branch, and open a pull request." },
      ...shared,
    },
    examples: [
      "stagefreight promote ../api Makefile --to base --dry-run",
      "stagefreight promote . .github/workflows/ci.yml --branch cache-npm --pr",
      "stagefreight promote --from api 'package.json#/scripts/lint'",
    ],
    async run(args, values, context) {
      const { promoteView } = await import("../../report/views/reflux.js");
      const { from, to, patch, absorb, branch, push, pr } = values;
      const edits = readShared(from === undefined ? args : [".", ...args], values);
      const options = { ...edits, to, patch, absorb, branch, push, pr };
      if (from !== undefined) {
        const { promoteFrom } = await import("../../operations/reflux/promote-from.js");
        return promoteView(await promoteFrom({ ...options, from }, context));
      }
      const { promote } = await import("../../operations/reflux/promote.js");
      return promoteView(await promote(options, context));
    },
  }),
  defineCommand({
    name: "extract",
    summary: "Capture a directory's edits as a new layer",
    args: ["[dest]", "[files...]"],
    options: {
      as: { type: "string", value: "dir", help: "The directory of the new layer. Required." },
      mixin: { type: "boolean", help: "Add the new layer to the template's mixins." },
      name: { type: "string", value: "name", help: "The name in the new layer's manifest." },
      ...shared,
    },
    examples: ["stagefreight extract ../api Dockerfile --as templates/with-docker --mixin"],
    async run(args, values, context) {
      const { as = "", mixin, name } = values;
      const { extract } = await import("../../operations/reflux/extract.js");
      const { extractView } = await import("../../report/views/reflux.js");
      return extractView(await extract({ ...readShared(args, values), as, mixin, name }, context));
    },
  }),
];
