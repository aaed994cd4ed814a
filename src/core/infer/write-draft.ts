import { posix } from "node:path";
import { fromPlain } from "../data/node.js";
import { printYaml } from "../data/print-yaml.js";
import { matcher } from "../glob.js";
import { catalogIds } from "../init/files.js";
import { OPERATION_SUFFIX } from "../layers/compose/steps.js";
import { type Entry, entryOf } from "../tree.js";
import type { Draft, Layer, Stack } from "./draft.js";
import type { DraftFile } from "./draft-file.js";
import { hasPlaceholder, namesIn, toLiquid } from "./liquid.js";
import { defaultOf } from "./variables.js";
import type { SourceRepo } from "./versions.js";

export const directoryOf = ({ name }: Layer) => `templates/${name}`;

const yaml = (value: unknown) => printYaml(fromPlain(value));
const literally = (path: string) => path.replace(/[*?()[\]{}\\]|^!/g, "\\$&");

/** Without the keys that have nothing to say. */
function compact(fields: Record<string, unknown>): Record<string, unknown> {
  const isEmpty = (value: unknown) =>
    value === undefined || (typeof value === "object" && Object.keys(value ?? {}).length === 0);
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => !isEmpty(value)));
}

/** Git obeys a `.gitignore` or `.gitattributes` in the policy repo too, unless it goes by another name there. */
function wouldActOnLayer({ path, text }: DraftFile, layer: Layer): boolean {
  if (posix.basename(path) === ".gitattributes") return /filter=|eol=crlf|working-tree-encoding|\bident\b/.test(text);
  if (posix.basename(path) !== ".gitignore") return false;
  const rules = text.split(/\r?\n/).filter((line) => /^[^#!\s]/.test(line));
  const globs = rules.map((rule) => `**/${rule.trim().replace(/^\/|\/$/g, "")}`);
  const isIgnored = matcher(globs.flatMap((glob) => [glob, `${glob}/**`]));
  return ["treelay.yml", ...layer.files.flatMap(({ path }) => [path, `${path}.tmpl`])].some(isIgnored);
}

const hasSuffixOfOurs = ({ path }: DraftFile) => OPERATION_SUFFIX.test(path) || path.endsWith(".tmpl");

/** A file's name in its layer. */
export function sourceOf(file: DraftFile, layer: Layer): string {
  return hasPlaceholder(file.text) || wouldActOnLayer(file, layer) ? `${file.path}.tmpl` : file.path;
}

/** A variable that one mixin alone uses is declared there, and any other in the stack's template. */
function declarations(layer: Layer, { template, mixins, variables, forms }: Stack) {
  const usedBy = ({ files }: Layer) => files.flatMap(({ text }) => namesIn(text));
  const homeOf = (name: string) => {
    const [first, second] = [template, ...mixins].filter((each) => usedBy(each).includes(name));
    return second ? template : first;
  };
  const names = [...new Set([template, ...mixins].flatMap(usedBy))].filter((name) => homeOf(name) === layer).sort();
  return names.flatMap((name) => {
    const variable = variables.byName.get(name);
    const value = variable ? defaultOf(variable) : forms.find((form) => form.name === name)?.liquid;
    return name.startsWith("facts.") ? [] : [[name, compact({ type: "string", default: value })] as const];
  });
}

function layerFiles(layer: Layer, manifest: Record<string, unknown>): Array<[string, Entry]> {
  const verbatim = layer.files.filter(hasSuffixOfOurs).map(({ path }) => literally(path));
  const files = layer.files.map((file): [string, Entry] => {
    const source = sourceOf(file, layer);
    return [source, entryOf(source === file.path ? file.text : toLiquid(file.text), file.mode)];
  });
  return [["treelay.yml", entryOf(yaml(compact({ name: layer.name, ...manifest, verbatim })))], ...files];
}

/** The files of each layer, by the layer's directory. */
export function templateFiles({ stacks, base }: Draft): Map<string, Array<[string, Entry]>> {
  const layers = new Map(base && [[directoryOf(base), layerFiles(base, {})]]);
  for (const stack of stacks) {
    for (const layer of [stack.template, ...stack.mixins]) {
      const inherits = layer === stack.template && stack.repos.some((repo) => base?.repos.includes(repo));
      const variables = Object.fromEntries(declarations(layer, stack));
      layers.set(directoryOf(layer), layerFiles(layer, { parents: inherits ? ["../base"] : [], variables }));
    }
  }
  return layers;
}

function entryFor(repo: SourceRepo, stack: Stack, base: Layer | undefined) {
  const gets = ({ repos }: Layer) => repos.includes(repo);
  const mixins = stack.mixins.filter(gets);
  const files = [base ?? [], stack.template, mixins]
    .flat()
    .filter(gets)
    .flatMap((layer) => layer.files);
  const held = new Set(files.filter(({ holders }) => holders.includes(repo)).map(({ path }) => path));
  const values = [...stack.variables.byName].flatMap(([name, variable]) => {
    const value = variable.values.get(repo);
    // A repo that excludes the file still renders it.
    const given =
      value ?? (files.some(({ path }) => variable.paths.has(path)) ? (defaultOf(variable) ?? "") : undefined);
    return given === undefined || given === defaultOf(variable) ? [] : [[name, given]];
  });
  const settings = compact({
    mixins: mixins.map(directoryOf),
    values: Object.fromEntries(values),
    exclude: files.filter(({ path }) => !held.has(path)).map(({ path }) => literally(path)),
  });
  return Object.keys(settings).length > 0 ? { at: repo.at, ...settings } : repo.at;
}

/** What stands under `governance.stacks`. */
export function stacksConfig({ stacks, base }: Draft): string {
  const idOf = catalogIds(stacks.flatMap(({ repos }) => repos.map(({ at }) => at)));
  const texts = stacks.map((stack) => {
    const repos = Object.fromEntries(stack.repos.map((repo) => [idOf(repo.at), entryFor(repo, stack, base)]));
    const text = yaml({ [stack.name]: { template: directoryOf(stack.template), adopt: "keep", repos } });
    return text.replace(/^ {2}adopt: keep$/m, "$& # the first pull requests change no file that a repo has");
  });
  return texts.join("\n");
}
