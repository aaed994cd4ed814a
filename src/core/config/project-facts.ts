import { posix } from "node:path";
import { parse, TomlError } from "smol-toml";
import { parseJson } from "../data/json.js";
import { byId, type DataNode, fromPlain, nodeAt, textAt } from "../data/node.js";
import { attempt, ReconcileError } from "../errors.js";
import { licenseIn } from "../facts/license.js";
import { Absent, type FactProvider, type Family } from "../facts/registry.js";
import { resolveInside } from "../paths.js";
import { isTree, type Tree, textOf } from "../tree.js";
import { identityFacts } from "./identity-facts.js";

/** The day of a repo's first commit, as `YYYY-MM-DD`. May throw a `Need`, or a `ReconcileError` that says why not. */
export type FirstCommitDate = () => string;

interface Manifest {
  file: string;
  builders: RegExp;
  read(text: string, file: string): { name?: string; license?: string };
}

function parseToml(text: string, file: string): DataNode {
  try {
    return fromPlain(parse(text, { integersAsBigInt: "asNeeded" }));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const problem = {
      file,
      line: error.line,
      message: `${error.message.split("\n")[0]}.`,
      hint: "Fix the TOML there.",
    };
    throw new ReconcileError("config", problem, { cause: error });
  }
}

const fieldsOf = (table: DataNode | undefined) => ({ name: textAt(table, "name"), license: textAt(table, "license") });

/** In the order in which they are tried when no build names a builder. */
const MANIFESTS: readonly Manifest[] = [
  {
    file: "go.mod",
    builders: /^go(lang)?$/i,
    read: (text) => ({ name: /^\s*module(?:\s*\(\s*|\s+)["`]?([^\s"`)]+)/m.exec(text.replace(/\/\/.*/g, ""))?.[1] }),
  },
  {
    file: "Cargo.toml",
    builders: /^(rust|cargo)$/i,
    read: (text, file) => fieldsOf(nodeAt(parseToml(text, file), "package")),
  },
  {
    file: "package.json",
    builders: /^(node(js)?|p?npm|yarn|bun|(java|type)script)$/i,
    // npm takes a repeated key, and "//" is a common one for comments.
    read: (text, file) => fieldsOf(parseJson(text, { file }, "config", { lastWins: true })),
  },
  {
    file: "pyproject.toml",
    builders: /^(python|pip|poetry|uv)$/i,
    read(text, file) {
      const root = parseToml(text, file);
      const tables = [nodeAt(root, "project"), nodeAt(root, "tool", "poetry")];
      return fieldsOf(tables.find((table) => textAt(table, "name") !== undefined));
    },
  },
];

function manifestOf(build: DataNode | undefined): Manifest | undefined {
  return MANIFESTS.find(({ builders }) => builders.test(textAt(build, "builder") ?? ""));
}

function readManifest(tree: Tree, manifest: Manifest, directory = "."): ReturnType<Manifest["read"]> {
  const file = posix.join(directory, manifest.file);
  const { node } = resolveInside(tree, file, { file });
  return node && !isTree(node) ? manifest.read(textOf(node), file) : {};
}

/** The module of a build: the nearest manifest of its builder, from the directory that it builds up to the root. */
function moduleOf(config: DataNode, tree: Tree, build: DataNode | undefined): string | Absent {
  const chosen = manifestOf(build);
  const manifests = chosen ? [chosen] : MANIFESTS;
  // Only identity facts are expanded here: `from` may be `{project.module}/cmd/x`, which would be a cycle.
  const from = posix.normalize(identityFacts(config).expand(textAt(build, "from") ?? ".", nodeAt(build, "from")?.at));
  for (let directory = /^(\/|\.\.)/.test(from) ? "." : from; ; directory = posix.dirname(directory)) {
    for (const manifest of manifests) {
      const { name } = readManifest(tree, manifest, directory);
      if (name) return name;
    }
    if (directory === ".") break;
  }
  const files = manifests.map(({ file }) => file).join(", ");
  return new Absent(`the repo has no ${files} that names a module.`, "Add one, or write the name out.", true);
}

function licenseOf(tree: Tree): string | Absent {
  for (const manifest of MANIFESTS.slice(1)) {
    const { license } = readManifest(tree, manifest);
    if (license && !/^SEE LICENSE/i.test(license)) return license;
  }
  const reason = "no manifest or licence file names a known licence.";
  return licenseIn(tree) ?? new Absent(reason, 'Set "metadata.license".', true);
}

/** The facts that come from a repo's own files and history. Nothing is read until one is asked for. */
export function projectFamily(config: DataNode, tree: Tree, firstCommitDate: FirstCommitDate): Family {
  const builds = () => byId(nodeAt(config, "builds"));
  const since: FactProvider = () => {
    const date = attempt(firstCommitDate);
    if (typeof date === "string") return date;
    return new Absent(date.problems[0]?.message ?? "", date.problems[0]?.hint ?? "", true);
  };
  return {
    members: () => [
      [["module"], () => moduleOf(config, tree, [...builds().values()].find(manifestOf))],
      [["license"], (facts) => facts.find("metadata.license") ?? licenseOf(tree)],
      [["since"], since],
    ],
    variant(name) {
      const build = name.startsWith("project.module:") ? builds().get(name.slice("project.module:".length)) : undefined;
      return build && ((facts) => (manifestOf(build) ? moduleOf(config, tree, build) : facts.read("project.module")));
    },
  };
}
