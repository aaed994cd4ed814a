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
