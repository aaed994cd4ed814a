// `init --from` on 100 repos that git must fetch, against a bare blobless fetch of them.
import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import pLimit from "p-limit";
import { repos } from "../examples/repos.js";
import { cliWithPeak, git, milliseconds, newDirectory, printTable, race, ratio } from "./measure.js";
import { importRepo } from "./repos.js";

const COUNT = 100;
const AT_ONCE = 8;
const names = Array.from({ length: COUNT }, (_, index) => `service${index}`);

/** The demo's `api` under another name, with 20 workflows that have drifted and 300 files of source code. */
function filesOf(name, index) {
  const own = Object.entries(repos.api).map(([path, text]) => [path, text.replaceAll("api", name)]);
  const job = (at) =>
    repos.api[".github/workflows/ci.yml"].split("jobs:\n")[1].replace("test:", `job-${"abcdefgh"[at]}:`);
  const workflows = Array.from({ length: 20 }, (_, at) => [
    `.github/workflows/w${at}.yml`,
    `name: ${name}\njobs:\n${Array.from({ length: 6 + ((index + at) % 3) }, (_, each) => job(each)).join("")}`.replaceAll(
      "@v5",
      `@v${4 + (index % 3)}`,
    ),
  ]);
  const code = Array.from({ length: 300 }, (_, at) => [
    `src/part${at % 20}/${at}.js`,
    `// ${name} ${at}\n`.repeat(100),
  ]);
  return [...own, ...workflows, ...code];
}

async function createForge() {
  const forge = newDirectory();
  for (const [index, name] of names.entries()) {
    // Only git finds a repo under this name, so it is fetched as from a server, and not read where it lies.
    await importRepo(join(forge, "acme", `${name}.git.git`), [filesOf(name, index)]);
  }
  return pathToFileURL(forge).href;
}

export async function run() {
  const url = await createForge();
  const clone = ["clone", "-q", "--bare", "--template=", "--depth=1", "--filter=blob:none"];
  const args = [
    "init",
    "--json",
    "--url",
    url,
    "--project",
    "acme/policy",
    "--from",
    ...names.map((name) => `acme/${name}`),
  ];
  let peak;
  const { fetch, init } = await race(
    {
      fetch: {
        prepare: newDirectory,
        run: (cwd) => pLimit(AT_ONCE).map(names, (name) => git(cwd, ...clone, `${url}/acme/${name}.git`)),
      },
      init: {
        prepare: newDirectory,
        run: (cwd) => cliWithPeak(args, { cwd }),
        check(_, result) {
          const [layer] = JSON.parse(result.stdout).draft.layers;
          assert.deepEqual([layer.repos, layer.files.length], [COUNT, 28]);
          peak = result.peak;
        },
      },
    },
    1,
  );
  printTable(
    ["init --from", "Blobless fetch", "Time", "Peak memory"],
    [[`${COUNT} repos`, milliseconds(fetch), ratio(init, fetch), `${peak} MB`]],
  );
}
