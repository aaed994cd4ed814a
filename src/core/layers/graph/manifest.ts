import { posix } from "node:path";
import * as v from "valibot";
import { check, type Fields, field, strictMap } from "../../data/check.js";
import { type DataNode, entriesOf, mapOf, nodeAt } from "../../data/node.js";
import { utf8Text } from "../../data/utf8.js";
import { attempt, ReconcileError } from "../../errors.js";
import { fileIn, type LayerDirectory } from "../../layer-directory.js";
import { type OnError, raise } from "../../on-error.js";
import { foldCase } from "../../paths.js";
import { type Entry, entryAt } from "../../tree.js";
import { parseData } from "../parse.js";

export const MANIFEST_FILES = ["treelay.json", "treelay.yaml", "treelay.yml"];

const strings = v.array(v.string());

/** As a glob, an empty path names the root, and so every file. */
const namesRoot = (rule: string) => /^\.?\/?$/.test(posix.normalize(rule.split("#/")[0] ?? ""));
const removeRule = v.pipe(
  v.string(),
  v.check((rule) => !namesRoot(rule), "This would name every file. Give a file or a glob."),
);

const variableSchema = strictMap({
  type: field(v.picklist(["string", "number", "boolean", "json", "yaml", "path"]), "The kind of value."),
  prompt: field(v.string(), "The question to ask on a terminal. Without one, nobody is asked."),
  default: field(v.unknown(), "The value when nobody gives one. Text may hold Liquid."),
  detect: field(
    v.string(),
    "A glob (has the repo such a file?) or `file#/key` (the repo's own value). What it finds beats `default`.",
  ),
  choices: field(v.union([v.array(v.unknown()), v.string()]), "The allowed values, or Liquid that gives them."),
  when: field(v.union([v.string(), v.boolean()]), "When false, the variable is not asked for and has no value."),
  validate: field(v.string(), "Liquid that renders empty for a good value, and the complaint otherwise."),
  secret: field(v.boolean(), "Masked when typed, and never stored."),
  computed: field(v.boolean(), "Always worked out from `default`, never asked for."),
});

export const manifestSchema = strictMap({
  $schema: v.optional(v.string()),
  name: field(v.string(), "A name for the layer in reports."),
  abstract: field(v.boolean(), "The layer can be inherited from, but not compiled by itself."),
  parents: field(strings, "Layers that this one specialises. The first declared wins."),
  mixins: field(strings, "Layers above the parents. The last declared wins."),
  mounts: field(v.record(v.string(), v.string()), "Trees to place at fixed paths, below every layer."),
  ignore: field(strings, "Globs of this layer's files to leave out."),
  when: field(
    v.record(v.string(), v.union([v.string(), v.boolean()])),
    "Liquid conditions by glob of the output. Where one renders false, this layer's files there do nothing.",
  ),
  merge: field(
    v.record(v.string(), v.picklist(["replace", "deep-merge", "patch", "append", "prepend", "delete"])),
    "How this layer's files combine with inherited ones, and higher ones with those that it creates, by glob.",
  ),
  arrays: field(v.picklist(["replace", "concat", "by-key"]), "What a deep merge does with two lists."),
  arrayKeys: field(strings, "The fields that identify a list item under `by-key`."),
  templateSuffix: field(v.pipe(v.string(), v.nonEmpty("Give a suffix such as .tmpl.")), "Marks files to render."),
  render: field(v.picklist(["suffix", "all-text"]), "`all-text` renders every text file, with or without the suffix."),
  verbatim: field(strings, "Globs of files to ship as they are, with no suffix handling."),
  once: field(strings, "Globs of files that are written if absent and then belong to the repo."),
  enforce: field(strings, "Globs of files, or `file#/key` pointers, that always take the template's version."),
  remove: field(
    v.array(removeRule),
    "Globs of files, or `file#/key` pointers, that the template never gave, to delete once in each repo.",
  ),
  prefer: field(
    strictMap({
      repo: field(strings, "Where the repo's side gets every conflict."),
      template: field(strings, "Where the template's side gets every conflict."),
    }),
    "Standing answers to conflicts, by glob or `file#/key` pointer. Changes that do not conflict merge as always.",
  ),
  variables: field(v.record(v.string(), variableSchema), "Template variables."),
});

export type Manifest = Fields<typeof manifestSchema>;

/** A missing manifest reads as an empty one. If `onError` returns, the valid keys are kept. */
export function readManifest(dir: LayerDirectory, onError: OnError = raise): { manifest: Manifest; node: DataNode } {
  const node = findManifest(dir) ?? mapOf([]);
  const checked = (each: DataNode) => attempt(() => check(manifestSchema, each, "layer"));
  const manifest = checked(node);
  if (!(manifest instanceof ReconcileError)) return { manifest, node };
  onError(manifest);
  const sound = [...entriesOf(node)].filter((entry) => !(checked(mapOf([entry])) instanceof ReconcileError));
  return { manifest: check(manifestSchema, mapOf(sound), "layer"), node };
}

function findManifest(dir: LayerDirectory): DataNode | undefined {
  const parse = (name: string) => {
    const at = { file: fileIn(dir, name) };
    const text = utf8Text(entryAt(dir.tree, name) as Entry, at, "layer");
    return parseData(name.endsWith(".json") ? "json" : "yaml", text, at, "layer");
  };

  const [name, second] = MANIFEST_FILES.filter((each) => entryAt(dir.tree, each));
  if (second) {
    const message = `The layer has two manifests, ${name} and ${second}.`;
    throw new ReconcileError("layer", { file: fileIn(dir, second), message, hint: "Keep one." });
  }
  if (name) return parse(name);
  const misspelt = [...dir.tree.children().keys()].find((each) => MANIFEST_FILES.includes(foldCase(each)));
  if (misspelt) {
    const message = "A manifest's name is in lower case.";
    throw new ReconcileError("layer", {
      file: fileIn(dir, misspelt),
      message,
      hint: `Rename it to ${foldCase(misspelt)}.`,
    });
  }
  return entryAt(dir.tree, "package.json")?.bytes.includes('"treelay"')
    ? nodeAt(parse("package.json"), "treelay")
    : undefined;
}
