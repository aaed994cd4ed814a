/** A number is a version only where its place says so. `30` is one after `node-version:`, and none after `timeout:`. */
import { baseNameOf } from "../document/format.js";

interface NumberContext {
  path: string;
  /** The keys that lead to the number's line, as a JSON pointer. */
  pointer: string;
  /** Its line, up to the number or the operator in front of it. */
  before: string;
  operator: string;
  /** With its `v`, if it has one. */
  number: string;
  after: string;
}

const PROSE = /\.(md|mdx|rst|adoc)$|^(changelog|changes|news|history|license)\b/;
/** Files that hold nothing but names and their versions. */
const VERSION_FILES =
  /^\.(nvmrc|[\w-]+-version|tool-versions|sdkmanrc|bazelversion)$|^(go\.(mod|work)|gemfile|rust-toolchain|runtime\.txt)$|(requirements|constraints)[\w.-]*\.(txt|in)$/;
const DEPENDENCIES =
  /\/(?:[^/]*(?:dependencies|require(?:s|ments)?|constraints)|require-dev|dependency-groups|deps|engines|resolutions|volta|versions|catalogs?|(?:dev-)?packages)(?:\/[^/]*){0,2}$|^\/(?:pnpm\/)?overrides\/\D|^\/tools\/[^/]*$/i;
const INSTALLS = /\b(?:(?:pip[3x]?|uv|conda|mamba|poetry|apt-get|apt|apk) .*\b(?:install|add)|uvx) .*\w\]? ?$/;

