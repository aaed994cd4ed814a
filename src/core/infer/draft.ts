import { remember } from "../memo.js";
import { compareText } from "../order.js";
import { type DraftFile, draftFile } from "./draft-file.js";
import { comparedPaths, type Family, findFamilies } from "./families.js";
import { type Reason, reasonToLeaveOut, reasonToSkip } from "./kinds.js";
import { namesIn } from "./liquid.js";
import { groupIntoMixins } from "./mixins.js";
import { type NameForm, nameFormsOf } from "./names.js";
import { tally } from "./similarity.js";
import { Variables } from "./variables.js";
import { compareVersions, type SourceRepo } from "./versions.js";

export interface Layer {
  /** Its directory in `templates/`. */
  name: string;
  files: DraftFile[];
  /** Those that get the layer. One that is not among a file's holders excludes that file. */
  repos: readonly SourceRepo[];
}

export interface Stack extends Family {
  template: Layer;
  mixins: Layer[];
  variables: Variables;
  forms: readonly NameForm[];
}

export interface Draft {
  stacks: Stack[];
  /** What several stacks have in common. Their templates inherit from it. */
  base: Layer | undefined;
  /** Paths that several repos have and no layer gives, and single copies that may hold a secret. */
  leftOut: Array<{ path: string; reason: Reason; repo?: string }>;
}

/** The share of a family that must have a file for it to be in the template. The others exclude it. */
const MOST = 0.75;
/** How many repos make a mixin worth its keep. */
const enoughFor = (total: number) => Math.min(Math.max(2, Math.ceil(total / 4)), 10);

/** Files at the top come first, and so get the plainest names for their variables. */
const byDepth = (a: string, b: string) => a.split("/").length - b.split("/").length || compareText(a, b);

/** Drafts the stacks and layers that these repos could have been made from. */
export function draftPolicy(repos: readonly SourceRepo[]): Draft {
  const { families, strays } = findFamilies(repos);
  const refusals: Draft["leftOut"] = [];
  const stacks = families.map((family) => draftStack(family, families.length > 1, refusals));
  const base = stacks.length > 1 ? hoistCommonFiles(stacks) : undefined;
  if (strays.length > 0 || stacks.length === 0) {
    stacks.push(draftStack({ name: stacks.length > 0 ? "other" : "base", repos: strays }, true, refusals));
  }
  const layers = [base ?? [], ...stacks.flatMap(({ template, mixins }) => [template, ...mixins])].flat();
  const given = new Set(layers.flatMap(({ files }) => files.map(({ path }) => path)));
  const shared = [...tally(repos.flatMap(({ paths }) => paths))].filter(
    ([path, count]) => count > 1 && !given.has(path),
  );
  const refused = new Map(refusals.map(({ path, reason }) => [path, reason]));
  const leftOut = shared.map(([path, count]) => {
    const byName = path.endsWith("/") ? reasonToSkip(path.slice(0, -1)) : reasonToLeaveOut(path);
    const byContent = refused.get(path) ?? (count < enoughFor(repos.length) ? "too few have it" : "differs too much");
    return { path, reason: byName ?? byContent };
  });
  const secrets = refusals.filter(({ path, reason }) => given.has(path) && reason === "may hold a secret");
  return { stacks, base, leftOut: [...leftOut, ...secrets].sort((a, b) => byDepth(a.path, b.path)) };
}

function draftStack(family: Family, isOneOfMany: boolean, refusals: Draft["leftOut"]): Stack {
  const { name, repos } = family;
  const forms = nameFormsOf(repos.map(({ location }) => location));
  const variables = new Variables();
  const drafted = comparedPaths(repos)
    .sort(byDepth)
    .flatMap((path) => {
      const { groups, refused } = compareVersions(path, repos, forms);
      refusals.push(...refused.map(({ repo, reason }) => ({ path, reason, repo: repo.at })));
      // Beside a form that most have, another is a few repos' own.
      const isSettled = (groups[0]?.length ?? 0) >= repos.length * MOST;
      const worthy = groups
        .slice(0, isSettled ? 1 : undefined)
        .filter(({ length }) => length >= enoughFor(repos.length));
      return worthy.flatMap((versions) => draftFile(path, versions, variables) ?? []);
    });
  const isCommon = ({ holders }: DraftFile) => holders.length >= repos.length * MOST;
  const mixins = groupIntoMixins(drafted.filter((file) => !isCommon(file)));
  for (const mixin of mixins) mixin.name = `${isOneOfMany ? `${name}-` : ""}with-${mixin.name}`;
  return { ...family, template: { name, files: drafted.filter(isCommon), repos }, mixins, variables, forms };
}

/** Moves the files that every stack's template has alike into a layer below them all. */
function hoistCommonFiles(stacks: readonly Stack[]): Layer | undefined {
  const copies = new Map<string, DraftFile[]>();
  for (const file of stacks.flatMap(({ template }) => template.files)) {
    const usesVariables = namesIn(file.text).some((name) => !name.startsWith("facts."));
    if (!usesVariables) remember(copies, JSON.stringify([file.path, file.mode, file.text]), () => []).push(file);
  }
  const common = [...copies.values()].filter(({ length }) => length === stacks.length);
  const moved = new Set(common.flat());
  for (const { template } of stacks) template.files = template.files.filter((file) => !moved.has(file));
  const files = common.map((all) => ({ ...(all[0] as DraftFile), holders: all.flatMap(({ holders }) => holders) }));
  return files.length > 0 ? { name: "base", files, repos: stacks.flatMap(({ repos }) => repos) } : undefined;
}
