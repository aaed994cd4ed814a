// `SIMULATE=2000` plays that many sequences, from the seed `SIMULATE_FROM`.
import { beforeAll, it } from "vitest";
import { providerOf, shrink, simulate } from "./sequences.js";
import { World } from "./world.js";

const { SIMULATE = 15, SIMULATE_FROM = 10 } = process.env;
const seeds = Array.from({ length: Number(SIMULATE) }, (_, index) => Number(SIMULATE_FROM) + index);

const worlds = {};
beforeAll(async () => {
  for (const provider of ["github", "gitlab"]) worlds[provider] = await World.start(provider);
  return () => Promise.all(Object.values(worlds).map(({ forge }) => forge.stop()));
});

it.each(seeds)("keeps every invariant through the sequence of seed %i", { timeout: 600_000 }, async (seed) => {
  const world = worlds[providerOf(seed)];
  const failure = await simulate(world, seed);
  if (!failure) return;
  const { setup, error } = await shrink(world, failure);
  throw new Error(`On ${providerOf(seed)}, with the setup "${setup}":`, { cause: error });
});
