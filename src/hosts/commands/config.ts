import { common, defineCommand } from "./command.js";

const options = {
  path: common.path,
  "dry-run": { type: "boolean", help: "Leave the preset cache as it is." },
} as const;

const load = () => Promise.all([import("../../operations/config/config.js"), import("../../report/views/config.js")]);

const renderCommand = defineCommand({
  name: "config render",
  summary: "Print the effective config, with presets resolved and facts filled in",
  options: { ...options, explain: { type: "boolean", help: "Say which file and line set each value." } },
  examples: ["stagefreight config render --explain", "stagefreight config render --json | jq .builds"],
  async run(_, { path, explain, "dry-run": dryRun }, context) {
    const [{ renderConfig }, { configView }] = await load();
    // Only a CI job has outputs for the facts and labels to go to.
    return configView(await renderConfig({ path, dryRun, withFacts: context.job !== undefined }, context), explain);
  },
});

const factsCommand = defineCommand({
  name: "config facts",
  summary: "List the repo's facts, by the token that reads each",
  options,
  examples: ["stagefreight config facts", `stagefreight config facts --json | jq -r '.["path.dockerhub"]'`],
  async run(_, { path, "dry-run": dryRun }, context) {
    const [{ configFacts }, { factsView }] = await load();
    return factsView(await configFacts({ path, dryRun }, context));
  },
});

const presetsCommand = defineCommand({
  name: "config presets",
  summary: "Fetch every preset, refresh the cache, and say where each came from",
  options: {
    ...options,
    refresh: { type: "boolean", help: "Fetch pinned presets again, to take a tag that has moved." },
  },
  examples: ["stagefreight config presets", "stagefreight config presets --refresh"],
  async run(_, { path, refresh, "dry-run": dryRun }, context) {
    const [{ resolvePresets }, { presetsView }] = await load();
    return presetsView(await resolvePresets({ path, dryRun, refresh }, context));
  },
});

export const configCommands = [renderCommand, factsCommand, presetsCommand];
