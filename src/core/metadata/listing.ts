import { uniqueBy } from "../collections.js";
import type { Config } from "../config/load.js";
import { descriptionFor, readmeFor, type TextLimit } from "../config/metadata.js";
import { type DataNode, isNull, itemsOf, nodeAt, textAt } from "../data/node.js";
import { type Position, type Problem, ReconcileError } from "../errors.js";
import type { Facts } from "../facts/registry.js";
import { gather } from "../need.js";
import type { Tree } from "../tree.js";
import { cutToBytes, type RepoHome, readReadme, withAbsoluteLinks } from "./readme.js";
import type { Listing, SurfaceFields, TopicRules } from "./surfaces.js";

/** The repo that is described. */
export interface ListingSource {
  config: Config;
  facts: Facts;
  tree: Tree;
  /** May throw a `Need`. */
  home(): RepoHome | undefined;
  /** May be called several times with one problem, since core code is rerun after each `Need`. */
  warn(problem: Problem): void;
}

export interface FieldChange {
  field: keyof Listing;
  /** `null` if the surface was not asked. */
  from: string | readonly string[] | null;
  to: string | readonly string[];
}

const ANY_LENGTH: TextLimit = { limit: Infinity, unit: "bytes" };

/** What a surface should show. `target` is the `publish` target that names it. May throw a `Need`. */
export function listingFor(source: ListingSource, surface: string, slots: SurfaceFields, target: DataNode): Listing {
  const { description, website, topics, readme } = slots;
  const fields: Array<() => Listing> = [
    () => ({ description: description && describe(source, surface, description) }),
    () => ({ website: website && websiteFor(source, slots.name, website.limit) }),
    () => ({ topics: topics && topicsFor(source, slots.name, topics) }),
    () => ({ readme: readme && readmeText(source, surface, slots, target) }),
  ];
  return Object.assign({}, ...gather(fields, (read) => read()));
}

/**
 * Returns `text`, or throws if a fact in it has no value. A config may keep such a token, but a public page may not.
 */
export function requireExpanded(facts: Facts, text: string, at?: Position): string {
  for (const [, name = ""] of text.matchAll(/(?<![${])\{([^{}]+)\}/g)) {
    if (facts.names().includes(name.replace(/:\d+$/, ""))) facts.get(name, at);
  }
  return text;
}

const filled = (facts: Facts, node: DataNode) =>
  requireExpanded(facts, facts.expand(textAt(node) ?? "", node.at), node.at).trim();

function describe({ config, facts }: ListingSource, surface: string, slot: TextLimit): string | undefined {
  // The slot is one line, and GitHub refuses a line break in it.
  const text = descriptionFor(config, facts, surface, slot)?.replace(/\s*[\r\n\t]\s*/g, " ");
  return text && requireExpanded(facts, text, nodeAt(config.node, "metadata", "description")?.at);
}

function websiteFor({ config, facts }: ListingSource, name: string, limit: number): string | undefined {
  const node = nodeAt(config.node, "metadata", "website");
  if (!node || isNull(node)) return undefined;
  const website = filled(facts, node);
  if (website.length <= limit) return website;
  const message = `${name} takes a website of ${limit} characters, and this one has ${website.length}.`;
  throw new ReconcileError("config", { ...node.at, message, hint: "Use a shorter address." });
}

function topicsFor({ config, facts }: ListingSource, name: string, rules: TopicRules): string[] | undefined {
  const node = nodeAt(config.node, "metadata", "topics");
  if (node?.kind !== "list") return undefined;
  const all = gather(itemsOf(node), (item) => {
    const written = filled(facts, item);
    const topic = rules.lowers ? written.toLowerCase() : written;
    if (rules.pattern.test(topic)) return topic;
    const message = `${name} does not take the topic "${written}".`;
    throw new ReconcileError("config", { ...item.at, message, hint: `Use ${rules.rule}.` });
  });
  const topics = uniqueBy(all, (topic) => topic.toLowerCase());
  if (topics.length <= rules.most) return topics;
  const message = `${name} takes ${rules.most} topics, and there are ${topics.length}.`;
  throw new ReconcileError("config", { ...node.at, message, hint: "Remove some." });
}

function readmeText(
  source: ListingSource,
  surface: string,
  slots: SurfaceFields,
  target: DataNode,
): string | undefined {
  const { config, facts, tree, warn } = source;
  // Older files name the README on the target.
  const older = nodeAt(target, "readme");
  const named =
    readmeFor(config, facts, surface) ??
    (older && textAt(older) ? { path: filled(facts, older), at: older.at } : undefined);
  const readme = readReadme(tree, named);
  if (!readme) return slots.description ? undefined : describe(source, surface, ANY_LENGTH);

  const text = withAbsoluteLinks(readme, source.home(), warn);
  const [size, limit] = [Buffer.byteLength(text), slots.readme?.bytes ?? Infinity];
  if (size <= limit) return text;
  warn({
    file: readme.path,
    message: `With absolute links this README has ${size} bytes. ${slots.name} takes ${limit}, so the rest is cut.`,
    hint: `Name a shorter file for "${surface}" under "metadata.readme".`,
  });
  return cutToBytes(text, limit);
}

/** Surfaces sort topics and trim texts, and a checkout's line ends depend on its machine. */
function comparable(value: string | readonly string[]): string {
  if (typeof value === "string") return value.replaceAll("\r\n", "\n").trim();
  return JSON.stringify(value.map((topic) => topic.toLowerCase()).sort());
}

/** The fields of `desired` that differ from `current`. With no `current`, all of them. */
export function changesTo(current: Listing | undefined, desired: Listing): FieldChange[] {
  return (Object.keys(desired) as Array<keyof Listing>).flatMap((field) => {
    const [from, to] = [current ? (current[field] ?? "") : null, desired[field]];
    return to === undefined || (from !== null && comparable(from) === comparable(to)) ? [] : [{ field, from, to }];
  });
}
