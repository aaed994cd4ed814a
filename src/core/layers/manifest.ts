import * as v from "valibot";
import { check, type Fields, field, strictMap } from "../data/check.js";
import { parseJson } from "../data/json.js";
import { type DataNode, mapOf, nodeAt } from "../data/node.js";
import { parseYaml } from "../data/yaml.js";
import { fileIn, type Place } from "../place.js";
import { entryAt, textOf } from "../tree.js";

export const MANIFEST_FILES = ["treelay.json", "treelay.yaml", "treelay.yml"];

const strings = v.array(v.string());

export const variableSchema = strictMap({
  type: field(v.picklist(["string", "number", "boolean", "json", "yaml", "path"]), "The kind of value."),
  prompt: field(v.string(), "The question to ask on a terminal. Without one, nobody is asked."),
  default: field(v.unknown(), "The value when nobody gives one. Text may hold Liquid."),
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
  merge: field(
    v.record(v.string(), v.picklist(["replace", "deep-merge", "patch", "append", "prepend", "delete"])),
    "How files that match a glob combine with inherited ones.",
  ),
  arrays: field(v.picklist(["replace", "concat", "by-key"]), "What a deep merge does with two lists."),
  arrayKeys: field(strings, "The fields that identify a list item under `by-key`."),
  templateSuffix: field(v.pipe(v.string(), v.nonEmpty("Give a suffix such as .tmpl.")), "Marks files to render."),
  render: field(v.picklist(["suffix", "all-text"]), "`all-text` renders every text file, with or without the suffix."),
  verbatim: field(strings, "Globs of files to ship as they are, with no suffix handling."),
  once: field(strings, "Globs of files that are written if absent and then belong to the repo."),
  enforce: field(strings, "Globs of files, or `file#/key` pointers, that always take the template's version."),
  variables: field(v.record(v.string(), variableSchema), "Template variables."),
});

export type Manifest = Fields<typeof manifestSchema>;

/** A directory with no manifest is a layer with an empty one. */
export function readManifest(place: Place): { manifest: Manifest; node: DataNode } {
  const node = findManifest(place) ?? mapOf([]);
  return { manifest: check(manifestSchema, node, "layer"), node };
}

function findManifest(place: Place): DataNode | undefined {
  for (const name of [...MANIFEST_FILES, "package.json"]) {
    const entry = entryAt(place.tree, name);
    if (!entry) continue;
    const text = textOf(entry);
    const parse = () => (name.endsWith(".json") ? parseJson : parseYaml)(text, { file: fileIn(place, name) }, "layer");
    if (name !== "package.json") return parse();
    if (text.includes('"treelay"')) return nodeAt(parse(), "treelay");
  }
  return undefined;
}
