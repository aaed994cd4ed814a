import { posix } from "node:path";
import { groupBy } from "../collections.js";
import { fromPlain } from "../data/node.js";
import { printYaml } from "../data/print-yaml.js";
import { escapeGlob, matcher } from "../glob.js";
import { catalogIds } from "../init/files.js";
import { OPERATION_SUFFIX } from "../layers/compose/steps.js";
import { type Entry, entryOf } from "../tree.js";
import type { SourceRepo } from "./copies.js";
import type { DraftLayer, DraftStack, PolicyDraft } from "./draft.js";
import type { DraftFile } from "./draft-file.js";
import { hasPlaceholder, placeholdersIn, toLiquid, withLiquidOutputs } from "./liquid.js";
import { pathIn } from "./paths.js";
import { isToolchain } from "./settings.js";
import { defaultOf, type ValuesByRepo } from "./variables.js";

export const directoryOf = ({ name }: DraftLayer) => `templates/${name}`;

const yaml = (value: unknown) => printYaml(fromPlain(value));

/** Drops the keys whose value is undefined, or an empty list or map. */
function compact(fields: Record<string, unknown>): Record<string, unknown> {
  const isEmpty = (value: unknown) =>
    value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** Whether git would apply this `.gitignore` or `.gitattributes` to the layer itself. If so, it is saved as `.tmpl`. */
function wouldActOnLayer({ path, text }: DraftFile, layer: DraftLayer): boolean {
  if (posix.basename(path) === ".gitattributes") return /filter=|eol=crlf|working-tree-encoding|\bident\b/.test(text);
  if (posix.basename(path) !== ".gitignore") return false;
  const rules = text.split(/\r?\n/).filter((line) => /^[^#!\s]/.test(line));
  const globs = rules.map((rule) => `**/${rule.trim().replace(/^\/|\/$/g, "")}`);
  const isIgnored = matcher(globs.flatMap((glob) => [glob, `${glob}/**`]));
  return ["treelay.yml", ...layer.files.flatMap(({ path }) => [path, `${path}.tmpl`])].some(isIgnored);
}

const hasSuffixOfOurs = ({ path }: DraftFile) => OPERATION_SUFFIX.test(path) || path.endsWith(".tmpl");

const isVerbatim = (file: DraftFile) => hasSuffixOfOurs(file) && !hasPlaceholder(file.path + file.text);
const isTemplate = (file: DraftFile, layer: DraftLayer) => hasPlaceholder(file.text) || wouldActOnLayer(file, layer);

/** A file's name in its layer. */
function sourceOf(file: DraftFile, layer: DraftLayer): string {
  if (isVerbatim(file)) return file.path;
  // A layer's suffixes count only when written literally, so a Liquid dot hides one that belongs to the file's name.
  const isMistakable = isTemplate(file, layer) ? OPERATION_SUFFIX.test(file.path) : hasSuffixOfOurs(file);
  const name = isMistakable ? file.path.replace(/\.(?=\w+$)/, "{{ '.' }}") : file.path;
  return isTemplate(file, layer) ? `${name}.tmpl` : name;
}

/** A variable of a stack, as its manifest and its catalog have it. */
interface Declared {
  name: string;
  /** A variable that one mixin alone uses is declared there, and any other in the stack's template. */
  home: DraftLayer;
  paths: string[];
  type: "number" | "boolean" | "string";
  fallback: string | undefined;
  values: ValuesByRepo;
}

function declarationsOf({ template, mixins, variables, forms }: DraftStack): Declared[] {
  const uses = [template, ...mixins].flatMap((layer) =>
    layer.files.flatMap(({ path, text }) => placeholdersIn(text).map((name) => ({ name, layer, path }))),
  );
  const byName = [...groupBy(uses, ({ name }) => name)].filter(([name]) => !name.startsWith("facts."));
  return byName.map(([name, own]) => {
    const [layer = template, second] = new Set(own.map((use) => use.layer));
    const variable = variables.byName.get(name);
    const values = variable?.values ?? new Map<SourceRepo, string>();
    // A repo that excludes a file still renders it.
    const isNeeded = own.some((use) => use.layer.repos.some((repo) => !values.has(repo)));
    const areAll = (pattern: RegExp) => variable && [...values.values()].every((value) => pattern.test(value));
    const isNumber = areAll(/^(0|[1-9]\d{0,8})$/) && !isToolchain(variable?.meaning ?? "");
    return {
      name,
      home: second ? template : layer,
      paths: [...new Set(own.map(({ path }) => withLiquidOutputs(path)))],
      type: isNumber ? "number" : areAll(/^(true|false)$/) ? "boolean" : "string",
      fallback: variable ? defaultOf(variable, isNeeded) : forms.find((form) => form.name === name)?.liquid,
      values,
    };
  });
}

const typed = ({ type }: Declared, text: string): unknown => (type === "string" ? text : JSON.parse(text));

function variablesText(declared: readonly Declared[]): string {
  const rows = declared.map((each) => {
    const { name, type, fallback, paths } = each;
    const value = fallback === undefined ? "" : `, default: ${JSON.stringify(typed(each, fallback))}`;
    return `  # In ${paths.join(", ").replace(/\p{Cc}/gu, " ")}\n  ${name}: { type: ${type}${value} }\n`;
  });
  return rows.length > 0 ? `variables:\n${rows.join("")}` : "";
}

function layerFiles(layer: DraftLayer, parents: string[], declared: readonly Declared[]): Array<[string, Entry]> {
  const verbatim = layer.files.filter(isVerbatim).map(({ path }) => escapeGlob(path));
  const files = layer.files.map((file): [string, Entry] => {
    const source = sourceOf(file, layer);
    return [withLiquidOutputs(source), entryOf(isTemplate(file, layer) ? toLiquid(file.text) : file.text, file.mode)];
  });
  const manifest = yaml(compact({ name: layer.name, parents, verbatim })) + variablesText(declared);
  return [["treelay.yml", entryOf(manifest)], ...files];
}

/** The files of each layer, by the layer's directory. */
export function templateFiles({ stacks, base }: PolicyDraft): Map<string, Array<[string, Entry]>> {
  const layers = new Map(base && [[directoryOf(base), layerFiles(base, [], [])]]);
  for (const stack of stacks) {
    const declared = declarationsOf(stack);
    for (const layer of [stack.template, ...stack.mixins]) {
      const inherits = layer === stack.template && stack.repos.some((repo) => base?.repos.includes(repo));
      const own = declared.filter(({ home }) => home === layer);
      layers.set(directoryOf(layer), layerFiles(layer, inherits ? ["../base"] : [], own));
    }
  }
  return layers;
}

function entryFor(repo: SourceRepo, stack: DraftStack, base: DraftLayer | undefined, declared: readonly Declared[]) {
  const gets = ({ repos }: DraftLayer) => repos.includes(repo);
  const mixins = stack.mixins.filter(gets);
  const layers = [base ?? [], stack.template, mixins].flat().filter(gets);
  const files = layers.flatMap((layer) => layer.files);
  const held = new Set(files.filter(({ holders }) => holders.includes(repo)).map(({ path }) => path));
  const values = declared.flatMap((each) => {
    const value = each.values.get(repo);
    return value === undefined || value === each.fallback ? [] : [[each.name, typed(each, value)]];
  });
  const settings = compact({
    mixins: mixins.map(directoryOf),
    values: Object.fromEntries(values),
    exclude: files.filter(({ path }) => !held.has(path)).map(({ path }) => escapeGlob(pathIn(path, repo))),
  });
  return Object.keys(settings).length > 0 ? { at: repo.at, ...settings } : repo.at;
}

/** What stands under `governance.stacks`. */
export function stacksConfig({ stacks, base }: PolicyDraft): string {
  const idOf = catalogIds(stacks.flatMap(({ repos }) => repos.map(({ at }) => at)));
  const texts = stacks.map((stack) => {
    const declared = declarationsOf(stack);
    const repos = Object.fromEntries(stack.repos.map((repo) => [idOf(repo.at), entryFor(repo, stack, base, declared)]));
    const text = yaml({ [stack.name]: { template: directoryOf(stack.template), adopt: "keep", repos } });
    return text.replace(/^ {2}adopt: keep$/m, "$& # the first pull requests change no file that a repo has");
  });
  return texts.join("\n");
}
