import { expect, it } from "vitest";
import { sharedConflicts } from "../../../src/core/fleet/shared-conflicts.js";

it.each([
  ["a key", ["/jobs/e2e/runs-on"], ["ci.yml#/jobs/e2e/runs-on"]],
  ["no list item, whose index a later change gives to another", ["/jobs/test/steps/3/run"], []],
  ["nothing that settles only a part", ["/name", "/jobs/test/steps/-"], []],
])("suggests for prefer %s", (_, keys, rules) => {
  const row = { files: [{ path: "ci.yml", change: "conflict", keys, sides: { kind: "lines", hunks: [] } }] };
  expect(sharedConflicts([row, row])).toMatchObject([{ keys, rules }]);
});
