import { common, defineCommand } from "./command.js";

export const initCommand = defineCommand({
  name: "init",
  summary: "Start a policy repo, or point a satellite at one, with its workflow or pipeline",
  options: {
    path: common.path,
    satellite: { type: "list", value: "group/name", help: "List this repo in the new policy's catalog." },
    policy: {
      type: "string",
      value: "repo",
      help: "Make a satellite of this policy repo: a git address or group/name.",
    },
    provider: {
      type: "string",
      choices: ["github", "gitlab", "gitea", "forgejo", "git"],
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
  examples: ["stagefreight init --satellite acme/api --satellite acme/web", "stagefreight init --policy acme/policy"],
  async run(_, { satellite: satellites, "dry-run": dryRun, ...options }, context) {
    const [{ init }, { initView }] = await Promise.all([
      import("../../operations/init/init.js"),
      import("../../report/views/init.js"),
    ]);
    return initView(await init({ ...options, satellites, dryRun }, context));
  },
});
