import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { githubStarter, gitlabStarter } from "../../../src/core/init/starters.js";
import { documented } from "../../support/documented.js";
import { readFiles } from "../../support/files.js";

it.each([
  ["github", githubStarter()],
  ["gitlab", gitlabStarter()],
])("docs/%s.md shows the file that a new policy repo gets", (page, { path, text }) => {
  expect(documented(page)[path]).toBe(text);
});

it("keeps an odd default branch a plain name in the workflow", () => {
  expect(parse(githubStarter("1.10").text).on.push.branches).toEqual(["1.10"]);
});

it("pastes no input into a component's script", () => {
  const templates = Object.values(readFiles("templates"));
  const scripts = templates.map((text) => Object.values(parse(text.split("\n---\n")[1]))[0].script.join("\n"));
  expect(scripts.length).toBeGreaterThan(0);
  expect(scripts.filter((script) => script.includes("$[["))).toEqual([]);
});

describe("the JSON Schemas", () => {
  const ajv = new Ajv({ strict: false });
  const accepts = (name, text) =>
    ajv.validate(JSON.parse(readFileSync(`schemas/${name}.schema.json`, "utf8")), parse(text));

  it("accept the example policy's config and manifests", () => {
    const files = readFiles("examples/policy");
    const manifests = Object.keys(files).filter((path) => /treelay\.(json|ya?ml)$/.test(path));
    expect(accepts("config", files[".stagefreight.yml"]), ajv.errorsText()).toBe(true);
    expect(manifests.length).toBeGreaterThan(0);
    expect(manifests.filter((path) => !accepts("manifest", files[path]))).toEqual([]);
  });

  it.each([
    ["config", "metadata:\n  title:\norgs:\n", true],
    ["config", "forges: { preset: a.yml }\ngovernance: { stacks: { presets: [a.yml] } }", true],
    ["config", "forges: { hub: { preset: a.yml } }\nlint: { anything: 1 }", true],
    ["config", "forges: { hub: { provider: github } }", false],
    ["config", "governance: { stacks: { a: { tempalte: x } } }", false],
    ["config", "governance: { profiles: {} }", true],
    ["config", "governance: { clusters: {} }", false],
    ["config", "governance: { stacks: { a: { repos: { b: { at: c/d, wave: 0 } } } } }", false],
    ["manifest", "parents:\narrays: by-key", true],
    ["manifest", "arrays: sorted", false],
    ["manifest", "preset: a.yml", false],
    ["sidecar", "op: append\ncontent: x", true],
    ["sidecar", "content: x", false],
    ["sidecar", "- { op: block, id: a, content: x }\n- { op: block, id: b, content: y }", true],
    ["sidecar", "- { op: append, content: x }", false],
  ])("%s: %j is valid: %s", (name, text, isValid) => {
    expect(accepts(name, text)).toBe(isValid);
  });
});
