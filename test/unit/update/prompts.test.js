import { expect, it } from "vitest";
import { createContext } from "../../../src/operations/context.js";
import { updateDirectory } from "../../../src/operations/directory/update.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";

it("asks only for the variables that are new, and lets an old default move", async () => {
  const variables = { name: { prompt: "Name?" }, node: { prompt: "Node?", default: 22 } };
  const cwd = directoryWith({ "t/treelay.json": JSON.stringify({ variables }), "t/a.tmpl": "{{ name }} {{ node }}" });
  const asked = [];
  const context = createContext({ cwd, ask: async ({ message }) => asked.push(message) && "MIT" });
  await updateDirectory({ source: "t", dest: "app", set: { name: "api" }, prompt: false }, context);

  Object.assign(variables, { node: { prompt: "Node?", default: 24 }, licence: { prompt: "Licence?", default: "ISC" } });
  writeFiles(cwd, {
    "t/treelay.json": JSON.stringify({ variables }),
    "t/a.tmpl": "{{ name }} {{ node }} {{ licence }}",
  });
  await updateDirectory({ dest: "app" }, context);
  expect((await updateDirectory({ dest: "app" }, context)).changed).toBe(false);
  expect([asked, readFiles(cwd)["app/a"]]).toEqual([["Licence?"], "api 24 MIT"]);
});

it.each([
  ["", '"port" has no value.'],
  ["eighty", "number"],
])("gives up on a program that always answers %j", async (answer, message) => {
  const cwd = directoryWith({ "t/treelay.yml": "variables: { port: { type: number, prompt: Port? } }\n" });
  let asked = 0;
  const ask = async () => (++asked > 100 ? "80" : answer);
  await expect(updateDirectory({ source: "t", dest: "app" }, createContext({ cwd, ask }))).rejects.toThrow(message);
  expect(asked).toBe(10);
});
