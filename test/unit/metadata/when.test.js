import { expect, it } from "vitest";
import { hubOrigin } from "../../../src/adapters/registries/docker-hub.js";
import { fromPlain } from "../../../src/core/data/node.js";
import { applies } from "../../../src/core/metadata/when.js";

const config = fromPlain({
  git: { branches: { trunk: "^(main|master)$", broken: "(" }, tags: { stable: { pattern: "^v[\\d.]+$" } } },
});
const push = (branch) => ({ branch, tags: [], events: ["push"] });
const tag = (name) => ({ tags: [name], events: ["tag"] });

function holds(conditions, trigger) {
  const when = [conditions].flat().map((each) => ({ branches: [], tags: [], events: [], ...each }));
  return applies({ when, node: fromPlain({}) }, config, trigger);
}

it.each([
  [[], push("any"), true],
  [{ branches: ["main"] }, push("main"), true],
  [{ branches: ["main"] }, push("maintenance"), false],
  [{ branches: ["main"] }, tag("v1"), false],
  [{ branches: ["trunk"] }, push("master"), true],
  [{ branches: ["release/*"] }, push("release/1"), true],
  [{ branches: ["re:^rel"] }, push("release/1"), true],
  [{ branches: ["!trunk"] }, push("main"), false],
  [{ branches: ["!trunk"] }, push("next"), true],
  [{ branches: ["main"], events: ["push", "tag"] }, tag("v1"), true],
  [{ branches: ["main"], events: ["tag"] }, push("main"), false],
  [{ tags: ["stable"], events: ["tag"] }, tag("v1.2.0"), true],
  [{ tags: ["stable"], events: ["tag"] }, tag("v1.2.0-rc1"), false],
  [{ tags: ["stable"] }, push("main"), false],
  [[{ events: ["schedule"] }, { branches: ["main"] }], push("main"), true],
])("%j on %j is %j", (conditions, trigger, expected) => {
  expect(holds(conditions, trigger)).toBe(expected);
});

it("names a pattern that is no regular expression", () => {
  expect(() => holds({ branches: ["broken"] }, push("main"))).toThrow(/Invalid regular expression/);
});

it.each([
  [undefined, "https://hub.docker.com"],
  ["docker.io", "https://hub.docker.com"],
  ["https://index.docker.io/v1/", "https://hub.docker.com"],
  ["docker.io.example", "https://docker.io.example"],
  ["http://127.0.0.1:5000", "http://127.0.0.1:5000"],
])("finds Docker Hub's API for %s", (url, origin) => {
  expect(hubOrigin(url)).toBe(origin);
});
