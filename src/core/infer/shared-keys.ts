import { maxBy } from "../collections.js";
import { type DataNode, entriesOf, itemsOf, nodeAt } from "../data/node.js";
import { orNothing } from "../errors.js";
import { parsePointer } from "../key-pointer.js";
import { memoize } from "../memo.js";
import { dataOf, printData } from "../merge/document/data.js";
import type { Format } from "../merge/document/format.js";
import { openSources, rootOf } from "../merge/layering/source.js";
import { takeKeys } from "../merge/layering/take-keys.js";
import { childPointer } from "../merge/text/conflict.js";
import type { Source } from "../merge/text/line-endings.js";
import { hasPlaceholder } from "./liquid.js";
import { diceCoefficient, type Features, mostCommon, mostTypical, normalizeText } from "./similarity.js";

/** One repo's value at the key that is being compared. */
interface Peer {
  node: DataNode;
  source: Source;
}

/** Gives a key the value that it has in `from`, or removes it. */
interface Edit {
  pointer: string;
  from?: Source;
}

/** The share of repos that must have a key of a package manifest, and the share that must agree on its value. */
const MANIFEST_KEY = 0.7;
const MANIFEST_VALUE = 0.6;
/** Keys that describe one package rather than its build, and so never go into a template. */
const IDENTITY =
  /^(\/(package|project|tool\/poetry))?\/(version|appVersion|description|keywords|categories|contributors)$/;

const featuresOf = memoize((node: DataNode): Features => {
  if (node.kind === "scalar") return new Set([normalizeText(node.text)]);
  if (node.kind === "list") return new Set(node.items.flatMap((item) => [...featuresOf(item)]));
  return new Set([...node.entries].flatMap(([key, value]) => [...featuresOf(value)].map((leaf) => `${key}/${leaf}`)));
});

const typical = (peers: readonly Peer[]) =>
  mostTypical(peers.map((peer) => ({ ...peer, features: featuresOf(peer.node) })));

const below = (peers: readonly Peer[], key: string) =>
  peers.flatMap(({ node, source }) => {
    const child = entriesOf(node).get(key);
    return child ? [{ node: child, source }] : [];
  });

const keysOf = (own: DataNode | undefined, peers: readonly Peer[]) => [
  ...new Set([own, ...peers.map(({ node }) => node)].flatMap((node) => [...entriesOf(node).keys()])),
];

/** The edits that leave only what nearly all of `total` manifests say, or `undefined` if that is nothing. */
function manifestEdits(own: DataNode | undefined, peers: Peer[], pointer: string, total: number): Edit[] | undefined {
  if (peers.length < total * MANIFEST_KEY || IDENTITY.test(pointer)) return undefined;
  const maps = peers.filter(({ node }) => entriesOf(node).size > 0);
  if (maps.length > peers.length / 2) {
    const inner = keysOf(own, maps).map((key) => {
      const at = childPointer(pointer, key);
      return { key, at, edits: manifestEdits(nodeAt(own, key), below(maps, key), at, total) };
    });
    if (!inner.some(({ edits }) => edits)) return undefined;
    return inner.flatMap(({ key, at, edits }) => edits ?? (nodeAt(own, key) ? [{ pointer: at }] : []));
  }
  const { node, source, features } = typical(peers);
  const agreeing = peers.filter((peer) => diceCoefficient(features, featuresOf(peer.node)) >= 0.7);
  if (agreeing.length < total * MANIFEST_VALUE) return undefined;
  // A name that does not follow from the repo's is that of one package.
  if (pointer.endsWith("/name") && !hasPlaceholder(printData(node)) && agreeing.length < total) return undefined;
  const isTypical = own && diceCoefficient(features, featuresOf(own)) === 1;
  return [
    ...(isTypical ? [] : [{ pointer, from: source }]),
    ...documentEdits(isTypical ? own : node, agreeing, pointer, true),
  ];
}

/**
 * The edits that make a document agree with most of its peers. No map or list is emptied, and no list becomes shorter
 * than the median. Nothing is added inside a list, because positions differ between repos.
 */
