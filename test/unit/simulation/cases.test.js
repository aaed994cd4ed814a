// Sequences that once broke an invariant, cut down to the steps that matter. Each ends with a run.
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, CONFLICTS } from "../../support/fleet.js";
import { conflictsIn, tokensOf } from "./files.js";
import { play } from "./life.js";
import { World } from "./world.js";

let world;
beforeAll(async () => {
  world = await World.start();
  return world.forge.stop;
});

const parseWord = (word) => (/^\d/.test(word) ? Number(word) : word.replace(/^main$/, ""));
/** Steps are written as `policySets a 0, run`. */
const parse = (steps) => steps.split(/,\s+/).map((step) => step.split(" ").map(parseWord));

/** The last status, and what merging `branch` would add and leave open. */
async function after(steps, { setup, branch = BRANCH } = {}) {
  const { row } = await play(world, { setup, steps: parse(steps) });
  const { repo } = world;
  const files = repo.tip(branch) ? repo.filesIn(repo.merged(branch)) : repo.files();
  const adds = [...tokensOf(files)].filter((token) => !tokensOf(repo.files()).has(token)).sort();
  return { status: row.status, adds, conflicts: conflictsIn(files) };
}

describe("a branch with a person's commits", () => {
  it("is a conflict if they edited the very change that is withdrawn, and a tick answers it", async () => {
    const steps = "policySets b 0, run, personSets main b 0, policyReverts";
    expect(await after(steps)).toEqual({ status: "conflict", adds: ["r11"], conflicts: ["b.yml"] });
    expect(await after(`${steps}, run, tick keep`)).toEqual({ status: "in-sync", adds: ["r11"], conflicts: [] });
    expect(world.offers()).toMatchObject([{ draft: false }]);
  });

  describe.each(["a", "b", "c"])("that edit %s beside a conflict", (name) => {
    const steps = `repoSets ${name} 0, policySets ${name} 0, run, personSets conflicts ${name} 1`;
    const on = { branch: CONFLICTS };
    it("loses the markers when the change is withdrawn", async () => {
      expect(await after(`${steps}, policyReverts`, on)).toEqual({ status: "in-sync", adds: ["r12"], conflicts: [] });
    });
    it("gets the policy's newer side", async () => {
      expect(await after(`${steps}, policySets ${name} 0`, on)).toMatchObject({ adds: ["p13", "r12"] });
    });
  });

  it("loses a note on a dropped file when the policy has the file again", async () => {
    const steps = "policyDrops a, policySets b 1, run, policyReverts 1, run, personSets main a 1, policyDrops a, run";
    expect(await after(`${steps}, policyReverts`)).toMatchObject({ adds: ["p10", "r11"], conflicts: [] });
  });

  it("loses our earlier lines when the policy drops the file that they edited, and adds it again", async () => {
    const steps = "policySets a 1, run, personSets main a 2, policyDrops a, run, policySets a 0";
    expect(await after(steps)).toEqual({ status: "updated", adds: ["p12", "r11"], conflicts: [] });
  });

  it("keeps their edit to a file that the policy has moved since", async () => {
    const steps = "policySets ab 0, run, personSets main a 2, policyRenames a, run, repoSets b 0";
    expect(await after(steps)).toMatchObject({ adds: ["p10", "p11", "r12"], conflicts: ["b.yml"] });
  });

  it("loses our change to a file that the policy then drops, though the repo has edited that", async () => {
    const steps = "repoSets c 1, policySets c 0, run, botPushes main, policyDrops c";
    expect(await after(steps)).toEqual({ status: "conflict", adds: ["r12"], conflicts: ["ci/c.json"] });
  });

  it("is pushed only once after the repo reverts an earlier change to the same file", async () => {
    const steps = `policySets a 2, run, merge main, repoSets a 0, policySets a 0, run, resolve take,
      policyReverts 1, repoReverts`;
    expect(await after(steps, { setup: "plain", branch: CONFLICTS })).toMatchObject({ adds: ["p12"] });
  });

  it("is pushed only once after the repo reverts an answer that the branch had taken in", async () => {
    const steps = `repoSets a 0 2, policyConfigures a 0, run, resolve keep, personSets main a 0, merge conflicts,
      updateBranch main, repoReverts, policySets ab 1, run, resolve keep, policyRemoves a 1`;
    expect(await after(steps)).toEqual({ status: "updated", adds: ["p14", "r12"], conflicts: [] });
  });

  it("keeps their edit to a file whose change was declined earlier", async () => {
    const steps = "policySets a 0, run, close main, policySets b 0, run, personSets main a 2";
    expect(await after(steps)).toMatchObject({ adds: ["p11", "r12"] });
  });

  it("keeps their edit when another file goes back to a version that was declined", async () => {
    const steps = "policySets b 1, run, close main, policySets a 0, policySets b 0, run, personSets main a 0";
    expect(await after(`${steps}, policyReverts`)).toMatchObject({ adds: ["r13"] });
  });

  it("shows a clash with the base as a conflict that a tick answers", async () => {
    const steps = "policySets a 0, run, botPushes main, repoSets a 0, run, tick take";
    expect(await after(steps)).toEqual({ status: "updated", adds: ["p10", "r11"], conflicts: [] });
  });

  it("joins the base when only the forge finds a conflict", async () => {
    world.followDirectories(true);
    onTestFinished(() => world.followDirectories(false));
    const steps = "policySets d 0, run, botPushes main, repoMoves c";
    expect(await after(steps)).toEqual({ status: "updated", adds: ["p10", "r11"], conflicts: [] });
  });

  it("follows the policy with its markers while it waits for a person to merge the base", async () => {
    const steps = "repoSets b 0, policySets b 0, run, personSets conflicts a 0, repoSets a 0, policySets b 0";
    await play(world, { steps: parse(steps) });
    expect([...tokensOf(world.repo.files(CONFLICTS))].sort()).toEqual(["p14", "p2", "r10", "r12"]);
  });

  it("still merges after the repo reverts an earlier pull request", async () => {
    const steps = "policySets a 0, run, merge main, policySets b 0, run, personSets main b 1, repoReverts";
    expect(await after(steps)).toEqual({ status: "updated", adds: ["p11", "r12"], conflicts: [] });
  });

  it("follows the policy ahead of an earlier wave in a file that they edited, and waits for review", async () => {
    const steps = "policySets a 0, canaryCatchesUp, run, personSets main a 2, policySets a 0";
    expect(await after(steps, { setup: "waves" })).toEqual({ status: "updated", adds: ["p12", "r11"], conflicts: [] });
    expect(world.offers()[0].body).toContain("It will not merge by itself. An earlier wave does not have this change.");
  });

  it("keeps their edit to a renamed file when the policy takes the rename back ahead of an earlier wave", async () => {
    const steps = "policyRenames a, canaryCatchesUp, run, personSets main a 1, policySets a 0, policyReverts 1";
    expect(await after(steps, { setup: "waves" })).toEqual({ status: "updated", adds: ["p11", "r10"], conflicts: [] });
  });

  it("loses a file that they did not edit while its newer version waits for an earlier wave", async () => {
    const steps = "policySets a 0, canaryCatchesUp, run, botPushes main, policySets a 0";
    expect(await after(steps, { setup: "waves" })).toEqual({ status: "skipped", adds: ["r11"], conflicts: [] });
  });

  it("follows a rename of a file that the repo has moved, and its revert", async () => {
    const steps =
      "repoMoves b, policySets b 1, policyRenames b, run, personSets main b 2, policyReverts, policySets b 0";
    expect(await after(steps)).toEqual({ status: "updated", adds: ["p10", "p12", "r11"], conflicts: [] });
  });

  it("gives a file up to another branch on which a person has edited it", async () => {
    const steps = "repoSets c 0, policySets c 0, run, botPushes conflicts, policySets d 0, run, personSets ci c 0";
    expect(await after(steps, { setup: "groups", branch: CONFLICTS })).toMatchObject({ adds: ["r12"], conflicts: [] });
  });

  it("does not get a key twice from the base while the file has markers", async () => {
    const steps = "policySets c 2, run, personSets main c 0, repoSets c 2 1, policySets c 0";
    const { row } = await play(world, { steps: parse(steps) });
    expect(row.status).toBe("conflict");
    expect(world.repo.files(BRANCH)["ci/c.json"].match(/"c2"/g)).toHaveLength(1);
  });

  it("is pushed only once for a file that a direct commit has changed since", async () => {
    const steps = "repoSets c 0 2, policySets c 0, policySets b 0, run, policySets bc 1, resolve keep";
    expect(await after(steps, { setup: "direct", branch: CONFLICTS })).toMatchObject({ adds: ["p13", "p14"] });
  });

  it("counts as merged after a squash into a file that the repo had moved", async () => {
    const steps = parse("repoSets b 0, policySets b 0, run, resolve take, repoMoves b");
    steps.push(["merge", "conflicts", "squash", { keepBranch: true }], ["policyRenames", "b"], ["preview"]);
    await play(world, { steps });
    expect(world.offers()).toMatchObject([{ branch: BRANCH, draft: false }]);
  });

  it("takes the config, and leaves a conflict of the same commit to its own pull request", async () => {
    const steps = "policySets b 0, run, botPushes main, repoSets a 0, policyConfigures a 0";
    expect(await after(steps)).toEqual({ status: "conflict", adds: ["p10", "r11"], conflicts: [] });
  });

  it("does not say that a tick has answered a conflict that has grown since", async () => {
    const steps = `repoSets c 0, policySets c 1, run, personSets main c 1, policySets c 0, run,
      tick keep, policySets c 1`;
    expect(await after(steps)).toMatchObject({ status: "conflict", conflicts: ["ci/c.json"] });
    expect(world.offers()[0].body).not.toContain("has the answer");
  });

  it("builds on a change that came by another pull request", async () => {
    const steps = "policySets c 0, policySets a 0, run, botPushes main, merge ci, policySets ac 0";
    expect(await after(steps, { setup: "groups" })).toMatchObject({ adds: ["p13", "p14", "r12"], conflicts: [] });
  });
});

