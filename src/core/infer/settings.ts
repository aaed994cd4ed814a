import { baseNameOf } from "../merge/document/format.js";
import { fileKindOf } from "./kinds.js";

/** A line that gives one value a name, as `before + value + after`. */
export interface Setting {
  /** Equal for the same setting in another repo. */
  label: string;
  key: string;
  before: string;
  value: string;
  after: string;
}

type Pattern = [pattern: RegExp, key?: string];

const ANYWHERE: readonly Pattern[] = [
  [/^(?<before>.*\bcopyright\b\D{0,8})(?<value>\d{4}(?:\s?-\s?\d{4})?)(?<after>.*)$/i, "copyright_year"],
];
const IN_PROSE: readonly Pattern[] = [
  [/^(?<before>(?:.*[\s<(:[])?)(?<value>[\w.+-]+@[\w-]+(?:\.[\w-]+)+)(?<after>.*)$/, "contact_email"],
];
const IN_CONFIG: readonly Pattern[] = [
  [/^(?<before>FROM\s+(?:\S*\/)?(?<key>[\w-]+):)(?<value>\d[\d.]*)(?<after>[^@]*)$/],
  [/^(?<before>EXPOSE\s+)(?<value>\d.*?)(?<after>\s*)$/, "port"],
  [/^(?<before>\S+\s+)(?<value>@[\w./-]+(?: @[\w./-]+)*)(?<after>\s*)$/, "owners"],
  [/^(?<before>\s*<(?<key>[\w.-]+)>)(?<value>[^<]+)(?<after><\/.*)$/],
  [
    /^(?<before>\s*(?:- +|(?:LABEL|ENV|ARG|export) +)?["']?(?<key>[\w.@/-]+)["']?\s*(?::\s|[?:]?=)\s*(?<quote>["']?))(?<value>\S.*?)(?<after>\k<quote>,?\s*(?:\s#.*)?)$/,
  ],
  [/^(?<before>(?<key>USER|WORKDIR|go|golang|nodejs|python|ruby|terraform)\s+)(?<value>\S+)(?<after>\s*)$/],
];
const VERSION_FILE = /^\.(?:(nvm)rc|(\w+)-version)$/;
const LONGEST_LINE = 500;

export function settingIn(line: string, path: string): Setting | undefined {
  const [, nvm, tool] = VERSION_FILE.exec(baseNameOf(path)) ?? [];
  const whole: Pattern[] = nvm || tool ? [[/^(?<value>[^\s#]+)$/, `${tool ?? "node"}_version`]] : [];
  if (line.length > LONGEST_LINE) return undefined;
  for (const [pattern, name] of [...whole, ...ANYWHERE, ...(fileKindOf(path) === "prose" ? IN_PROSE : IN_CONFIG)]) {
    const { before = "", key = name, value, after = "" } = pattern.exec(line)?.groups ?? {};
    if (key === undefined || value === undefined) continue;
    return { label: `${before.replace(/["'\s]/g, "")}=`, key, before, value, after };
  }
  return undefined;
}

const snakeCase = (text: string) =>
  text
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^[_\d]+|_$/g, "");

/** A file's name as a word: `dependabot` for `.github/dependabot.yml`. */
export const stemOf = (path: string) => snakeCase(baseNameOf(path).replace(/(?<=.)(\.[a-z]{2,4})+$/, "")) || "file";

const indentOf = (line: string) => line.search(/[^\s-]|$/);

/** The key or section that a line stands in. */
function parentOf(lines: readonly string[], index: number): string | undefined {
  const indent = indentOf(lines[index] ?? "");
  const above = lines
    .slice(0, index)
    .findLast((line) => /^\[/.test(line) || (/^\s*[^\s#]/.test(line) && indentOf(line) < indent));
  return /([\w-]+)["']?(?:\]+|:\s*[{[]?|>)\s*$/.exec(above ?? "")?.[1];
}

/** The action whose inputs a line stands among. */
function actionAbove(lines: readonly string[], index: number): string | undefined {
  const uses = lines.slice(0, index).findLast((line) => /\buses:/.test(line));
  return snakeCase(/([\w-]+)(?:\.ya?ml)?@/.exec(uses ?? "")?.[1] ?? "") || undefined;
}

const TOOLCHAIN = /^(node|go|python|ruby|php|java|jdk|rust|dotnet|terraform|toolchain)(js|lang)?(_version)?$/;
/** Keys that mean little without the one above them. */
const VAGUE =
  /^(version|name|path|type|value|default|enabled?|url|id|image|interval|level|mode|file|config|dir(ectory)?|title|description|source|target|min|max|limit|size|tag|time|day|prefix|go|true|false|nil|null|empty|blank|now|facts|and|or|contains)$/;
const BRANCH = /^(main|master|trunk|develop)$/;

/** A variable name for the value of this line, such as `port` or `node_version`. */
export function nameFor({ key, value }: Setting, lines: readonly string[], index: number, path: string): string {
  if (BRANCH.test(value)) return "default_branch";
  const parts = key.split(".").map(snakeCase).filter(Boolean);
  const own = parts.at(-1) ?? "value";
  const above = snakeCase(parts.at(-2) ?? parentOf(lines, index) ?? "");
  const action = above === "with" ? actionAbove(lines, index) : undefined;
  const parent = action ?? (/^(|env|parameters|options|settings|config|with)$/.test(above) ? stemOf(path) : above);
  const name = (action || VAGUE.test(own)) && !TOOLCHAIN.test(own) ? `${parent}_${own}` : own;
  const tool = TOOLCHAIN.exec(name)?.[1];
  return tool ? `${tool}_version` : name;
}

/** A language version is the repo's choice, and becomes a variable. Any other version that differs has only drifted. */
export const isToolchain = (name: string) => TOOLCHAIN.test(name) || /^(requires_python|edition)$/.test(name);

export const isVersion = (value: string) => /^[~^<>=v ]*\d+\.[\dx*]|^[~^v]\d|@v?\d|[\da-f]{40}|:v?\d+\.\d/.test(value);

/** Commands, conditions and titles read better in the file than in the catalog. */
export const isFreeText = ({ key }: Setting) =>
  /^(uses|id|run|script|if|name|command|cmd|needs|body|message|\d+)$/.test(key);

/** A value that begins and ends on its line, and holds nothing that Liquid could read. */
export const PLAIN_VALUE = /^[^[(|>&*#{}][^{}]*(?<![\\([])$/;
