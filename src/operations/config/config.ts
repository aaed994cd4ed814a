import { worktreeDirectory } from "../../adapters/disk/layer-directory.js";
import { repoDirectory } from "../../adapters/disk/paths.js";
import { ociLabels } from "../../core/config/labels.js";
import type { Config } from "../../core/config/load.js";
import type { PresetUse } from "../../core/config/presets.js";
import { expandConfig } from "../../core/config/render.js";
import { repoFacts } from "../../core/config/repo-facts.js";
import type { DataNode } from "../../core/data/node.js";
import { attempt, ReconcileError } from "../../core/errors.js";
import { Absent, type Facts } from "../../core/facts/registry.js";
import { readOwnConfig } from "../../core/fleet/config/own-config.js";
import { gather, runWithLoads } from "../../core/need.js";
import type { Tree } from "../../core/tree.js";
import { type Trust, trustFor } from "../access/trust.js";
import { type Context, warnOnce } from "../context.js";
import type { ConfigParams, RepoFacts } from "../options.js";
import { checkoutFacts, NO_COMMIT } from "./checkout-facts.js";
import { cacheWrites, describePresets, type PresetReport, refreshCache, warnOfFallbacks } from "./presets.js";

/** A repo's effective config, with `access()` and `git` for reaching other repos on its behalf. */
export interface LoadedConfig extends Trust {
  directory: string;
  tree: Tree;
  config: Config;
  /** Reading one may throw a `Need`, so read them under `runWithLoads`. */
  facts: Facts;
  /** In a policy repo, these include the presets of its stacks. */
  presets: readonly PresetUse[];
  /** The cache files that were written. */
  cached: string[];
  /** The cache changed, or would but for a dry run. */
  changed: boolean;
}

export async function loadConfig(options: ConfigParams, context: Context): Promise<LoadedConfig> {
  const directory = repoDirectory(context.cwd, options.path);
  const root = worktreeDirectory(directory);
  const { tree } = root;
  const trust = trustFor(directory, context);
  const { origin, topicsOf, ...history } = checkoutFacts(directory, context, trust);
  const { open, askBranch } = trust;
  const { defaultBranch } = context.job ?? {};
  const reading = { open, askBranch, refresh: options.refresh, defaultBranch, origin, topicsOf };
  const { config, presets, pulled, warnings } = await runWithLoads(() => readOwnConfig(root, reading));

  for (const warning of warnings) context.warn(warning);
  const files = pulled ? [pulled, ...presets] : presets;
  warnOfFallbacks(files, context);
  const writes = await runWithLoads(() => cacheWrites(tree, files));
  const cached = options.dryRun ? [] : await refreshCache(directory, writes, context);
  const changed = options.dryRun ? writes.size > 0 : cached.length > 0;
  const facts = repoFacts(config, { tree, ...history, onLeft: warnOnce(context) });
  return { ...trust, directory, tree, config, facts, presets, cached, changed };
}

async function listFacts({ config, facts }: LoadedConfig, context: Context): Promise<RepoFacts> {
  // A manifest that does not parse spoils only its own facts, since the config has been checked already.
  const values = await runWithLoads(() =>
    gather(facts.names(), (name) => [name, attempt(() => facts.find(name))] as const),
  );
  const warn = warnOnce(context);
  for (const [, value] of values) if (value instanceof ReconcileError) value.problems.forEach(warn);
  const since = await runWithLoads(() => facts.read("project.since"));
  if (since instanceof Absent && since.reason !== NO_COMMIT.reason) {
    warn({ message: `{project.since} is left out: ${since.reason}`, hint: since.hint });
  }
  const known = values.filter((each): each is readonly [string, string] => typeof each[1] === "string");
  return { facts: Object.fromEntries(known), labels: ociLabels(config, new Map(known)) };
}

export async function configFacts(options: ConfigParams, context: Context): Promise<RepoFacts> {
  return listFacts(await loadConfig(options, context), context);
}

interface RenderOptions extends ConfigParams {
  /** Also work out every fact and label, not just those that the config uses. */
  withFacts?: boolean;
}

export interface RenderReport extends Partial<RepoFacts> {
  /** The effective config with its facts filled in. Each value knows its file and line. */
  config: DataNode;
}

export async function renderConfig(options: RenderOptions, context: Context): Promise<RenderReport> {
  const loaded = await loadConfig(options, context);
  const config = await runWithLoads(() => expandConfig(loaded.config.node, loaded.facts));
  return { config, ...(options.withFacts && (await listFacts(loaded, context))) };
}

export interface PresetsReport extends Pick<LoadedConfig, "cached" | "changed"> {
  presets: PresetReport[];
}

export async function resolvePresets(options: ConfigParams, context: Context): Promise<PresetsReport> {
  const { presets, cached, changed } = await loadConfig(options, context);
  return { presets: describePresets(presets), cached, changed };
}
