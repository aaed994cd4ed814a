import * as v from "valibot";
import { type Fields, field, strictMap } from "../data/check.js";
import { isRefName } from "../pins/ref.js";
import { FORGE_PROVIDERS } from "../providers.js";

const strings = v.array(v.string());
const stringMap = v.record(v.string(), v.string());
const anyMap = v.record(v.string(), v.unknown());
const positive = v.pipe(v.number(), v.integer("Give a whole number."), v.minValue(1, "Count from 1."));
const branchName = v.pipe(
  v.string(),
  v.check((name) => isRefName(name) && name !== "HEAD", "Give a name that git allows for a branch."),
);
/** It becomes a line of a commit's header. */
const person = v.pipe(
  v.string(),
  v.check((text) => /^[^<>\p{Cc}]*[^<>\p{Cc} ] <[^<>\p{Cc}]+>$/u.test(text), 'Write "Name <address>", on one line.'),
);
const oneOrMore = v.union([v.string(), strings]);

export const orgSchema = strictMap({
  maintainer: field(v.string(), "Who answers for the org's repos."),
  aliases: field(stringMap, "Other names of the org, each read as `{org.<alias>}`."),
});

const surfaceFields = {
  url: field(v.string(), "Where the service is."),
  credentials: field(v.string(), "The prefix of the environment variables that hold its token."),
  default_path: field(v.string(), "A repo's path there, such as `{org}/{repo}`."),
};

export const forgeSchema = v.looseObject({
  ...surfaceFields,
  provider: v.picklist(FORGE_PROVIDERS),
  url: v.string(),
});

export const registrySchema = v.looseObject({
  provider: v.pipe(v.string(), v.description("The kind of registry, such as `docker`, `harbor` or `quay`.")),
  ...surfaceFields,
});

const repoSchema = v.looseObject({
  forge: field(v.string(), "An id from `forges`."),
  project: field(v.string(), "The repo's location on that forge."),
  roles: field(strings, "`primary` makes this location the repo's identity."),
  branches: v.optional(v.looseObject({ default: field(v.string(), "The default branch.") })),
});

export const metadataFields = {
  title: field(v.string(), "The display name. Default: the slug."),
  names: field(stringMap, "The repo's name on each surface. Default: the slug."),
  description: field(
    v.union([v.string(), strings, v.record(v.string(), oneOrMore)]),
    "One text, tiers from short to long, or a map with `default` and surface ids.",
  ),
  readme: field(v.union([v.string(), stringMap]), "The README's path, or a map with `default` and surface ids."),
  topics: field(strings, "Topics to set on forges."),
  license: field(v.string(), "An SPDX expression."),
  category: field(v.string(), "A free-form category."),
  website: field(v.string(), "A site apart from the repo."),
  docs_url: field(v.string(), "Where the documentation is."),
  icon: field(v.string(), "An icon's path or URL."),
  labels: field(stringMap, "Further OCI labels."),
};

const org = field(v.string(), "An id from `orgs`, where the location's group does not name it.");

/** What a group may override. Its `base` is the repo's, since a repo has one state. */
const requestFields = {
  title: field(v.string(), "The title. It may hold facts such as `{slug}`. Default: it names the change."),
  body: field(
    v.pipe(v.string(), v.maxLength(5000, "Keep it to 5,000 characters, and link to the rest.")),
    "Markdown to add to the text, such as whom to ask.",
  ),
  labels: field(strings, "Labels to add."),
  reviewers: field(strings, "Users, or `org/team`, to ask for a review."),
  assignees: field(strings, "Users to assign."),
  draft: field(v.boolean(), "Open as a draft."),
  automerge: field(v.boolean(), "Merge when checks pass. Never for an adoption or a conflict."),
};

const groupName = v.pipe(
  v.string(),
  v.regex(/^[a-z\d][a-z\d_-]*$/, "Name a group with lower-case letters, digits, - and _."),
  v.check((name) => name !== "conflicts", 'The name "conflicts" is taken by the pull request for conflicts.'),
);

