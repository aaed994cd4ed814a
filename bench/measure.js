import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { tool } from "../test/support/tools.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { rows: { type: "string", default: "" }, peer: { type: "boolean" }, "one-node": { type: "boolean" } },
});

export const PARTS = positionals;
export const HAS_PEER = options.peer;
/** Whether `--rows` lets the row with this name run. */
export const isChosen = (row) => new RegExp(options.rows, "i").test(row);

function nodeAt(path) {
  const version = String(spawnSync(path, ["--version"]).stdout).trim();
  return { path, version, name: `Node ${/\d+/.exec(version)}` };
}

/** The Node that runs the benchmark, and the one that runs actions. */
export const NODES = [process.execPath, ...(options["one-node"] ? [] : [tool("node")])].map(nodeAt);
let current = NODES[0];

/** Runs `task` once for each of `NODES`, which `node` and `cli` then start. */
export async function onEachNode(task) {
  const results = [];
  for (current of NODES) results.push(await task());
  current = NODES[0];
  return results;
}

export const BUNDLE = resolve(process.env.BENCH_BUNDLE ?? fileURLToPath(new URL("../dist", import.meta.url)));
export const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 5);

const scratch = mkdtempSync(join(tmpdir(), "stagefreight-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export const newDirectory = () => mkdtempSync(join(scratch, "d"));

// A bare environment: NODE_EXTRA_CA_CERTS, for one, slows every Node start and would flatter the ratios.
export const ENV = {
  PATH: process.env.PATH,
  HOME: scratch,
  TREELAY_CACHE_DIR: join(scratch, "cache"),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_AUTHOR_NAME: "bench",
  GIT_AUTHOR_EMAIL: "bench@example.com",
  GIT_COMMITTER_NAME: "bench",
  GIT_COMMITTER_EMAIL: "bench@example.com",
};

/** Runs a program to its end and gives its output. Any exit but `code` stops the benchmark. */
export async function exec(program, args, { cwd, env, code: expected = 0 } = {}) {
  const child = spawn(program, args, { cwd, env: { ...ENV, ...env }, stdio: ["ignore", "pipe", "pipe"] });
  const output = { stdout: [], stderr: [] };
  for (const name of ["stdout", "stderr"]) child[name].on("data", (chunk) => output[name].push(chunk));
  const [code] = await once(child, "close");
  const [stdout, stderr] = [output.stdout, output.stderr].map((chunks) => Buffer.concat(chunks).toString());
  if (code !== expected) throw new Error(`${program} ${args.join(" ")} exited with ${code}:\n${stdout}${stderr}`);
  return stdout;
}

export const node = (args, options) => exec(current.path, args, options);
export const cli = (args, options) => node([join(BUNDLE, "cli.js"), ...args], options);
export const git = (cwd, ...args) => exec("git", args, { cwd });

/** As `cli`, with the peak memory of its Node process in MB, and its CPU time in milliseconds. */
export async function cliWithPeak(args, { cwd, env }) {
  const probe = join(newDirectory(), "peak.cjs");
  writeFileSync(
    probe,
    `process.on("exit", () => require("fs").writeFileSync(__filename + ".json", JSON.stringify(process.resourceUsage())));`,
  );
  const stdout = await cli(args, { cwd, env: { ...env, NODE_OPTIONS: `--require ${probe}` } });
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(readFileSync(`${probe}.json`, "utf8"));
  return { stdout, peak: Math.round(maxRSS / 1024), cpu: (userCPUTime + systemCPUTime) / 1000 };
}

export async function copyOf(directory) {
  const copy = join(newDirectory(), "copy");
  await exec("cp", ["-a", directory, copy]);
  return copy;
}

/**
 * Times contenders in turn, round after round, and gives each one's median in milliseconds. A contender is
 * `{ prepare?, run, check?, rounds? }`. Only `run` is timed; it gets what `prepare` gave, and `check` gets both.
 */
export async function race(contenders, rounds = ROUNDS) {
  const times = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      if (round >= (contender.rounds ?? rounds)) continue;
      const input = await contender.prepare?.();
      // Writes left over from the preparation would be charged to the run.
      spawnSync("sync");
      const start = performance.now();
      const output = await contender.run(input);
      times[name].push(performance.now() - start);
      await contender.check?.(input, output);
    }
  }
  const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  return Object.fromEntries(Object.entries(times).map(([name, values]) => [name, median(values)]));
}

/** As `race`, once on each Node. The peer is not ours to start, so it runs with the first alone. */
export function raceNodes({ copier, ...ours }, rounds) {
  return onEachNode(() => race({ ...ours, ...(copier && current === NODES[0] && { copier }) }, rounds));
}

export const ratio = (time, floor) => (time ? `${(time / floor).toFixed(time / floor < 10 ? 2 : 0)}×` : "not run");
export const milliseconds = (time) => `${Math.round(time)} ms`;

export function printTable(header, rows) {
  if (rows.length === 0) return;
  console.log(`\n${[header, header.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n")}`);
}
