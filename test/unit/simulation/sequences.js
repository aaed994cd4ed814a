import fc from "fast-check";
import { KEYS, PATHS } from "./files.js";
import { Life, play } from "./life.js";

const one = fc.constantFrom;
const step = (name, ...args) => fc.tuple(fc.constant(name), ...args);
const weighted = (...rows) => fc.oneof(...rows.map(([weight, arbitrary]) => ({ weight, arbitrary })));

/** Most steps meet in one file, `focus`, or few would have anything to do with each other. */
function stepsAround(focus, hasWaves) {
  const name = weighted([3, one(focus)], [2, one(...Object.keys(PATHS))]);
  const key = one(0, 0, 0, 1, 1, 2);
  const which = one("", "conflicts", "ci");
  const side = one("keep", "take");
  const age = one(0, 0, 0, 1, 1, 2);
  const write = one(0, 1, 1, 1, 2, 3);
  const keepBranch = fc.boolean();
  const policy = weighted(
    [9, step("policySets", name, key)],
    [3, step("policySets", one("ab", "ac", "bc", "bd"), key)],
    [2, step("policyConfigures", name, key)],
    [1, step("policyRemoves", name, key)],
    [2, step("policyRenames", name)],
    [1, step("policyDrops", name)],
    [8, step("policyReverts", age)],
    [1, step("policyRegroups")],
  );
  const repo = weighted(
    [9, step("repoSets", name, key, one(...KEYS))],
    [1, step("repoRemoves", name, key)],
    [4, step("repoCopies", name, key)],
    [1, step("repoMoves", name)],
    [1, step("repoDeletes", name)],
    [9, step("repoReverts", age)],
  );
  const branch = weighted(
    [
      12,
      step(
        "merge",
        which,
        one("squash", "merge", "rebase"),
        fc.record({ keepBranch, anyway: one(false, false, true) }),
      ),
    ],
    [2, step("close", which, fc.record({ keepBranch }))],
    [2, step("reopen")],
    [4, step("personSets", which, name, key, one("commit", "commit", "amend"))],
    [2, step("botPushes", which)],
    [4, step("updateBranch", which, one("merge", "rebase"))],
    [6, step("tick", side)],
    [4, step("resolve", side)],
  );
  const run = weighted(
    [16, step("run")],
    [8, step("preview")],
    [1, step("run", one("own"), one("fleet"))],
    [1, step("run", one("fleet"), one("own"))],
    [3, step("kill", write)],
    [1, step("race", write, one("fleet", "own"))],
    [2, step("during", write, branch)],
  );
  const any = weighted([3, policy], [2, repo], [4, branch]);
  if (!hasWaves) return { policy, repo, branch, run, any, rollout: [] };
  // A satellite's own run knows nothing of waves.
  const isFleetRun = (each) => !each.includes("own");
  const rollout = [weighted([3, step("canaryCatchesUp")], [1, step("canaryMerges")], [1, policy])];
  return { policy, repo, branch, run: run.filter(isFleetRun), any, rollout };
}

const ROUNDS = 5;
const DRAWS_PER_STEP = 8;

/** Each forge gets eight seeds in turn, and so every setup. */
export const providerOf = (seed) => (seed & 8 ? "gitlab" : "github");

/** Plays the sequence of a seed. If that breaks an invariant, it gives the error and the steps up to it. */
export async function simulate(world, seed) {
  let draws = 0;
  const draw = (arbitrary) => fc.sample(arbitrary, { seed: seed * 1000 + draws++, numRuns: 1, unbiased: true })[0];
  const setup = draw(one("pulls", "groups", "pulls", "groups", "direct", "plain"));
  const settings = {
    setup: { 3: "waves", 5: "wavesAlone", 7: "twoGroups" }[seed % 8] ?? setup,
    overHttp: seed % 25 === 0,
  };
  const life = await Life.begin(world, settings);
  const { policy, repo, branch, run, any, rollout } = stepsAround(draw(one("a", "b", "c")), world.hasWaves);
  const takeOneOf = async (steps) => {
    for (let tries = 0; tries < DRAWS_PER_STEP; tries++) if (await life.take(draw(steps))) return;
  };
  try {
    for (const steps of [repo, policy, any, ...rollout, run]) await takeOneOf(steps);
    for (let round = 1; round < ROUNDS; round++) {
      for (const steps of [...[branch, any, any].slice(0, draw(one(2, 3))), ...rollout]) await takeOneOf(steps);
      await takeOneOf(round < ROUNDS - 1 ? run : step("run"));
    }
    return undefined;
  } catch (error) {
    return { ...settings, steps: life.steps, error };
  }
}

/** Leaves out each step without which the same invariant breaks. */
export async function shrink(world, failure) {
  let least = failure;
  for (let index = failure.steps.length - 1; index >= 0; index--) {
    const steps = least.steps.toSpliced(index, 1);
    const error = await play(world, { ...least, steps }).then(
      () => undefined,
      (thrown) => thrown,
    );
    if (error && error.invariant === failure.error.invariant) least = { ...least, steps, error };
  }
  return least;
}
