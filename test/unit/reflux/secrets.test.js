// No run of `promote` here is given the secret.
import { expect, it } from "vitest";
import { linked } from "../../support/reflux.js";

const KEY = "-----BEGIN KEY-----\nhunter2\n-----END KEY-----";
const holding = (source, token) =>
  linked({ "base/treelay.json": { variables: { token: { secret: true } } }, "base/login.tmpl": source }, { token });

it.each([
  ["A=1\nTOKEN={{ token }}\n", "hunter2", "prod.env"],
  ["{{ token }}\n", "hunter2", "conf/login"],
  ["{{ token }}\n", KEY, "server.key"],
])("refuses the file %j once the repo has moved it", async (source, token, path) => {
  const project = await holding(source, token);
  project.write({ "app/login": null, [`app/${path}`]: project.read("app").login });
  expect(await project.refusal({ to: "base" })).toContain("a secret never goes into a layer");
  expect(await project.refusal({ as: "layer" }, project.extract)).toContain("a secret never goes into a layer");
});

it.each(["TOKEN={{ token }}\n", "{{ token }}\n"])("takes another new file while %j is missing", async (source) => {
  const project = await holding(source, "hunter2");
  project.write({ "app/login": null, "app/notes": "one # first\ntwo\n" });
  await project.promote({ to: "base", files: ["notes"] });
  expect(project.read("base").notes).toBe("one # first\ntwo\n");
});

it("refuses a copy of one of two secrets on a line", async () => {
  const project = await holding("login {{ token }} --password {{ token }}\n", "hunter2");
  project.write({ "app/notes": "It is hunter2.\n" });
  expect(await project.refusal({ to: "base" })).toContain("a secret never goes into a layer");
});
