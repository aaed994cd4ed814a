import { check } from "../data/check.js";
import { byId, type DataNode, isNull, itemsOf, mapOf, nodeAt, positionOf, textAt } from "../data/node.js";
import { attempt, describePosition, type Problem, ReconcileError } from "../errors.js";
import { withoutPassword } from "../git-address.js";
import { memoize } from "../memo.js";
import { suggest } from "../suggest.js";
import { noSuch, primariesIn } from "./anchor.js";
import { LABEL_FIELDS, OCI } from "./labels.js";
import { configSchema, metadataTargetSchema } from "./schema.js";

type Section = keyof typeof configSchema.entries;

/** Older files spell these as lists of items with an `id`. */
const KEYED = ["forges", "registries", "repos"];
/** What `{org.<name>}` means already. */
const ORG_FACTS = ["id", "lower", "maintainer"];

/** The sections that become settings. Of `publish`, only some targets are ours. */
export const SECTIONS = Object.keys(configSchema.entries).filter((name) => name !== "publish") as Section[];

/** A section's settings, or its error. A section that satellites share is checked once. */
export const checkSection = memoize((name: Section, node: DataNode): unknown =>
  attempt(() => check(configSchema.entries[name], KEYED.includes(name) ? asMap(node, name) : node, "config", [name])),
);

function asMap(node: DataNode, name: string): DataNode {
  if (node.kind !== "list" || node.items.some((item) => textAt(item, "id") === undefined)) return node;
  const map = byId(node);
  const hidden = node.items.find((item) => map.get(textAt(item, "id") ?? "") !== item);
  if (!hidden) return mapOf(map, node.at);
  const message = `The id "${textAt(hidden, "id")}" is repeated in "${name}".`;
  throw new ReconcileError("config", { ...hidden.at, message, hint: "Keep one." });
}

/** A name that is not among the ids of a section. A name with a token in it is not looked up. */
export function unknownName(
  what: string,
  written: DataNode | undefined,
  known: Iterable<string> | undefined,
): Problem[] {
  const name = textAt(written);
  const names = known && [...known];
  if (!names || name === undefined || name.includes("{") || names.includes(name)) return [];
  return [...noSuch(what, name, names, written?.at ?? {}).problems];
}

/** The rules that the schema of one section cannot state. `isKnown` is false for a section that could not be read. */
export function crossCheck(config: DataNode, isKnown: (...sections: string[]) => boolean): Problem[] {
  const section = (name: string) => byId(nodeAt(config, name));
  const idsIn = (...names: string[]) =>
    isKnown(...names) ? names.flatMap((name) => [...section(name).keys()]) : undefined;
  const [forges, registries] = [section("forges"), section("registries")];
  const metadata = nodeAt(config, "metadata");
  return [
    ...[...registries].flatMap(([id, registry]) => sharedId(id, registry, forges.get(id))),
    ...[...forges].flatMap(([id, forge]) => secretInUrl(`forges.${id}.url`, nodeAt(forge, "url"))),
    ...[...registries].flatMap(([id, registry]) => secretInUrl(`registries.${id}.url`, nodeAt(registry, "url"))),
    ...secretInUrl("governance.source.repo_url", nodeAt(config, "governance", "source", "repo_url")),
    ...misplacedKeys(config),
    ...[...section("orgs").values()].flatMap(hiddenAliases),
    ...[...section("repos").values()].flatMap((repo) => unknownName("forge", nodeAt(repo, "forge"), idsIn("forges"))),
    ...unknownName("org", nodeAt(metadata, "org"), idsIn("orgs")),
    ...metadataProblems(metadata, idsIn("forges", "registries")),
    ...targetProblems(nodeAt(config, "publish"), idsIn("repos"), idsIn("registries")),
  ];
}

/** Keys that would otherwise have no effect where they stand. */
function misplacedKeys(config: DataNode): Problem[] {
  const governance = byId(nodeAt(config, "governance"));
  const [exclude, profiles] = [byId(config).get("exclude"), governance.get("profiles")];
  const problems: Problem[] = [];
  if (exclude) {
    const hint = 'To keep files of the template out of this repo, write "governance: { exclude: [...] }".';
    problems.push({ ...exclude.at, message: '"exclude" has no effect at the top level.', hint });
  }
  if (profiles && governance.has("stacks")) {
    const message = '"profiles" is another name for "stacks".';
    problems.push({ ...profiles.at, message, hint: "Keep one of the two." });
  }
  return problems;
}

