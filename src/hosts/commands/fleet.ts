import { common, defineCommand, type Option } from "./command.js";

const selection = {
  only: {
    type: "list",
    value: "glob",
    help: "Only satellites whose id, location or `<stack>/<id>` matches. Commas separate globs.",
  },
  shard: { type: "string", value: "i/n", help: "Only the i-th of n parts of the fleet, counted from 1." },
} as const satisfies Record<string, Option>;

export const fleetCommands = [
  defineCommand({
    name: "governance reconcile",
    summary: "Open, update and close one pull request in each satellite",
    options: {
      path: common.path,
      "dry-run": common["dry-run"],
      check: { type: "boolean", help: "Write nothing, and exit 1 if any satellite is behind." },
      ...selection,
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
      (await import("../engine-tuning.js")).optimiseOnlyHotCode();
      return fleetView(await reconcile({ ...options, frozen, dryRun: dryRun || check }, context), check);
    },
  }),
  defineCommand({
    name: "governance audit",
    summary: "Show who differs from the template and how, and which pull requests are stuck",
    options: {
      path: common.path,
      ...selection,
      check: { type: "boolean", help: "Exit 1 if any file is neither the same as the template's nor excluded." },
      html: { type: "string", value: "file", help: "Write the audit to this file, as a page that needs no network." },
      dashboard: {
        type: "boolean",
        help: "Keep the audit's part of the dashboard issue in the policy repo up to date.",
      },
      "frozen-lockfile": common["frozen-lockfile"],
    },
    examples: ["stagefreight governance audit --html audit.html", "stagefreight governance audit --only api --check"],
    async run(_, { check = false, html, "frozen-lockfile": frozen, ...options }, context) {
      const { audit } = await import("../../operations/audit/audit.js");
      const { auditView } = await import("../../report/views/audit.js");
      (await import("../engine-tuning.js")).optimiseOnlyHotCode();
      const report = await audit({ ...options, frozen, html }, context);
      return auditView(report, check);
    },
  }),
];