/** The key, option or XML element whose value the number is in, with nothing between but more of a range or a prefix. */
const KEY = /([A-Za-z_][\w.-]*)["']?\s*(?:[:?]?=|:|>)(?:[\s"'[(!<>=~^|,*]|\d[\w.*-]*(?![\w.*-]))*?[A-Za-z-]*$/;
const VERSION_KEY =
  /(?:^|_)(?:versions?|ver|rev|ref|tag|toolchain|msrv|target_frameworks?)$|^(?:node|nodejs|python|go|ruby|php|java|jdk|rust|dotnet|requires_python|python_requires)$/;
/** These name the format of the file, which the rest of it has to follow. */
const FORMAT_KEY = /(?:api|schema|lockfile|config|format|manifest|spec)_version$/;
const OWN_KEY = /^(?:__version__|(?:app|current|project|assembly|file|package)_version|version_(?:prefix|name))$/;
/** These may be the project's own version, or that of something which it uses. */
const UNCLEAR_KEY =
  /^(?:mod|module|plugin|extension|lib|library|release|product|bundle|marketing|informational|application|service)_version$/;
const UNCLEAR_POINTER =
  /^\/(?:info|expo|context|template|app|application|plugin|extension|about|manifest|tool\/commitizen)\/version$|\/labels\//i;
/** Here a version is tested for or ruled out, so a higher one says something else and not more. */
const CONDITION =
  /\b(?:if|elif|ifn?eq|when|unless|markers|condition)\b|^(?:exclude|retract) |;\s*\(?(?:python|platform|implementation)_/i;
const EXCLUSIONS = /\/(?:ignore|exclude|conflict)\/|^\/(?:exclude|retract)(?:\/|$)/;
const LIMIT_KEY = /(?:^|_)(?:max|maximum|allowed|ignored?|excluded?)_/;
/** Whole numbers here have no order: a short hash, a ticket's branch, or `net472`, which is older than `net48`. */
const UNORDERED_KEY = /(?:^|_)(?:rev|ref|frameworks?)$/;
/** Elsewhere, `version: 2` is more likely the number of a schema. */
const TOOL_INPUT = /\/(?:with|inputs|parameters)\/version$/;
const OWN_FILES =
  /^(?:(?:package|composer|deno|jsr|manifest|version|lerna)\.json|(?:pyproject|cargo)\.toml|(?:chart|pubspec|galaxy)\.ya?ml|citation\.cff|setup\.(?:py|cfg)|pom\.xml|build\.gradle(?:\.kts)?|gradle\.properties|nextflow\.config|mix\.exs|_?version\.\w+)$|\.(?:\w+proj|props|gemspec)$/;
const OWN_POINTER =
  /^(?:\/(?:project|package|metadata|tool\/poetry|workspace\/package|project\/propertygroup[^/]*))?(?:\/version)?$/i;

/** What stands in front of a version in any file. */
const MARKS = [
  /[\w)}]@$/,
  /(?:^\s*FROM\s+(?:--\S+\s+)?|(?:image|container)["']?\s*[:=]\s*["']?|docker:\/\/)\S+:(?:[\w.-]*[A-Za-z-])?$/i,
  /\b(?:ubuntu|macos|windows)-$/i,
  /\/releases\/download\/$|[?&]ref=$|\/distributions\/gradle-$/,
];
/** `acme/base:1.2`, and Gradle's `org.acme:base:1.2`. */
const COORDINATES = /(?:^|[\s"'=])[\w.-]+(?:(?:\/[\w.-]+)+|\.[\w-]+:[\w.-]+):$/;
const ADDRESS = /^\d{1,3}(?:\.\d{1,3}){3}$/;

const snakeCase = (key: string) =>
  key
    .replace(/(?<=[a-z\d])(?=[A-Z])/g, "_")
    .replace(/[.-]/g, "_")
    .toLowerCase();

/** `own` is the version of the project itself, and `other` that of something it uses. */
export function versionAt(context: NumberContext): "own" | "other" | undefined {
  const { path, pointer, before, operator, number, after } = context;
  const name = baseNameOf(path);
  if (/\s#|\s\/\/ /.test(before) || operator.startsWith("!")) return undefined;
  if (CONDITION.test(before) || EXCLUSIONS.test(pointer)) return undefined;
  const isBare = !/[A-Za-z]/.test(before);
  // In `A=1` the sign was read as an operator, and in `<A>1` the bracket.
  const written = KEY.exec(before)?.[1] ?? (/^[=>]\s*$/.test(operator) ? KEY.exec(`${before}=`)?.[1] : undefined);
  const key = snakeCase(written ?? (isBare ? (/([^/]*?)(?:\/\d+)?$/.exec(pointer)?.[1] ?? "") : ""));
  const isRange = /[\^~<]|[>=]=/.test(operator);

  if (OWN_KEY.test(key) || (isBare && /^version(\.txt)?$/.test(name))) return "own";
  if (key === "version" && !isRange && OWN_POINTER.test(pointer) && !/\s(?:Include|Update)=/.test(before)) {
    // Maven spells the version of a dependency in the same way, so there it takes a pointer to tell.
    if (OWN_FILES.test(name) && (pointer !== "" || name !== "pom.xml")) return "own";
    return /\.(tf|hcl)$/.test(name) ? "other" : undefined;
  }
  if (ADDRESS.test(number) && !isRange && !key.endsWith("version")) return undefined;
  if (VERSION_KEY.test(key)) {
    const isInteger = /^\d+$/.test(number) && !isRange && !after.startsWith(".");
    const isSchema = key === "version" && !TOOL_INPUT.test(pointer) && !DEPENDENCIES.test(pointer);
    if (isInteger && (isSchema || UNORDERED_KEY.test(key))) return undefined;
    const isUnclear = [FORMAT_KEY, UNCLEAR_KEY, LIMIT_KEY].some((keys) => keys.test(key));
    return isUnclear || UNCLEAR_POINTER.test(pointer) ? undefined : "other";
  }
  // `logo@2x.png`, and a host's name.
  if (before.endsWith("@") && /^(?:x|\.[a-z])/.test(after)) return undefined;
  // The port of a registry.
  if (before.endsWith(":") && after.startsWith("/")) return undefined;
  if (MARKS.some((mark) => mark.test(before))) return "other";
  if (PROSE.test(name)) return undefined;
  const isDotted = number.includes(".");
  if (isDotted && COORDINATES.test(before)) return "other";
  if (operator !== "" && INSTALLS.test(before)) return "other";

  // What follows `;` in a requirement is a condition, and a digit in a name is part of it.
  if (before.includes(";") || (operator === "" && /[\w/-]$/.test(before) && !isDotted)) return undefined;
  if (VERSION_FILES.test(name) || /(^|\/)requirements\/[^/]*\.(txt|in)$/.test(path)) return "other";
  const isWholeValue = /(?:ependencies|engines|versions|tools)\/[^/]*$/.test(pointer) && /["']$/.test(before);
  // With no quotes, `cpu: 0.5` is a quantity.
  if (!isRange && /:\s*$/.test(before) && /^\d+\.\d+$/.test(number)) return undefined;
  return DEPENDENCIES.test(pointer) && (isRange || isDotted || isWholeValue) ? "other" : undefined;
}
