import { posix } from "node:path";
import { webUrl } from "../config/anchor.js";
import type { ForgeSettings } from "../config/schema.js";
import { type Position, type Problem, ReconcileError } from "../errors.js";
import { encodePath, prefixOf, resolveInside } from "../paths.js";
import { suggest } from "../suggest.js";
import { isTree, subtree, type Tree, textOf } from "../tree.js";
import { rewriteLinks } from "./links.js";

/** The forge and branch that a README's relative links should point to. */
export interface RepoHome {
  forge: ForgeSettings;
  location: string;
  branch: string;
  /** The directory's path from the top of the repo: empty, or ending in `/`. */
  prefix: string;
}

interface Readme {
  path: string;
  text: string;
}

const GITEA_ROUTES = { page: "src/branch", raw: "raw/branch" };
const ROUTES = {
  github: { page: "blob", raw: "raw" },
  gitlab: { page: "-/blob", raw: "-/raw" },
  gitea: GITEA_ROUTES,
  forgejo: GITEA_ROUTES,
  git: undefined,
};

/** The README that is named, else the repo's `README.md` if it has one. May throw a `Need`. */
export function readReadme(tree: Tree, named: { path: string; at: Position } | undefined): Readme | undefined {
  const written = named?.path ?? [...tree.children().keys()].sort().find((name) => /^readme\.md$/i.test(name));
  if (written === undefined) return undefined;
  const { path, node } = resolveInside(tree, written, named?.at ?? { file: written });
  if (node && !isTree(node)) return { path, text: textOf(node) };
  const directory = subtree(tree, prefixOf(path));
  const others = [...directory.children().keys()].filter((name) => /\.md$/i.test(name));
  const hint = others.length > 0 ? suggest(posix.basename(path), others) : "Give its path from the top of the repo.";
  throw new ReconcileError("config", { ...named?.at, message: `There is no README file "${written}".`, hint });
}

/** A README's text for a page outside its repo. */
export function withAbsoluteLinks(
  { path, text }: Readme,
  home: RepoHome | undefined,
  warn: (problem: Problem) => void,
) {
  const routes = home && URL.canParse(home.forge.url) ? ROUTES[home.forge.provider] : undefined;
  return rewriteLinks(text, (address, isImage) => {
    if (!home || !routes) {
      const hint = 'Give "repos" a primary entry on GitHub, GitLab or Gitea, or write the links in full.';
      warn({ file: path, message: "Relative links stay as they are, since the repo has no web address.", hint });
      return undefined;
    }
    const { forge, location, branch, prefix } = home;
    const top = `${webUrl(forge, location)}/${isImage ? routes.raw : routes.page}/${encodePath(branch)}/`;
    // Forges read a leading slash as the top of the repo.
    const [relative, base] = address.startsWith("/")
      ? [`.${address}`, top]
      : [address, top + encodePath(prefix + path)];
    return URL.canParse(relative, base) ? new URL(relative, base).href : undefined;
  });
}

/** As many whole characters as fit in `limit` bytes. */
export function cutToBytes(text: string, limit: number): string {
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(limit)).read);
}
