import { parseSync, Visitor } from "oxc-parser";

const REQUIRE = /^__(webpack|nccwpck)_require__$/;

/**
 * Webpack exports each name through a getter, so until V8 has optimised it, a call into another module is two calls.
 * This assigns the values at the module's end instead. One with a variable among them keeps its getters.
 */
export function withPlainExports(name, code) {
  const textOf = ({ start, end }) => code.slice(start, end);
  const modules = [];
  const reassigned = new Set();
  const visitor = new Visitor({
    FunctionExpression: (node) => REQUIRE.test(node.params.at(-1)?.name) && modules.push(node),
    AssignmentExpression: ({ left }) => reassigned.add(left.name),
    UpdateExpression: ({ argument }) => reassigned.add(argument.name),
  });
  visitor.visit(parseSync(name, code).program);

  let result = "";
  let done = 0;
  for (const { params, body } of modules) {
    const isDefinition = (call) =>
      call?.type === "CallExpression" &&
      textOf(call.callee) === `${params.at(-1).name}.d` &&
      call.arguments[0].name === "__webpack_exports__";
    const definition = body.body.map(({ expression }) => expression).find(isDefinition);
    const values = definition?.arguments[1].properties.map(({ key, value }) => [key, value.body.body[0].argument]);
    if (!values || values.some(([, value]) => value.name && reassigned.has(value.name))) continue;
    const assignments = values.map(
      ([key, value]) => `__webpack_exports__["${key.name ?? key.value}"] = ${textOf(value)};`,
    );
    result += `${code.slice(done, definition.start)}${code.slice(definition.end, body.end - 1)}\n;${assignments.join("")}`;
    done = body.end - 1;
  }
  return result + code.slice(done);
}
