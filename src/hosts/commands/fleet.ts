import { common, defineCommand } from "./command.js";

export const fleetCommands = [
  defineCommand({
    name: "governance reconcile",
    summary: "Open, update and close one pull request in each satellite",
    options: {
      path: common.path,
      "dry-run": common["dry-run"],
      check: { type: "boolean", help: "Write nothing, and exit 1 if any satellite is behind." },
      only: {
        type: "list",
        value: "glob",
        help: "Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs.",
      },
      shard: { type: "string", value: "i/n", help: "Only the i-th of n parts of the fleet, counted from 1." },
      base: {
        type: "string",
        value: "commit",
        help: "Write nothing, and show what the policy changes since this commit.",
      },
      force: { type: "boolean", help: "Write even if the policy is not the clean tip of its default branch." },
      refresh: {
        type: "boolean",
        help: "In a satellite's own run, run the commands of its stack's `refresh`. A fleet run always does.",
      },
      dashboard: { type: "boolean", help: "Keep an issue in the policy repo that lists each satellite's state." },
      "frozen-lockfile": common["frozen-lockfile"],
    },
    examples: [
      "stagefreight governance reconcile --dry-run",
      "stagefreight governance reconcile --base origin/main",
      "stagefreight governance reconcile --only 'acme/api*'",
    ],
    async run(_, { check = false, "dry-run": dryRun, "frozen-lockfile": frozen, ...options }, context) {
      const { reconcile } = await import("../../operations/fleet/reconcile.js");
      const { fleetView } = await import("../../report/views/fleet.js");
      (await import("../engine-tuning.js")).optimiseOnlyHotCode("fleet");
      return fleetView(await reconcile({ ...options, frozen, dryRun: dryRun || check }, context), check);
    },
  }),
];
