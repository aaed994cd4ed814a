// Three layers of files of about 1.5 kB: a tenth deep-merged YAML, a fifth rendered, the rest copied.
// The second version changes one file in ten, and the repo has edited half of those.
import assert from "node:assert/strict";
import { parse } from "yaml";

const LAYERS = ["base", "middle", "leaf"];
/** How many groups of about 150 bytes each layer gives to a merged file. */
const USUAL_YAML = { base: 6, middle: 2, leaf: 2 };
export const HEAVY_YAML = { base: 10, middle: 10, leaf: 10 };
const WORDS = "build cache deploy image lint module pipeline release runner service stage target token".split(" ");

const word = (seed) => WORDS[(Math.imul(seed + 1, 2654435761) >>> 7) % WORDS.length];
const phrase = (seed, length) => Array.from({ length }, (_, index) => word(seed * 31 + index)).join(" ");
const kindOf = (index) => (index % 10 === 0 ? "merged" : index % 10 < 3 ? "rendered" : "copied");
const pathOf = (index) =>
  `area${index % 7}/part${index % 23}/file${index}.${kindOf(index) === "merged" ? "yml" : "txt"}`;

// One index in each ten, at a place that moves, so that every kind of file gets its share of changes.
const isChanged = (index) => index % 10 === Math.floor(index / 20) % 10;
const isEdited = (index) => isChanged(index) && Math.floor(index / 10) % 2 === 0;

/** How each language spells the name, the name in upper case, and a text that depends on a condition. */
const LIQUID = { name: "{{ name }}", upper: "{{ name | upcase }}", status: "{% if name %}on{% else %}off{% endif %}" };
const JINJA = { ...LIQUID, upper: "{{ name | upper }}" };
const renderedFor = (name) => ({ name, upper: name.toUpperCase(), status: "on" });

function prose(index, { name, upper, status }, version) {
  const lines = Array.from({ length: 30 }, (_, line) => `${line}: ${phrase(index * 40 + line, 6)}\n`);
  if (kindOf(index) === "rendered") {
    lines[1] = `service ${name} is file ${index}\n`;
    lines[12] = `set ${upper}_ALERTS to ${status}, or ask the team\n`;
  }
  lines[25] = `revision: ${isChanged(index) ? version : 1}\n`;
  return `owner: template\n${lines.join("")}`;
}

function settings(index, layer, version, shares) {
  const groups = Array.from({ length: shares[layer] }, (_, group) => {
    const seed = index * 100 + group;
    const comment = group % 4 === 1 ? `  # ${phrase(seed + 1, 5)}\n` : "";
    const title = group % 2 === 0 ? phrase(seed, 6) : `"${word(seed)}: ${phrase(seed, 5)}"`;
    return `${comment}  ${layer}${group}:\n    title: ${title}\n    retries: ${group}\n    tags:\n      - ${word(seed)}\n      - ${layer}\n`;
  });
  const head = layer === "base" ? "owner: template\n" : "";
  const tail = layer === "leaf" ? `revision: ${isChanged(index) ? version : 1}\n` : "";
  return `${head}# Settings from ${layer}\njobs:\n${groups.join("")}${tail}`;
}

export const indexes = (count) => Array.from({ length: count }, (_, index) => index);

/** The template's files. Its leaf layer is `leaf/`, and it has one variable, `name`. */
export function layeredTemplate(count, version, shares = USUAL_YAML) {
  const files = {
    "base/treelay.json": '{ "variables": { "name": { "type": "string", "default": "app" } } }\n',
    "middle/treelay.json": '{ "parents": ["../base"] }\n',
    "leaf/treelay.json": '{ "parents": ["../middle"] }\n',
  };
  for (const index of indexes(count)) {
    const kind = kindOf(index);
    if (kind === "merged")
      for (const layer of LAYERS) files[`${layer}/${pathOf(index)}`] = settings(index, layer, version, shares);
    else {
      const suffix = kind === "rendered" ? ".tmpl" : "";
      files[`${LAYERS[index % 3]}/${pathOf(index)}${suffix}`] = prose(index, LIQUID, version);
    }
  }
  return files;
}

/** What a repo should hold, worked out without the product. */
export function expectedFiles(
  count,
  { name, version, edited = false, shares = USUAL_YAML },
  words = renderedFor(name),
) {
  const files = indexes(count).map((index) => {
    const layers = LAYERS.map((layer) => settings(index, layer, version, shares));
    const merged = layers.map((text, position) => (position === 0 ? text : text.replace(/^#.*\njobs:\n/, ""))).join("");
    const text = kindOf(index) === "merged" ? merged : prose(index, words, version);
    return [pathOf(index), edited && isEdited(index) ? ownEdit(text, name) : text];
  });
  return Object.fromEntries(files);
}

const ownEdit = (text, name) => text.replace("owner: template", `owner: ${name}`);

/** The repo's own edits to what it holds. */
export function editsTo(files, count, name = "api") {
  return Object.fromEntries(
    indexes(count)
      .filter(isEdited)
      .map((index) => [pathOf(index), ownEdit(files[pathOf(index)], name)]),
  );
}

/** The same output as a copier template. Copier has no layers, so it gets the merges done for it. */
export function copierTemplate(count, version) {
  const files = Object.entries(expectedFiles(count, { version }, JINJA));
  return {
    "copier.yml": "name: { type: str, default: app }\n",
    "{{ _copier_conf.answers_file }}.jinja": "{{ _copier_answers | to_nice_yaml }}\n",
    ...Object.fromEntries(files.map(([path, text]) => [text.includes("{{") ? `${path}.jinja` : path, text])),
  };
}

export function assertHolds(actual, expected) {
  for (const [path, text] of Object.entries(expected)) {
    const read = path.endsWith(".yml") ? parse : (same) => same;
    assert.deepEqual(read(actual[path] ?? ""), read(text), path);
  }
}