function sharedId(id: string, registry: DataNode, forge: DataNode | undefined): Problem[] {
  if (!forge) return [];
  const message = `"${id}" is the id of both a registry and a forge (${describePosition(forge.at)}).`;
  return [{ ...registry.at, message, hint: `Rename one, so that {path.${id}} has one meaning.` }];
}

function secretInUrl(name: string, url: DataNode | undefined): Problem[] {
  const text = textAt(url) ?? "";
  // A registry's address may lack its scheme.
  if (withoutPassword(text) === text && !/^[^/:@]+:[^/@]+@/.test(text)) return [];
  const hint = 'Remove it, and use a "credentials" name.';
  return [{ ...url?.at, message: `"${name}" holds a user name or password.`, hint }];
}

function hiddenAliases(org: DataNode): Problem[] {
  return [...byId(nodeAt(org, "aliases"))]
    .filter(([name]) => ORG_FACTS.includes(name))
    .map(([name, { at }]) => ({ ...at, message: `{org.${name}} is a fact already.`, hint: "Rename the alias." }));
}

/** Checks the maps in `metadata`, or on a catalog entry. */
export function metadataProblems(metadata: DataNode | undefined, surfaces: readonly string[] | undefined): Problem[] {
  const typed = Object.entries(LABEL_FIELDS).flatMap(([label, field]) => {
    const value = byId(nodeAt(metadata, "labels")).get(OCI + label);
    const message = `The label "${OCI}${label}" comes from a field of its own.`;
    return value ? [{ ...value.at, message, hint: `Set "${field}" instead.` }] : [];
  });
  return [...scopedProblems(metadata, surfaces), ...typed];
}

function scopedProblems(metadata: DataNode | undefined, surfaces: readonly string[] | undefined): Problem[] {
  return ["names", "description", "readme"].flatMap((field) => {
    const scoped = nodeAt(metadata, field);
    const known = surfaces && (field === "names" ? surfaces : ["default", ...surfaces]);
    return [...(scoped?.kind === "map" ? byId(scoped) : [])].flatMap(([surface, value]): Problem[] => {
      if (field === "description" && surface !== "default" && value.kind === "list") {
        const message = `"description.${surface}" is a list, but a named surface takes one text.`;
        return [{ ...value.at, message, hint: 'Only "default" may have tiers.' }];
      }
      if (!known || known.includes(surface)) return [];
      const message = `"${field}" names "${surface}", which is no forge or registry.`;
      return [{ ...value.at, message, hint: suggest(surface, known) }];
    });
  });
}

/** The targets of `publish` that are ours, by id. The section is a map or a list. */
export function metadataTargetNodes(publish: DataNode | undefined): Array<[id: string, node: DataNode]> {
  return [...byId(publish)].filter(([, target]) => textAt(target, "kind") === "metadata");
}

const shapeProblems = memoize((target: DataNode, id: string): readonly Problem[] => {
  const result = attempt(() => check(metadataTargetSchema, target, "config", ["publish", id]));
  if (result instanceof ReconcileError) return result.problems;
  if (!isNull(nodeAt(target, "repos")) || !isNull(nodeAt(target, "registry"))) return [];
  const keys = [...byId(target).keys()].filter((key) => /^re/.test(key));
  const hint = keys[0] ? suggest(keys[0], ["repos", "registry"]) : 'Give it "repos" or "registry".';
  return [{ ...positionOf(target, ...keys.slice(0, 1)), message: `The target "${id}" publishes nowhere.`, hint }];
});

function targetProblems(publish: DataNode | undefined, repos?: string[], registries?: string[]): Problem[] {
  return metadataTargetNodes(publish).flatMap(([id, target]) => {
    const unknown = (key: string, what: string, known?: string[]) =>
      itemsOf(nodeAt(target, key)).flatMap((name) => unknownName(what, name, known));
    return [
      ...shapeProblems(target, id),
      ...unknown("repos", "repo", repos),
      ...unknown("registry", "registry", registries),
    ];
  });
}

/** Two primaries would give a repo two identities. `locate` fills in the tokens of a `project`. */
export function rivalAnchors(config: DataNode, locate: (project: DataNode) => string): Problem[] {
  const projects = primariesIn(nodeAt(config, "repos")).flatMap(([, repo]) => byId(repo).get("project") ?? []);
  const [first, ...others] = projects;
  if (!first) return [];
  return others
    .filter((project) => locate(project).toLowerCase() !== locate(first).toLowerCase())
    .map((project) => ({
      ...project.at,
      message: `Two repos are primary: "${locate(first)}" (${describePosition(first.at)}) and "${locate(project)}".`,
      hint: 'Give the role "primary" to one of them.',
    }));
}
