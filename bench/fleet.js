// reconcile of 40 local satellites that all change, beside a bare git loop and a copier loop, two at a time.
import assert from "node:assert/strict";
import { join } from "node:path";
import pLimit from "p-limit";
import { readFiles, writeFiles } from "../test/support/files.js";
import { policyConfig } from "../test/support/policy.js";
import { copier, PEER, taggedTemplate } from "./copier.js";
import { cli, exec, git, milliseconds, NODES, newDirectory, printTable, raceNodes, ratio } from "./measure.js";
import { LocalForge } from "./repos.js";
import { assertHolds, editsTo, expectedFiles, layeredTemplate } from "./workload.js";

const FILES = 60;
const BRANCH = "stagefreight-reconcile";
const names = Array.from({ length: 40 }, (_, index) => `service${index}`);

const twoAtATime = (task) => pLimit(2).map(names, (name) => task(name));

class Forge extends LocalForge {
  /** Remembers the repos as they are, and gives a function that puts them back. */
  async snapshot() {
    const saved = join(newDirectory(), "saved");
    await exec("cp", ["-a", this.directory, saved]);
    return async () => {
      await exec("rm", ["-rf", this.directory]);
      await exec("cp", ["-a", saved, this.directory]);
    };
  }

  async check() {
    for (const name of [names[0], names.at(-1)]) {
      const files = readFiles(await this.clone(name, "-b", BRANCH));
      assertHolds(files, expectedFiles(FILES, { name, version: 2, edited: true }));
    }
  }

  /** The shell loop that teams write: clone, change, commit and push each repo. */
  loop(change) {
    const script = `git clone -q "$0" . && ${change} && git commit -qam Change && git push -q origin HEAD:refs/heads/${BRANCH}`;
    return twoAtATime((name) => exec("sh", ["-c", script, `${this.url}/acme/${name}.git`], { cwd: newDirectory() }));
  }
}

const edit = (clone, name) => writeFiles(clone, editsTo(readFiles(clone), FILES, name));

async function governedFleet() {
  const forge = new Forge();
  await twoAtATime((name) => forge.create(name, (clone) => writeFiles(clone, { "README.md": `# ${name}\n` })));
  const repos = Object.fromEntries(names.map((name) => [name, { at: `acme/${name}`, values: { name } }]));
  const config = policyConfig({ provider: "git", url: forge.url }, { template: "leaf", repos });
  const policy = await forge.create("policy", (clone) =>
    writeFiles(clone, { ".stagefreight.yml": config, ...layeredTemplate(FILES, 1) }),
  );
  const reconcile = () => cli(["governance", "reconcile", "--json"], { cwd: policy });
  await reconcile();
  await twoAtATime(async (name) => {
    const clone = await forge.clone(name, "-b", BRANCH);
    await forge.push(edit(clone, name));
    await git(clone, "push", "-q", "origin", `:${BRANCH}`);
  });
  await forge.push(writeFiles(policy, layeredTemplate(FILES, 2)));
  return { forge, reconcile };
}

async function copiedFleet() {
  const forge = new Forge();
  const template = await taggedTemplate(FILES);
  await twoAtATime((name) =>
    forge.create(name, async (clone) => {
      await copier(["copy", "--vcs-ref", "v1", "--data", `name=${name}`, template, clone]);
      edit(clone, name);
    }),
  );
  return forge;
}

export async function run() {
  const { forge, reconcile } = await governedFleet();
  const prepare = await forge.snapshot();
  const copied = PEER ? await copiedFleet() : undefined;
  const times = await raceNodes({
    floor: { prepare, run: () => forge.loop("echo change >> README.md") },
    ours: {
      prepare,
      run: reconcile,
      check(_, output) {
        assert.equal(JSON.parse(output).satellites.filter(({ status }) => status === "opened").length, names.length);
        return forge.check();
      },
    },
    ...(copied && {
      copier: { rounds: 1, run: () => copied.loop(`"${PEER}" update --defaults --quiet`), check: () => copied.check() },
    }),
  });
  const job = `reconcile, ${names.length} satellites of ${FILES} files`;
  const [first] = times;
  const ratios = [
    ...times.map(({ ours, floor }) => ratio(ours, floor)),
    ...(PEER ? [ratio(first.copier, first.floor)] : []),
  ];
  printTable(
    ["Local fleet", "Floor", ...NODES.map(({ name }) => name), ...(PEER ? ["copier"] : [])],
    [[job, milliseconds(first.floor), ...ratios]],
  );
}
