// compile and update, beside `node -e 0` plus `cp -a` of the template, and beside copier.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readFiles, writeFiles } from "../test/support/files.js";
import { copier, PEER, taggedTemplate } from "./copier.js";
import {
  cli,
  copyOf,
  exec,
  git,
  isChosen,
  milliseconds,
  NODES,
  newDirectory,
  node,
  printTable,
  ROUNDS,
  raceNodes,
  ratio,
} from "./measure.js";
import { commitAll } from "./repos.js";
import { assertHolds, editsTo, expectedFiles, HEAVY_YAML, layeredTemplate } from "./workload.js";

const BARE = fileURLToPath(new URL("bare.cjs", import.meta.url));

/** With `shares` of YAML other than the usual ones, copier is left out. */
async function measure(count, shares) {
  const size = `${count.toLocaleString("en")} files${shares ? ", three times the YAML" : ""}`;
  if (!isChosen(size)) return [];
  const ownRounds = count > 100 ? ROUNDS : ROUNDS * 3;
  const hasPeer = PEER && !shares;
  const root = newDirectory();
  const template = writeFiles(join(root, "template"), layeredTemplate(count, 1, shares));
  const tagged = hasPeer && (await taggedTemplate(count));
  const fresh = () => join(newDirectory(), "app");
  const holds = (state) => (app) =>
    assertHolds(readFiles(app), expectedFiles(count, { name: "api", shares, ...state }));
  const floor = {
    prepare: fresh,
    async run(app) {
      await node(["-e", "0"]);
      await exec("cp", ["-a", template, app]);
    },
  };
  const rounds = hasPeer ? (count > 100 ? 1 : 3) : 0;

  const compile = (app) => cli(["compile", join(template, "leaf"), app, "--set", "name=api"]);
  const copy = (app) => copier(["copy", "--vcs-ref", "v1", "--data", "name=api", tagged, app]);
  const compiled = await raceNodes(
    {
      floor,
      bare: { prepare: fresh, run: (app) => node([BARE, template, app]) },
      ours: { prepare: fresh, run: compile, check: holds({ version: 1 }) },
      copier: { prepare: fresh, run: copy, check: holds({ version: 1 }), rounds },
    },
    ownRounds,
  );

  const [ourApp, theirApp] = [fresh(), fresh()];
  await compile(ourApp);
  const edit = (app) => writeFiles(app, editsTo(readFiles(app), count));
  edit(ourApp);
  if (hasPeer) {
    await copy(theirApp);
    await git(theirApp, "init", "-q");
    await commitAll(edit(theirApp), "Start");
  }
  writeFiles(template, layeredTemplate(count, 2, shares));
  const check = holds({ version: 2, edited: true });
  const updated = await raceNodes(
    {
      floor,
      ours: { prepare: () => copyOf(ourApp), run: (app) => cli(["update", app]), check },
      copier: { prepare: () => copyOf(theirApp), run: (app) => copier(["update"], app), check, rounds },
    },
    ownRounds,
  );

  // Files that an update has just deleted can slow the next `cp` on ext4, which would flatter the ratio.
  const lowest = NODES.map((_, index) => Math.min(compiled[index].floor, updated[index].floor));
  return Object.entries({ compile: compiled, update: updated }).map(([job, times]) => [
    `${job}, ${size}`,
    lowest.map(milliseconds).join(", "),
    ...times.map(({ ours }, index) => ratio(ours, lowest[index])),
    times[0].bare ? ratio(times[0].bare, lowest[0]) : "",
    ...(PEER ? [ratio(times[0].copier, lowest[0])] : []),
  ]);
}

export async function run() {
  const rows = [...(await measure(60)), ...(await measure(2000)), ...(await measure(2000, HEAVY_YAML))];
  printTable(
    ["Directory job", "Floor", ...NODES.map(({ name }) => name), "Bare script", ...(PEER ? ["copier"] : [])],
    rows,
  );
}
