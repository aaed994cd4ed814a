// How many edits merge hands-off, and how fast a large lockfile does, beside `git merge-file`. Runs alone too.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { writeFiles } from "../test/support/files.js";
import { disjointEdits } from "../test/unit/merge/edits.js";
import { parsed, reformattedLines } from "../test/unit/merge/oracle.js";
import { lockfile } from "../test/unit/merge/samples.js";
import { BUNDLE, cli, ENV, exec, milliseconds, newDirectory, printTable, race, ratio } from "./measure.js";

const CASES = 1000;
const LOCKFILES = { json: "package-lock.json", yaml: "pnpm-lock.yaml", toml: "Cargo.lock" };

/** An app that was compiled from the `base` files and edited into `repo`, with its template now at `template`. */
async function divergedApp(cases) {
  const root = newDirectory();
  const [layer, app] = [join(root, "layer"), join(root, "app")];
  const filesOf = (side) => Object.fromEntries(cases.map((each) => [each.path, each[side]]));
  await cli(["compile", writeFiles(layer, filesOf("base")), app]);
  writeFiles(layer, filesOf("template"));
  return writeFiles(app, filesOf("repo"));
}

function gitArguments({ repo, base, template }) {
  const directory = writeFiles(newDirectory(), { repo, base, template });
  return ["merge-file", "-p", ...["repo", "base", "template"].map((side) => join(directory, side))];
}

function judge(example, result) {
  if (/^<{7} /m.test(result)) return "conflict";
  try {
    if (!isDeepStrictEqual(parsed(result, example.format), parsed(example.expected, example.format))) return "wrong";
  } catch {
    return "wrong";
  }
  return result === example.expected || reformattedLines(example, result).length === 0 ? "right" : "reformatted";
}

async function mergeRates() {
  const cases = fc
    .sample(disjointEdits, { seed: 1, numRuns: CASES })
    .map((each, index) => ({ ...each, path: `${index}/${each.path}` }));
  const app = await divergedApp(cases);
  // A conflict exits with 1, and is counted below.
  const update = spawnSync(process.execPath, [join(BUNDLE, "cli.js"), "update", app], { env: ENV, encoding: "utf8" });
  if (update.status !== 0 && update.status !== 1) throw new Error(update.stderr);
  const tools = {
    stagefreight: ({ path }) => readFileSync(join(app, path), "utf8"),
    "git merge-file": (example) => spawnSync("git", gitArguments(example), { env: ENV, encoding: "utf8" }).stdout,
  };
  return Object.entries(tools).map(([tool, merge]) => {
    const verdicts = cases.map((example) => judge(example, merge(example)));
    const count = (verdict) => verdicts.filter((each) => each === verdict).length;
    return [tool, `${(100 * (1 - count("conflict") / CASES)).toFixed(1)}%`, count("wrong"), count("reformatted")];
  });
}

async function lockfileTimes(format, lines) {
  const withBumps = (...places) =>
    lockfile(format, lines, (index) => (places.includes(index % 25) ? "2.0.0" : "1.0.0"));
  const example = { path: LOCKFILES[format], base: withBumps(), repo: withBumps(3), template: withBumps(14) };
  const expected = withBumps(3, 14);
  const check = (text) => {
    if (text !== expected) throw new Error(`${example.path} was merged wrongly.`);
  };
  const small = { path: "notes.txt", base: "a\nb\nc\n", repo: "A\nb\nc\n", template: "a\nb\nC\n" };
  const update = (app) => cli(["update", app]);
  const times = await race({
    git: { prepare: () => gitArguments(example), run: (args) => exec("git", args), check: (_, text) => check(text) },
    startUp: { prepare: () => divergedApp([small]), run: update },
    ours: {
      prepare: () => divergedApp([example]),
      run: update,
      check: (app) => check(readFileSync(join(app, example.path), "utf8")),
    },
  });
  const name = `${example.path}, ${lines.toLocaleString("en")} lines`;
  return [
    name,
    ...[times.git, times.startUp, times.ours].map(milliseconds),
    ratio(times.ours - times.startUp, times.git),
  ];
}

export async function run() {
  printTable([`${CASES} seeded edits to different keys`, "Merged", "Wrong", "Reformatted"], await mergeRates());
  const rows = [];
  for (const format of Object.keys(LOCKFILES)) rows.push(await lockfileTimes(format, 50_000));
  printTable(
    ["Edited on both sides", "git merge-file", "Start-up", "stagefreight update", "Past start-up, to git"],
    rows,
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await run();