const groupSchema = strictMap({
  files: v.pipe(
    strings,
    v.description("Globs of the files that get this pull request. The first group that matches wins."),
  ),
  branch: field(branchName, "The branch to push. Default: `<branch>-<group>`."),
  ...requestFields,
  limit: field(positive, "The most repos that have this pull request open at once. Default: it counts for the stack."),
});

const pullRequestSchema = strictMap({
  branch: field(branchName, "The branch to push. Default: `stagefreight-reconcile`."),
  base: field(branchName, "The branch to merge into. Default: the repo's default branch."),
  ...requestFields,
  limit: field(positive, "The most repos of the stack that have a pull request open at once. Conflicts do not count."),
  groups: field(v.record(groupName, groupSchema), "Files that get a pull request of their own, by name."),
});

const commitSchema = strictMap({
  message: field(v.string(), "The commit message. It may hold facts."),
  author: field(person, "`Name <address>`."),
  signoff: field(v.boolean(), "Add a Signed-off-by trailer."),
});

/** What a stack sets for all its entries, and an entry for itself. */
const sharedFields = {
  values: field(anyMap, "Template variables."),
  config: field(anyMap, "Config sections for the managed file."),
  pull_request: field(
    v.union([pullRequestSchema, v.literal(false)]),
    "Pull request settings. `false` commits directly.",
  ),
  commit: field(commitSchema, "Commit settings."),
  paused: field(v.boolean(), "Leave the repos alone for now."),
  adopt: field(
    v.picklist(["keep", "take"]),
    "For a file that a repo has already: `keep` leaves it as it is, and `take` gives it the template's values.",
  ),
  adopt_from: field(v.string(), "The template as it was when the repo was made from it: the base of the first merge."),
};

const entrySchema = strictMap({
  at: v.pipe(v.string(), v.description("The repo's location: `group/name` or `<forge>:group/name`.")),
  org,
  ...metadataFields,
  ...sharedFields,
  mixins: field(strings, "Layers above the stack's template."),
  exclude: field(strings, "Globs of template files, or `file#/key` pointers, that this repo owns itself."),
  wave: field(positive, "Wait until the stack's earlier waves are in sync. Default: 1."),
  leave: field(v.boolean(), "Open a last pull request that ends governance and keeps the files."),
});

const filePath = v.pipe(
  v.string(),
  v.check(
    (path) => /^[^*?]+$/.test(path) && path.split("/").every((name) => !/^\.{0,2}$/.test(name)),
    "Give the path of a file, such as src/main.go, and no glob.",
  ),
);

const discoverSchema = strictMap({
  in: v.pipe(oneOrMore, v.description("The org, user or group to look in: `group` or `<forge>:group`.")),
  topics: field(strings, "Topics, all of which a repo must have."),
  names: field(strings, "Globs, one of which a repo's name must match."),
  has: field(v.array(filePath), "Files, all of which a repo must have on its default branch."),
  except: field(strings, "Globs of the names to leave out."),
});

const someStrings = (help: string) => v.pipe(strings, v.minLength(1, "Give at least one."), v.description(help));

export const refreshSchema = v.array(
  strictMap({
    when: someStrings("Globs. The command runs if a pull request changes one of these files."),
    files: someStrings("Globs of all the files that the command gets, and all that come back."),
    run: v.pipe(
      v.array(v.pipe(v.string(), v.excludes("\0", "An argument cannot hold a NUL."))),
      v.check(
        ([program = ""]) => program !== "" && !/^[^/\\]*\s/.test(program),
        "Give the program and each argument as an item of its own: no shell splits them.",
      ),
      v.description("The program and its arguments. No shell is used."),
    ),
    env: field(
      v.array(v.pipe(v.string(), v.regex(/^[^=\s]+$/, "Give the name of a variable of the job, without a value."))),
      "The names of the variables to pass on, beside `PATH`. Their values are masked.",
    ),
    timeout: field(
      v.pipe(positive, v.maxValue(3600, "Give at most 3600.")),
      "The time limit in seconds. Default: 300.",
    ),
  }),
);

