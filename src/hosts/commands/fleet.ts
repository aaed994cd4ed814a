import { common, defineCommand } from "./command.js";

export const reconcileCommand = defineCommand({
  name: "governance reconcile",
  summary: "Open, update and close one pull request in each satellite",
  options: {
    path: common.path,
    "dry-run": common["dry-run"],
    check: { type: "boolean", help: "Write nothing, and exit 1 if any satellite is behind." },
    only: { type: "list", value: "glob", help: "Only satellites whose id or location matches." },
  },
  examples: ["stagefreight governance reconcile --dry-run", "stagefreight governance reconcile --only 'acme/api*'"],
  async run(_, { path, only, check = false, "dry-run": dryRun }, context) {
    const { reconcile } = await import("../../operations/reconcile/fleet.js");
    const { fleetView } = await import("../../report/fleet.js");
    return fleetView(await reconcile({ path, only, dryRun: dryRun || check }, context), check);
  },
});

export const fleetCommands = [reconcileCommand];
