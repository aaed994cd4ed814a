import pLimit from "p-limit";
import { buildConfig } from "../../core/config/load.js";
import type { ForgeSettings } from "../../core/config/schema.js";
import { parseYaml } from "../../core/data/yaml.js";
import { ReconcileError } from "../../core/errors.js";
import { draftPolicy } from "../../core/infer/draft.js";
import { type DraftReport, reportOf } from "../../core/infer/report.js";
import { stacksConfig, templateFiles } from "../../core/infer/write-draft.js";
import { configHead, ownForge, policyConfig } from "../../core/init/files.js";
import type { Site } from "../../core/init/site.js";
import { CONFIG_FILE } from "../../core/paths.js";
import { Access } from "../access/access.js";
import { listGroup } from "../access/list-group.js";
import type { Context } from "../context.js";
import { readRepos } from "./read-repos.js";
import { STAND_IN_GROUP } from "./site.js";
import { locateSources, type SourceArgument } from "./sources.js";
import { isPublic, whyWithheld } from "./visibility.js";

export { parseSources } from "./sources.js";

const PARALLEL_QUESTIONS = 50;

function noPresets(): never {
  throw new Error("A new config names no preset.");
}

/** Drafts a policy's config and layers from repos that exist. */
export async function draftFrom(
  named: readonly SourceArgument[],
  site: Site,
  includePrivate: boolean,
  context: Context,
) {
  const forges = new Map([[site.provider, ownForge(site)]] as Array<[string, ForgeSettings]>);
  const accessToForges = () => {
    const node = parseYaml(configHead(site, forges), { file: CONFIG_FILE }, "config");
    return new Access(context, buildConfig({ local: { node, read: noPresets } }));
  };
  const located = await locateSources(named, site, forges, async (forge, group) => {
    const repos = await listGroup({ forge, group, org: group }, { paths: [], text: CONFIG_FILE }, accessToForges());
    return repos.filter(({ isInactive }) => !isInactive);
  });
  const access = accessToForges();

  const isKnown = !site.location.startsWith(`${STAND_IN_GROUP}/`);
  const isOpen = includePrivate
    ? false
    : isKnown
      ? await isPublic(ownForge(site), site.location, access, context)
      : undefined;
  const refusals = isOpen
    ? await pLimit(PARALLEL_QUESTIONS).map(located, (each) => whyWithheld(each, access, context))
    : [];
  const sources = located.filter((_, index) => !refusals[index]);
  const withheld = refusals.filter((each) => each !== undefined);

  const { repos, skipped: unread } = await readRepos(sources, access, context);
  const skipped = [...withheld, ...unread].map(({ at, reason }) => ({ at, reason }));
  if (repos.length === 0) {
    const problems = skipped.map(({ at, reason }) => ({ message: `${at}: ${reason}` }));
    const isUnread = unread.length > 0 || withheld.some((each) => each.isUnread);
    throw new ReconcileError(isUnread ? "unreachable" : "refused", problems);
  }
  const draft = draftPolicy(repos);
  const guessed = sources.filter(({ isGuessed }) => isGuessed).map(({ at }) => at);
  const report: DraftReport = { ...reportOf(draft), skipped, guessed, mayBePublic: isOpen === undefined };
  const listed = sources.filter((source) => repos.some(({ at }) => at === source.at));
  const used = [...forges].filter(([id, forge]) => id === site.provider || listed.some((each) => each.forge === forge));
  return { config: policyConfig(site, stacksConfig(draft), new Map(used)), layers: templateFiles(draft), report };
}
