import { compareText, groupBy } from "../collections.js";
import { compareCopies, type SourceRepo, variantsOf } from "./copies.js";
import { type DraftFile, draftFile } from "./draft-file.js";
import { comparedPaths, findFamilies, type RepoFamily } from "./families.js";
import { type LeftOutReason, reasonToLeaveOut, reasonToSkip } from "./kinds.js";
import { placeholdersIn } from "./liquid.js";
import { groupIntoMixins } from "./mixins.js";
import { type NameForm, nameFormsOf } from "./names.js";
import { withGeneralPaths } from "./paths.js";
import { frequencies } from "./similarity.js";
import { Variables } from "./variables.js";

export interface DraftLayer {
  /** Its directory in `templates/`. */
  name: string;
  files: DraftFile[];
  /** The repos that get the layer. A repo that is not among a file's `holders` excludes that file. */
  repos: readonly SourceRepo[];
}

export interface DraftStack extends RepoFamily {
  template: DraftLayer;
  mixins: DraftLayer[];
  variables: Variables;
  forms: readonly NameForm[];
}

export interface PolicyDraft {
  stacks: DraftStack[];
  /** What several stacks have in common. Their templates inherit from it. */
  base: DraftLayer | undefined;
  /** `base`, then each stack's template and mixins. */
  layers: DraftLayer[];
  /** Paths that several repos have and no layer gives, and single copies that may hold a secret. */
  leftOut: Array<{ path: string; reason: LeftOutReason; repo?: string }>;
}

/** The share of a family that must have a file for it to be in the template. The others exclude it. */
const MOST = 0.7;
/** The fewest repos for which a mixin is created. */
const enoughFor = (total: number) => (total <= 6 ? 2 : Math.min(Math.max(3, Math.ceil(total / 4)), 10));

/** Files at the top come first, and so get the plainest names for their variables. */
const byDepth = (a: string, b: string) => a.split("/").length - b.split("/").length || compareText(a, b);

/** Drafts the stacks and layers that these repos could have been made from. */
export function draftPolicy(sources: readonly SourceRepo[]): PolicyDraft {
  const repos = withGeneralPaths(sources);
  const { families, strays } = findFamilies(repos);
  const refusals: PolicyDraft["leftOut"] = [];
  const stacks = families.map((family) => draftStack(family, families.length > 1, refusals));
  const base = stacks.length > 1 ? hoistCommonFiles(stacks) : undefined;
  if (strays.length > 0 || stacks.length === 0) {
    stacks.push(draftStack({ name: stacks.length > 0 ? "other" : "base", repos: strays }, true, refusals));
  }
  const layers = [base ?? [], ...stacks.flatMap(({ template, mixins }) => [template, ...mixins])].flat();
  const inLayers = new Set(layers.flatMap(({ files }) => files.map(({ path }) => path)));
  const shared = [...frequencies(repos.flatMap(({ paths }) => paths))].filter(
    ([path, count]) => count > 1 && !inLayers.has(path),
  );
  const refused = groupBy(refusals, ({ path }) => path);
  const leftOut = shared.map(([path, count]) => {
    const byName = path.endsWith("/") ? reasonToSkip(path.slice(0, -1)) : reasonToLeaveOut(path);
    const byContent = (refused.get(path)?.length ?? 0) >= count / 2 ? refused.get(path)?.[0]?.reason : undefined;
    return {
      path,
      reason: byName ?? byContent ?? (count < enoughFor(repos.length) ? "too few have it" : "differs too much"),
    };
  });
  const secrets = refusals.filter(({ path, reason }) => inLayers.has(path) && reason === "may hold a secret");
  return { stacks, base, layers, leftOut: [...leftOut, ...secrets].sort((a, b) => byDepth(a.path, b.path)) };
}

function draftStack(family: RepoFamily, isOneOfMany: boolean, refusals: PolicyDraft["leftOut"]): DraftStack {
  const { name, repos } = family;
  const forms = nameFormsOf(repos.map(({ location }) => location));
  const variables = new Variables(forms.map((form) => form.name));
  const drafted = comparedPaths(repos)
    .sort(byDepth)
    .flatMap((path) => {
      const { versions, groups, refused } = compareCopies(path, repos, forms);
      refusals.push(...refused.map(({ repo, reason }) => ({ path, reason, repo: repo.at })));
      const found = variantsOf(path, versions, groups, enoughFor(repos.length));
      // If one variant goes into the template, the others stay local files of the repos that have them.
      const isSettled = found.some(({ versions, distant }) => versions.length + distant.length >= repos.length * MOST);
      return found.slice(0, isSettled ? 1 : undefined).flatMap((copies) => draftFile(path, copies, variables) ?? []);
    });
  const isCommon = ({ holders }: DraftFile) => holders.length >= repos.length * MOST;
  const mixins = groupIntoMixins(drafted.filter((file) => !isCommon(file)));
  for (const mixin of mixins) mixin.name = `${isOneOfMany ? `${name}-` : ""}with-${mixin.name}`;
  return { ...family, template: { name, files: drafted.filter(isCommon), repos }, mixins, variables, forms };
}

/** Moves the files that every stack's template has alike into a layer below them all. */
function hoistCommonFiles(stacks: readonly DraftStack[]): DraftLayer | undefined {
  const files = stacks.flatMap(({ template }) => template.files);
  const plain = files.filter(({ text }) => placeholdersIn(text).every((name) => name.startsWith("facts.")));
  const copies = groupBy(plain, ({ path, mode, text }) => JSON.stringify([path, mode, text]));
  const common = [...copies.values()].filter(({ length }) => length === stacks.length);
  const moved = new Set(common.flat());
  for (const { template } of stacks) template.files = template.files.filter((file) => !moved.has(file));
  const hoisted = common.map((all) => ({ ...(all[0] as DraftFile), holders: all.flatMap(({ holders }) => holders) }));
  return hoisted.length > 0 ? { name: "base", files: hoisted, repos: stacks.flatMap(({ repos }) => repos) } : undefined;
}