const stackSchema = strictMap({
  template: field(v.string(), "The layer that every repo of the stack inherits."),
  ...sharedFields,
  surfaces: field(strings, "The forge and registry ids that satellites get. Default: all."),
  vendor_presets: field(v.boolean(), "Satellites read presets from their committed cache."),
  credentials: field(v.string(), "In place of its forge's `credentials`, when the policy writes to these repos."),
  exclude: field(strings, "Template files and keys that each repo owns itself: globs and `file#/key` pointers."),
  discover: field(discoverSchema, "Enrol each repo that meets all of these conditions."),
  refresh: field(
    refreshSchema,
    "Commands that bring lock files up to date in a pull request, in the order to run them.",
  ),
  repos: field(v.record(v.string(), v.union([v.string(), entrySchema])), "The catalog, by id."),
});

const governanceSchema = strictMap({
  source: field(
    strictMap({
      repo_url: v.pipe(v.string(), v.description("Its git address.")),
      ref: field(v.string(), "Its branch or tag. Default: its default branch."),
      path: field(v.string(), "The policy's directory in that repo. Default: the top."),
      vendor_presets: field(v.boolean(), "Read its presets from the committed cache. A stack's key sets this."),
    }),
    "The policy repo that governs this one.",
  ),
  stacks: field(v.record(v.string(), stackSchema), "Groups of repos that share a template and config."),
  profiles: field(v.record(v.string(), stackSchema), "StageFreight's name for `stacks`."),
  clusters: v.optional(v.never('Name this section "stacks".')),
  exclude: field(strings, "Template files and keys that this repo owns itself, unless the template enforces them."),
});

const conditionSchema = v.looseObject({
  branches: field(oneOrMore, "Branches, or names from `git.branches`. A leading `!` excludes."),
  git_tags: field(oneOrMore, "Tags, or names from `git.tags`."),
  events: field(oneOrMore, "Events, such as `push` or `tag`."),
});

/** A target of `publish` with `kind: metadata`. Targets of other kinds belong to other tools. */
export const metadataTargetSchema = v.looseObject({
  kind: v.literal("metadata"),
  repos: field(oneOrMore, "Ids from `repos`."),
  registry: field(oneOrMore, "Ids from `registries`."),
  when: field(v.union([v.array(conditionSchema), conditionSchema]), "A condition, or a list of which one must hold."),
});

export const configSchema = v.looseObject({
  version: v.optional(v.literal(1), 1),
  vars: field(anyMap, "Values read as `{var:name}`."),
  orgs: field(v.record(v.string(), orgSchema), "Who owns repos, by id."),
  metadata: field(strictMap({ org, ...metadataFields }), "This repo's identity."),
  forges: field(v.record(v.string(), forgeSchema), "Git hosts, by id."),
  registries: field(v.record(v.string(), registrySchema), "Image registries, by id."),
  repos: field(v.record(v.string(), repoSchema), "Where this repo lives."),
  publish: field(v.unknown(), "Targets, by id. Those of `kind: metadata` say where `metadata` is pushed."),
  governance: v.optional(governanceSchema),
});

export type Settings = v.InferOutput<typeof configSchema>;
export type ForgeSettings = v.InferOutput<typeof forgeSchema>;
export type RegistrySettings = v.InferOutput<typeof registrySchema>;
export type StackSettings = Fields<typeof stackSchema>;
export type RefreshSettings = v.InferOutput<typeof refreshSchema>[number];
export type DiscoverSettings = Fields<typeof discoverSchema>;
export type EntrySettings = Fields<typeof entrySchema>;
