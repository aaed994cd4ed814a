import { stringify } from "yaml";

const NOTICE = 'Written by "npm run generate". Edit the source, not this file.';

export function yamlFile(...documents) {
  const options = { lineWidth: 0, aliasDuplicateObjects: false };
  return `# ${NOTICE}\n${documents.map((document) => stringify(document, options)).join("---\n")}`;
}

export function page(...blocks) {
  return `${[`<!-- ${NOTICE} -->`, ...blocks.flat(2).filter(Boolean)].join("\n\n")}\n`;
}

export const mapValues = (object, map) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, map(value, name)]));

export const ticked = (values) => values.map((value) => `\`${value}\``).join(", ");

/** An input's help, with what its type means in CI. */
export function describeInput({ help, type, choices }) {
  return [help, type === "list" && "One per line.", choices && `One of ${ticked(choices)}.`].filter(Boolean).join(" ");
}
