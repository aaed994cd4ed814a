import { expect, it } from "vitest";
import { resolvedSentences } from "../../../src/report/auto-resolved.js";
import { Project } from "./project.js";

const workflow = (checkout, lint) =>
  `test:\n  - uses: actions/checkout@${checkout}\n${lint ? `lint:\n  - uses: acme/lint@${lint}\n` : ""}`;

it("names each race, its winner, and each block that stays removed", async () => {
  const project = await Project.from({ "ci.yml": workflow("v3", "v1") }, { "ci.yml": workflow("v4") });
  const [file] = (await project.update({ "ci.yml": workflow("v5", "v2") })).files;
  expect(project.files).toEqual({ "ci.yml": workflow("v5") });
  expect(file).toMatchObject({
    change: "merged",
    races: [{ name: "actions/checkout", pointer: "/test/0/uses", repo: "v4", template: "v5", winner: "template" }],
    skipped: [{ pointer: "/lint" }],
  });
  expect(resolvedSentences(file)).toEqual([
    "actions/checkout: the template's v5 wins over the repo's v4",
    "/lint: skipped a new version, as the repo has removed it",
  ]);
});

it("lists a file as skipped, once, if none of the template's change applies", async () => {
  const project = await Project.from({ ".nvmrc": "18\n" }, { ".nvmrc": "24\n" });
  expect((await project.update({ ".nvmrc": "22\n" })).files).toMatchObject([
    { change: "skipped", races: [{ repo: "24", template: "22", winner: "repo" }] },
  ]);
  expect(project.files).toEqual({ ".nvmrc": "24\n" });
  expect((await project.update({ ".nvmrc": "22\n" })).files).toEqual([]);
});

it("still moves such a file with the template", async () => {
  const text = (tag) => `FROM node:${tag}\nCOPY . .\nRUN npm ci\nRUN npm test\n`;
  const project = await Project.from({ Dockerfile: text(18) }, { Dockerfile: text(24) });
  const { changes } = await project.update({ "ci/Dockerfile": text(22) });
  expect(changes).toEqual({ Dockerfile: "deleted", "ci/Dockerfile": "merged" });
  expect(project.files).toEqual({ "ci/Dockerfile": text(24) });
});
