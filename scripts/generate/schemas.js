import { toJsonSchema } from "@valibot/to-json-schema";
import { mapValues, page, ticked } from "./format.js";

const FILES = [
  {
    name: "config",
    title: "Config keys",
    of: "`.stagefreight.yml`",
    source: ["core/config/schema.js", "configSchema"],
    hasPresets: true,
    note: "Any map may also hold `preset` or `presets`. Sections that are not listed pass through unchanged.",
  },
  {
    name: "manifest",
    title: "Layer manifest keys",
    of: "`treelay.json`, `treelay.yaml` or the `treelay` key of `package.json`",
    source: ["core/layers/graph/manifest.js", "manifestSchema"],
  },
  {
    name: "sidecar",
    title: "Sidecar keys",
    of: "a `<file>.treelay` sidecar",
    source: ["core/layers/compose/sidecar.js", "sidecarSchema"],
    listItem: { type: "object", properties: { op: { const: "block" }, id: { type: "string" } }, required: ["id"] },
    note: "A sidecar may also be a list of blocks, each with these keys.",
  },
];

function convert(validator) {
  return toJsonSchema(validator, {
    typeMode: "input",
    overrideSchema: ({ valibotSchema }) => (valibotSchema.type === "never" ? { not: {} } : undefined),
    // A rule that is code has no JSON form. The product still checks it.
    overrideAction: ({ jsonSchema, errors }) => (errors ? jsonSchema : undefined),
  });
}

const isRefused = (schema) => schema === false || schema?.not !== undefined;
const branches = (schema) => (schema.anyOf ?? schema.oneOf)?.flatMap(branches) ?? [schema];

function orEmpty(schema) {
  if (schema.anyOf) return { ...schema, anyOf: [...schema.anyOf, { type: "null" }] };
  if (!schema.type) return schema;
  return { ...schema, type: [schema.type, "null"].flat(), enum: schema.enum && [...schema.enum, null] };
}

const PRESET_KEYS = { preset: { type: "string" }, presets: { type: "array", items: { type: "string" } } };

/** The validators see a file once its empty keys are dropped and its presets are in. An editor sees it before. */
function asWritten(schema, hasPresets) {
  if (isRefused(schema)) return false;
  const inner = (each) => (typeof each === "object" ? asWritten(each, hasPresets) : each);
  const value = (each) => inner(each) && orEmpty(inner(each));
  const { properties, additionalProperties, required, anyOf, oneOf, items, propertyNames: _, ...rest } = schema;
  const result = { ...rest, anyOf: (anyOf ?? oneOf)?.map(inner), items: inner(items) };
  if (schema.type !== "object") return result;

  const needed = required?.length ? { required } : undefined;
  const orPreset = Object.keys(PRESET_KEYS).map((key) => ({ required: [key] }));
  return {
    ...result,
    properties: { ...(hasPresets && PRESET_KEYS), ...mapValues(properties ?? {}, value) },
    additionalProperties: typeof additionalProperties === "object" ? value(additionalProperties) : additionalProperties,
    ...(hasPresets && needed ? { allOf: [{ anyOf: [needed, ...orPreset] }] } : needed),
  };
}

const TYPE_NAMES = { string: "text", integer: "number", boolean: "true or false", array: "list", object: "map" };

function describeType(schema) {
  const names = branches(schema).map((each) => {
    const values = "const" in each ? [each.const] : each.enum;
    return values ? ticked(values) : (TYPE_NAMES[each.type] ?? each.type ?? "any");
  });
  return [...new Set(names)].join(", or ");
}

/** Every map with named keys under `schema`, by its path. */
function mapsIn(schema, path) {
  return branches(schema).flatMap(({ properties, additionalProperties: rest, items, required = [] }) => {
    const keys = Object.entries(properties ?? {}).filter(([, each]) => !isRefused(each));
    return [
      ...(keys.length > 0 ? [{ path, keys, required }] : []),
      ...keys.flatMap(([key, each]) => mapsIn(each, [...path, key])),
      ...(typeof rest === "object" ? mapsIn(rest, [...path, "<id>"]) : []),
      ...(items ? mapsIn(items, [...path, "<item>"]) : []),
    ];
  });
}

function reference({ name, title, of, note }, schema, { code, table }) {
  const described = new Map();
  const sections = mapsIn(schema, []).map(({ path, keys, required }) => {
    const rows = keys.map(([key, each]) => [
      code(key),
      describeType(each),
      [each.description, required.includes(key) && "Required."].filter(Boolean).join(" "),
    ]);
    const text = table(["Key", "Type", "Meaning"], rows);
    const heading = path.length > 0 ? code(path.join(".")) : "Top level";
    if (described.has(text)) return [`## ${heading}`, `The same keys as ${described.get(text)}.`];
    described.set(text, heading);
    return [`## ${heading}`, text];
  });
  const schemaFile = `schemas/${name}.schema.json`;
  const intro = `The keys of ${of}. For completion and checks in an editor, use [${schemaFile}](../../${schemaFile}).`;
  return page(`# ${title}`, intro, note, sections);
}

export async function schemaFiles(load) {
  const markdown = await load("report/markdown.js");
  const files = {};
  for (const file of FILES) {
    const [module, name] = file.source;
    const schema = convert((await load(module))[name]);
    const one = asWritten(schema, file.hasPresets);
    const whole = file.listItem ? { anyOf: [one, { type: "array", items: { allOf: [one, file.listItem] } }] } : one;
    const published = { $schema: schema.$schema, title: file.title, ...whole };
    files[`schemas/${file.name}.schema.json`] = `${JSON.stringify(published, null, 2)}\n`;
    files[`docs/reference/${file.name}.md`] = reference(file, schema, markdown);
  }
  return files;
}
