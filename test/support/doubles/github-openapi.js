// Holds the GitHub double, and the requests sent to it, to GitHub's published OpenAPI description.
import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { sharedFile } from "../tools.js";

let description;
const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });
const validators = new Map();

function resolved(node) {
  return node?.$ref
    ? resolved(
        node.$ref
          .slice(2)
          .split("/")
          .reduce((at, key) => at[key], description),
      )
    : node;
}

/** As JSON Schema that allows no unknown field. An answer of the double may leave out what it does not model. */
function closed(given, isAnswer) {
  const parts = resolved(given).allOf?.map(resolved);
  if (parts) {
    const properties = Object.assign({}, ...parts.map((part) => part.properties));
    return closed({ ...resolved(given), allOf: undefined, properties }, isAnswer);
  }
  const { properties, items, oneOf, anyOf, required, nullable, type, enum: choices, maxLength } = resolved(given);
  const inner = (schema) => closed(schema, isAnswer);
  const schema = {
    ...(type && { type }),
    ...(choices && { enum: choices }),
    ...(maxLength && { maxLength }),
    ...(required && !isAnswer && { required }),
    ...(items && { items: inner(items) }),
    ...((oneOf ?? anyOf) && { anyOf: (oneOf ?? anyOf).map(inner) }),
    ...(properties && {
      properties: Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, inner(each)])),
      additionalProperties: false,
    }),
  };
  return nullable ? { anyOf: [{ type: "null" }, schema] } : schema;
}

function faultsOf(what, holder, value, isAnswer) {
  const schema = resolved(holder)?.content?.["application/json"]?.schema;
  if (!schema) return [`${what} is not described`];
  if (!validators.has(what)) validators.set(what, ajv.compile(closed(schema, isAnswer)));
  const validate = validators.get(what);
  return validate(JSON.parse(JSON.stringify(value))) ? [] : [`${what}: ${JSON.stringify(validate.errors)}`];
}

/** Every way in which one exchange departs from the description. */
export function departures(route, { query, json }, { status, body }) {
  description ??= JSON.parse(readFileSync(sharedFile("github-openapi.json"), "utf8"));
  const [method, path] = route.split(" ");
  const operation = description.paths[path]?.[method.toLowerCase()];
  if (!operation) return [`${route} is not described`];
  const known = (operation.parameters ?? []).map((each) => resolved(each).name);
  return [
    ...[...query.keys()].filter((name) => !known.includes(name)).map((name) => `${route} has no parameter ${name}`),
    ...(json === undefined ? [] : faultsOf(`${route} request`, operation.requestBody, json, false)),
    ...(status < 300 ? faultsOf(`${route} ${status}`, operation.responses[status], body, true) : []),
  ];
}