function documentEdits(own: DataNode, peers: readonly Peer[], pointer: string, isInList: boolean): Edit[] {
  const alike = peers.filter(({ node }) => node.kind === own.kind);
  if (own.kind === "scalar" || alike.length === 0) return [];
  const isShared = (holders: readonly Peer[]) => holders.length > alike.length / 2;
  if (own.kind === "list") return listEdits(own.items, alike, pointer);
  const keys = keysOf(own, alike).map((key) => ({ key, mine: own.entries.get(key), holders: below(alike, key) }));
  const hasShared = keys.some(({ mine, holders }) => isShared(holders) && (mine || !isInList));
  return keys.flatMap(({ key, mine, holders }): Edit[] => {
    const at = childPointer(pointer, key);
    if (!isShared(holders)) return mine && hasShared ? [{ pointer: at }] : [];
    // A text of several lines cannot be a variable, and one that no two repos share describes one of them.
    const isOwn = key === "description" && mine?.kind === "scalar" && mine.text.includes("\n");
    if (isOwn && mostCommon(holders.map(({ node }) => printData(node))).count === 1) return [{ pointer: at }];
    if (mine) return documentEdits(mine, holders, at, isInList);
    const { node, source } = typical(holders);
    return isInList ? [] : [{ pointer: at, from: source }, ...documentEdits(node, holders, at, false)];
  });
}

function listEdits(items: readonly DataNode[], peers: readonly Peer[], pointer: string): Edit[] {
  const lengths = peers.map(({ node }) => itemsOf(node).length).sort((a, b) => a - b);
  const studied = items.map((item, index) => {
    const likeness = (other: DataNode) => diceCoefficient(featuresOf(item), featuresOf(other));
    const holders = peers.flatMap(({ node, source }) => {
      const others = itemsOf(node).filter((other) => likeness(other) >= 0.4);
      return others.length > 0 ? [{ node: maxBy(others, likeness), source }] : [];
    });
    return { item, holders, at: childPointer(pointer, index) };
  });
  const spare = items.length - Math.max(1, lengths[Math.floor((lengths.length - 1) / 2)] ?? 0);
  const rare = studied.filter(({ holders }) => holders.length <= peers.length / 2);
  const dropped = new Set(rare.sort((a, b) => a.holders.length - b.holders.length).slice(0, Math.max(0, spare)));
  // From the end, so that a removal moves no item that is still to be edited.
  return studied
    .reverse()
    .flatMap((each) =>
      dropped.has(each) ? [{ pointer: each.at }] : documentEdits(each.item, each.holders, each.at, true),
    );
}

/** Whether the rest of a document refers to what was removed: to a key of a matrix, a job, or a step by its id. */
function isStillNamed(pointer: string, before: string, after: string): boolean {
  const idsIn = (text: string) => [...text.matchAll(/\bid: *([\w-]+)/g)].map(([, id]) => id);
  const removed = [parsePointer(pointer).at(-1), ...idsIn(before).filter((id) => !idsIn(after).includes(id))];
  const references = after.matchAll(
    /\b(?:matrix|needs|steps|inputs|outputs|env)\.([\w-]+)|\$\{?(\w+)|\b(?:needs|extends):(.*)/g,
  );
  const captured = [...references].flatMap((match) => match.slice(1)).join(" ");
  const named = new Set(captured.split(/[^\w.-]+/));
  return removed.some((name) => name && named.has(name));
}

/**
 * The text of a typical copy, with the keys that most copies have and no others. Its comments and layout are kept:
 *
 *   typical copy   two others   result
 *   a: 1           a: 1         a: 1
 *   b: 2 # mine    b: 2         b: 2 # mine
 *   x: 9           c: 3         c: 3
 *
 * `undefined` if the copies share no key, or if `text` does not parse.
 */
export function withSharedKeys(
  file: string,
  format: Format,
  text: string,
  texts: readonly string[],
  isManifest: boolean,
) {
  const read = memoize((each: string): Peer | undefined => {
    const source = { file, text: each };
    return orNothing(() => ({ source, node: dataOf(rootOf(openSources([source], format)[0].document), file) }));
  });
  const own = read(text)?.node;
  if (mostCommon(texts).count === texts.length && !isManifest) return text;
  if (!own) return undefined;
  const peers = texts.flatMap((each) => read(each) ?? []);
  const edits = isManifest ? manifestEdits(own, peers, "", peers.length) : documentEdits(own, peers, "", false);
  return edits?.reduce((before, { pointer, from }) => {
    const after = orNothing(() => takeKeys({ file, text: before }, from ?? { file, text: "" }, [pointer], format));
    return after === undefined || (!from && !isManifest && isStillNamed(pointer, before, after)) ? before : after;
  }, text);
}
