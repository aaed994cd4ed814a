import { expect, it } from "vitest";
import { gather, onDemand, runWithLoads } from "../../src/core/need.js";

it("loads what many items need in one round", async () => {
  const values = [1, 2, 3].map((value) => onDemand(async () => value));
  let rounds = 0;
  const read = () => ++rounds && gather(values, (value) => value());
  expect(await runWithLoads(read)).toEqual([1, 2, 3]);
  expect(rounds).toBe(2);
});

it("stops code that forgets what it has loaded", async () => {
  await expect(runWithLoads(() => onDemand(async () => 1)())).rejects.toThrow("still missing");
});
