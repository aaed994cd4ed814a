import { posix } from "node:path";
import { type DataNode, fromPlain, textAt } from "../data/node.js";
import { type Position, ReconcileError } from "../errors.js";
import { isAbsolutePath, parsePlainAddress, withoutPassword } from "../git-address.js";
import { gather } from "../need.js";
import { checkInside } from "../paths.js";
import { checkRequested } from "../pins/ref.js";
import { cloneUrl, isLocation, noSuch, repoKey, splitLocation } from "./anchor.js";

/** A git repo at a branch, tag or commit. With no `ref`, at its default branch. */
export interface PresetSource {
  url: string;
  ref?: string;
}

/** A policy repo at its default branch. */
export interface PolicyRepo extends PresetSource {
  /** The default branch is not configured, so `ref` is a guess. */
  isGuessed?: boolean;
}

/** Finds out a policy repo's default branch. May throw a `Need`. */
export type AskBranch = () => string | undefined;

/** The policy that governs a repo. */
export interface GovernanceSource extends PresetSource {
  /** The policy's directory in its repo. Preset paths are relative to it. */
  directory?: string;
}

/** A preset's file. With no `source`, it is in the repo whose config is being read. */
export interface PresetRef {
  source?: PresetSource;
  path: string;
}

/** The forges on which a ref may name a repo by its location alone. */
export interface Forges {
  urls: ReadonlyMap<string, string>;
  primary?: string;
}

const SCHEME = /^[a-z][a-z\d+]*:\/\/\/?/i;
const FORMS = 'Write "preset/name.yml", or "<repo>//preset/name.yml@<branch or tag>".';

/** `home` is the source of the file in which the ref is written. A local ref stays there. */
export function parsePresetRef(written: string, at: Position, forges: Forges, home?: PresetSource): PresetRef {
  const text = written.trim();
  const scheme = SCHEME.exec(text)?.[0] ?? "";
  const split = text.indexOf("//", scheme.length);
  if (split < 0 && !scheme) return { source: home, path: pathOf(text, at) };
  const rest = text.slice(split + 2);
  if (split < 0 || rest === "") {
    const message = `The preset "${withoutPassword(text)}" has no "//" between its repo and its file.`;
    throw new ReconcileError("config", { ...at, message, hint: FORMS });
  }
  // Both a path and a tag may hold an `@`.
  const [, path = rest, ref] = /^(.*?\.(?:ya?ml|json))(?:@(.*))?$/.exec(rest) ?? /^(.+)@(.*)$/.exec(rest) ?? [];
  if (ref !== undefined) checkRequested(ref, at);
  return { source: { url: urlOf(text.slice(0, split), at, forges), ref }, path: pathOf(path, at) };
}

function pathOf(text: string, at: Position): string {
  const path = posix.normalize(text.replaceAll("\\", "/"));
  checkInside(path, at);
  return path;
}

function urlOf(repo: string, at: Position, { urls, primary }: Forges): string {
  const { prefix, location } = splitLocation(repo);
  const isHost = prefix?.includes(".") && !urls.has(prefix);
  if (SCHEME.test(repo) || isAbsolutePath(repo) || isHost || repo.includes("@")) return parsePlainAddress(repo, at);
  if (!isLocation(location)) {
    throw new ReconcileError("config", { ...at, message: `"${repo}" is not a repo.`, hint: FORMS });
  }
  const forge = prefix ?? primary;
  if (forge === undefined) {
    const message = `"${repo}" is on the primary forge, but "repos" names none.`;
    throw new ReconcileError("config", { ...at, message, hint: `Write "<forge id>:${repo}", or the repo's URL.` });
  }
  const url = urls.get(forge);
  if (url === undefined) throw noSuch("forge", forge, urls.keys(), at);
  return cloneUrl({ url }, location);
}

export function formatPresetRef({ source, path }: PresetRef): string {
  return source ? `${source.url}//${path}${source.ref === undefined ? "" : `@${source.ref}`}` : path;
}

/** Whether `source` is the repo of `other`, at the same ref or at its default branch. */
export function isSameSource(source: PresetSource, other: PresetSource | undefined): boolean {
  if (!other || repoKey(source.url) !== repoKey(other.url)) return false;
  return source.ref === undefined || source.ref.replace(/^refs\/heads\//, "") === (other.ref ?? "HEAD");
}

/**
 * Whether `source` is the policy repo at its default branch. `askBranch` is called only if the guessed branch differs.
 */
export function isSelf(source: PresetSource, self: PolicyRepo | undefined, askBranch?: AskBranch): boolean {
  if (isSameSource(source, self)) return true;
  const isOpen = self?.isGuessed === true && isSameSource({ url: source.url }, self);
  return isOpen && isSameSource(source, { url: self.url, ref: askBranch?.() });
}

/** Spells every ref in a config out in full, so that it means the same in another repo. */
export function qualifyRefs(node: DataNode, forges: Forges, home: PresetSource | undefined): DataNode {
  if (node.kind !== "map") return node;
  const qualify = (ref: DataNode): DataNode => {
    if (ref.kind === "list") return { ...ref, items: gather(ref.items, qualify) };
    const text = textAt(ref);
    return text === undefined ? ref : fromPlain(formatPresetRef(parsePresetRef(text, ref.at, forges, home)), ref.at);
  };
  const entries = gather(node.entries, ([key, value]) => {
    return [key, namesPresets(key, value) ? qualify(value) : qualifyRefs(value, forges, home)] as const;
  });
  return { ...node, entries: new Map(entries) };
}

/** A map under `preset` or `presets` is ordinary data that happens to have that name. */
export function namesPresets(key: string, value: DataNode): boolean {
  return (key === "preset" || key === "presets") && value.kind !== "map";
}