it("knows its own commit when a rename leaves the pack as it was", async () => {
  expect(await after("policyRenames c, run, policyReverts")).toEqual({ status: "in-sync", adds: [], conflicts: [] });
  expect(world.offers()).toEqual([]);
});

it("declines a file with the main pull request, though a group's with a higher number brought it before", async () => {
  const steps = "policySets c 1, policySets a 0, run, merge ci, policySets ac 0, run, close main";
  expect(await after(steps, { setup: "groups" })).toEqual({ status: "declined", adds: [], conflicts: [] });
  expect(world.offers()).toEqual([]);
});

describe("a revert in the repo", () => {
  it("declines both halves of a later rename to that path, so the file is not just deleted", async () => {
    const steps = "policySets d 0, run, merge main, repoReverts, policyRenames d, run, merge main, policyReverts";
    expect(await after(steps)).toEqual({ status: "declined", adds: [], conflicts: [] });
    expect(world.offers()).toEqual([]);
  });

  it.each(["pulls", "direct"])("declines a resolved conflict, also after later changes, with %s", async (setup) => {
    const steps = `repoSets c 0, policySets c 0, run, resolve take, merge conflicts,
      policySets b 0, run, merge main, repoReverts 1`;
    expect(await after(steps, { setup })).toEqual({ status: "declined", adds: [], conflicts: [] });
  });

  it.each(["pulls", "plain"])("holds though a person has edited that file on our branch, with %s", async (setup) => {
    const steps = "policySets a 1, run, merge main, policySets b 1, run, personSets main a 0, repoReverts";
    expect(await after(steps, { setup })).toEqual({ status: "updated", adds: ["p11", "r12"], conflicts: [] });
  });

  it("ties the reverted commit's files together again at once", async () => {
    const steps = `policyConfigures b 0, canaryCatchesUp, run, merge main,
      policyConfigures c 1, policySets b 0, canaryCatchesUp, run, repoReverts, policySets c 1`;
    expect(await after(steps, { setup: "wavesAlone" })).toEqual({ status: "skipped", adds: [], conflicts: [] });
  });
});
