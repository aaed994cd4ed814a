import { ReconcileError } from "../../core/errors.js";
import { FORGE_PROVIDERS } from "../../core/providers.js";
import { common, defineCommand } from "./command.js";

export const initCommand = defineCommand({
  name: "init",
  summary: "Start a policy repo, or point a satellite at one, with its workflow or pipeline",
  args: ["[repos...]"],
  options: {
    path: common.path,
    from: {
      type: "list",
      value: "repo",
      help: "Draft the policy from this repo, and from those that follow: a directory, git address, group/name or group/*.",
    },
    "include-private": { type: "boolean", help: "With --from, use private repos although the policy repo is public." },
    satellite: { type: "list", value: "group/name", help: "List this repo in the new policy's catalog." },
    policy: {
      type: "string",
      value: "repo",
      help: "Make a satellite of this policy repo: a git address or group/name.",
    },
    provider: {
      type: "string",
      choices: FORGE_PROVIDERS,
      help: "The kind of forge. Default: from its address.",
    },
    url: { type: "string", value: "url", help: "The forge's address. Default: from `origin`." },
    project: { type: "string", value: "group/name", help: "This repo's location. Default: from `origin`." },
    branch: {
      type: "string",
      value: "name",
      help: "Its default branch. Default: that of `origin`, or the current one.",
    },
    "dry-run": common["dry-run"],
  },
  examples: [
    "stagefreight init --from 'acme/*'",
    "stagefreight init --from ../api ../web ../worker",
    "stagefreight init --satellite acme/api --satellite acme/web",
    "stagefreight init --policy acme/policy",
  ],
  async run(repos, values, context) {
    const { satellite: satellites, "include-private": includePrivate, "dry-run": dryRun, ...options } = values;
    if (repos.length > 0 && !options.from) {
      const hint = "To draft the policy from repos, put --from before them.";
      throw new ReconcileError("usage", { message: `Unexpected argument "${repos[0]}".`, hint });
    }
    const from = options.from && [...options.from, ...repos];
    const { init } = await import("../../operations/init/init.js");
    const { initView } = await import("../../report/views/init.js");
    return initView(await init({ ...options, from, includePrivate, satellites, dryRun }, context));
  },
});
