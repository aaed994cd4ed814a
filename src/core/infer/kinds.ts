import { posix } from "node:path";
import { matcher } from "../glob.js";
import { MANIFEST_FILES } from "../layers/graph/manifest.js";
import { baseNameOf, formatOf } from "../merge/document/format.js";
import { isGarbled, isPlainPath } from "../paths.js";

/** Why a file that several repos have is not in the draft. */
export type LeftOutReason =
  | "source code"
  | "documentation"
  | "changelog or version"
  | "lock file"
  | "generated"
  | "may hold a secret"
  | "not plain text"
  | "a template tool's own"
  | "differs too much"
  | "too few have it";

/**
 * Decides how a file's shared part is found. A package `manifest` gives only the keys that nearly all copies have,
 * `data` stays a complete document, and `rules` are one to a line, in any order.
 */
export type FileKind = "manifest" | "data" | "rules" | "prose" | "text";

const TOOL_FILES = matcher([
  ...MANIFEST_FILES,
  "{.treelay,.stagefreight,.stagefreight.yml,treelay.lock,.gitmodules,.cruft.json,.copier-answers*}",
]);
const CHANGELOG =
  /(^|\/)(change(log|s)|history|news|release[-_]?notes|releases|upgrad(e|ing))([-_][\w.]*)?(\.(md|rst|txt|adoc))?$|(^|\/)version(\.txt)?$|release-please-manifest|^\.?change(log|set|s)(\.d)?\/(?!config)/;
const LOCK_FILE =
  /[.-]lock(\.(json|ya?ml|hcl))?$|\.(lockb|lockfile|sum)$|(^|\/)(npm-shrinkwrap\.json|package\.resolved)$/;
const SECRET_FILE =
  /^\.env(?!.*\.(example|sample|template|dist)$)(\.|$)|\.(pem|key|p12|pfx|jks|keystore|gpg|enc|tfstate)$|^id_(rsa|dsa|ecdsa|ed25519)|^\.(netrc|pgpass|htpasswd|git-credentials)$|^\.?(secrets?|credentials)(\.(json|ya?ml|toml|env|txt))?$/;
const BINARY = /\.(png|jpe?g|gif|ico|svg|webp|pdf|zip|gz|tgz|jar|wasm|woff2?|ttf|snk|exe|dll|so)$/;
const PROGRAM =
  /\.([cm]?[jt]sx?|vue|svelte|py[ix]?|go|rs|rb|gemspec|php|java|kts?|scala|groovy|clj|[cf]s|vb|swift|mm?|[ch](c|pp|xx)?|exs?|erl|hs|lua|dart|zig|r|pl|pm|sql|proto|tf|html?|s?css|less)$/;
/** Tools that are set up in a programming language. */
const PROGRAM_AS_CONFIG =
  /^\.|[.-]conf(ig)?\.\w+$|\.gradle\.kts$|^(conf|setup|noxfile|gruntfile|gulpfile|dangerfile|rector|ecs)\.\w+$/;
const CONFIG_AMONG_CODE = /^\.(?!git)|^[jt]sconfig\b|^(conf\.py|makefile|make\.bat|requirements.*\.txt)$/;
const COMMUNITY_FILE = /^(code_of_conduct|contributing|security|support|pull_request_template)\./;
const GENERATED_DIRECTORY =
  /^(\.git|node_modules|vendor|third[-_]party|dist|target|coverage|\.?venv|\.yarn|generated)$/;
const CODE_DIRECTORY =
  /^(src|lib|pkg|cmd|internal|app|tests?|__tests__|specs?|e2e|testdata|fixtures|examples?|bench(es|marks?)?|migrations|fuzz)$/;

/** Why nothing below this directory is worth listing. The top of a directory of code may still hold a config file. */
export function reasonToSkip(directory: string): LeftOutReason | undefined {
  const names = directory.toLowerCase().split("/");
  if (TOOL_FILES(directory)) return "a template tool's own";
  if (names.some((name) => GENERATED_DIRECTORY.test(name))) return "generated";
  return names.length > 1 && isAmongCode(names) ? "source code" : undefined;
}

const isAmongCode = (directories: readonly string[]) =>
  !directories[0]?.startsWith(".") && directories.some((name) => CODE_DIRECTORY.test(name));

/** Why a file is left out unread. */
export function reasonToLeaveOut(path: string): LeftOutReason | undefined {
  const lower = path.toLowerCase();
  const name = baseNameOf(path);
  if (TOOL_FILES(path)) return "a template tool's own";
  if (LOCK_FILE.test(lower) && !/^\.github\//.test(lower)) return "lock file";
  if (CHANGELOG.test(lower)) return "changelog or version";
  if (SECRET_FILE.test(name)) return "may hold a secret";
  // A layer's file names are always rendered.
  if (BINARY.test(name) || /\{[{%]/.test(path) || isGarbled(path) || !isPlainPath(path)) return "not plain text";
  if (isAmongCode(posix.dirname(lower).split("/")) && !CONFIG_AMONG_CODE.test(name)) return "source code";
  // Pages about the project itself. Those that a forge shows, such as a code of conduct, may stand in docs/ too.
  if (/^[^.].*\/.*\.(mdx?|rst|adoc)(\.tmpl)?$/.test(lower) && !COMMUNITY_FILE.test(name)) return "documentation";
  return PROGRAM.test(name) && !PROGRAM_AS_CONFIG.test(name) && !path.startsWith(".") ? "source code" : undefined;
}

const GENERATED =
  /^\W*(@generated\b|code generated\b|((this|file|is|was|has|been) +)*auto(matically)?[- ]?generated\b)/im;
const HEADER_LINES = 5;

export function saysGenerated(text: string): boolean {
  return GENERATED.test(text.split("\n", HEADER_LINES).join("\n"));
}

/** The file that marks each ecosystem. Repos of any language may have a `package.json` for their tools, so it comes last. */
export const ECOSYSTEMS: ReadonlyArray<[name: string, file: RegExp]> = [
  ["go", /^go\.mod$/],
  ["rust", /^Cargo\.toml$/],
  ["php", /^composer\.json$/],
  ["python", /^(pyproject\.toml|setup\.(py|cfg))$/],
  ["ruby", /\.gemspec$/],
  ["java", /^(pom\.xml|build\.gradle(\.kts)?)$/],
  ["dotnet", /\.slnx?$/],
  ["terraform", /^main\.tf$/],
  ["node", /^package\.json$/],
];

export function fileKindOf(path: string): FileKind {
  const name = baseNameOf(path);
  if (/^((package|composer|deno|jsr)\.json|(cargo|pyproject)\.toml|(chart|pubspec)\.yaml)$/.test(name))
    return "manifest";
  if (formatOf(path)) return "data";
  if (/ignore$|^(\.gitattributes|codeowners|\.npmrc|go\.mod|requirements.*\.(txt|in))$/.test(name)) return "rules";
  return /\.(md|rst|txt|adoc)$|^(licen[cs]e|copying|notice|authors)\b/.test(name) ? "prose" : "text";
}
