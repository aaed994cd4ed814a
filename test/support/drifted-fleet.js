// A fleet on a forge double that has drifted as real ones do. The page's test, its picture and the benchmark share it.
import { writeFiles } from "./files.js";
import { policyConfig } from "./policy.js";

const CI = ".github/workflows/ci.yml";
const workflow = (name, run) => `name: ${name}
on: [push, pull_request]
jobs:
  main:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: npm ci
      - run: ${run}
`;
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const prose = (title) => `# ${title}\n\n${"Ask the platform team if anything here is unclear.\n".repeat(25)}`;
const DIRECTORIES = ["docs", "config", "deploy", "deploy/base", "scripts", ".github/ISSUE_TEMPLATE"];

function template(size, isNew) {
  const files = {
    [CI]: workflow("CI", "npm test"),
    ".github/workflows/release.yml": workflow("Release", isNew ? "npm publish --provenance" : "npm publish"),
    ".github/workflows/lint.yml": workflow("Lint", "npm run lint"),
    ".github/dependabot.yml":
      "version: 2\nupdates:\n  - package-ecosystem: npm\n    directory: /\n    interval: weekly\n",
    ".github/CODEOWNERS": "* @acme/platform\n",
    ".dockerignore": "node_modules\n.git\n",
    ".editorconfig": "root = true\n\n[*]\nindent_size = 2\n",
    ".gitattributes": "* text=auto\n",
    ".gitignore": "node_modules\ncoverage\n",
    ".npmrc": "engine-strict=true\n",
    ".nvmrc": isNew ? "24\n" : "22\n",
    Dockerfile: "FROM node:24-slim\nWORKDIR /app\nCOPY . .\nCMD node main.js\n",
    Makefile: "test:\n\tnpm test\n\nlint:\n\tnpm run lint\n",
    "tsconfig.json": json({ compilerOptions: { strict: true, target: "es2022" } }),
    "biome.json": json({ formatter: { lineWidth: 100 } }),
    ...Object.fromEntries(
      ["SECURITY.md", "CONTRIBUTING.md", "CODE_OF_CONDUCT.md", "SUPPORT.md", "LICENSE"].map((name) => [
        name,
        prose(name),
      ]),
    ),
  };
  for (let index = Object.keys(files).length; index < size; index++) {
    files[`${DIRECTORIES[index % DIRECTORIES.length]}/guide-${index}.md`] = prose(`Guide ${index}`);
  }
  return files;
}

/** The share of the edited repos that makes each edit. With no replacement, the file is deleted. */
const EDITS = [
  [0.7, CI, "    steps:", () => "    timeout-minutes: 15\n    steps:"],
  [0.45, "Dockerfile", "WORKDIR", (name) => `LABEL service=${name}\nWORKDIR`],
  [0.35, ".gitignore", "coverage", () => "coverage\n.env.local"],
  [0.25, "tsconfig.json", "es2022", () => "es2024"],
  [0.2, ".github/dependabot.yml", "weekly", () => "daily"],
  [0.15, "SUPPORT.md"],
  [0.12, "Makefile", "lint:", (_, index) => `seed:\n\t./seed --rows ${index}00\n\nlint:`],
  [0.1, "biome.json", "100", () => "120"],
];

const AREAS = "billing search identity catalog orders payments shipping reports".split(" ");
const KINDS = ["api", "web", "worker", "gateway", "admin"];
const nameOf = (index) => `${AREAS[index % 8]}-${KINDS[index % 5]}${index < 40 ? "" : `-${Math.floor(index / 40)}`}`;
/** From 0 to 1, and always the same. */
const chance = (index, salt) => Math.abs(Math.sin(index * 12.9898 + salt * 78.233) * 43758.5453) % 1;

function readRepo({ git }, directory = "") {
  return git.objects.list(git.tip(), directory).flatMap(({ name, mode, id }) => {
    const path = directory ? `${directory}/${name}` : name;
    return mode === "40000" ? readRepo({ git }, path) : [[path, git.objects.read(id)]];
  });
}

/**
 * Writes the policy into `directory`. Of `count` repos with `files` managed files each, those for which `isEdited`
 * holds have edits. The last `behind` have an open pull request, and every other of those a conflict.
 * `cli(args)` runs the CLI in that directory.
 */
export async function driftedFleet(forge, { directory, cli, count, files = 20, isEdited, behind = 0, edits = EDITS }) {
  const locations = Array.from({ length: count }, (_, index) => `acme/${nameOf(index)}`);
  const writePolicy = (satellites, isNew) => {
    const entry = (at, index) => [at.split("/")[1], index % 9 === 4 ? { at, ...excluding } : at];
    const repos = Object.fromEntries(satellites.map(entry));
    const primary = { forge: "hub", project: "acme/policy", branches: { default: "main" } };
    const layer = Object.entries(template(files, isNew)).map(([path, text]) => [`template/${path}`, text]);
    const config = policyConfig(forge, { template: "template", repos }, { repos: { primary } });
    writeFiles(directory, { ".stagefreight.yml": config, ...Object.fromEntries(layer) });
  };
  const excluding = { exclude: [".github/CODEOWNERS"] };
  const reconcile = (...flags) => cli(["governance", "reconcile", "--force", ...flags]);

  // Two repos take each version through real pull requests, and the fleet are copies of them.
  const models = Array.from({ length: 5 }, (_, index) => `acme/model${index}`);
  forge.createRepos(["acme/policy", models[0], models[4]]);
  const versions = [];
  for (const isNew of behind > 0 ? [false, true] : [true]) {
    writePolicy(models, isNew);
    await reconcile("--only", "model0,model4");
    forge.mergeAll();
    versions.unshift([models[0], models[4]].map((at) => [at, Object.fromEntries(readRepo(forge.repo(at)))]));
  }

  const late = locations.slice(count - behind);
  forge.createRepos(locations, (at) => {
    const index = locations.indexOf(at);
    const [model, original] = versions[late.includes(at) ? 1 : 0][Number(index % 9 === 4)];
    const copy = { ...original };
    const change = (path, from, to) => (copy[path] = copy[path].toString().replace(from, to));
    change(".stagefreight/managed.yml", model, at);
    for (const [salt, [share, path, from, to]] of edits.entries()) {
      if (!isEdited(index) || chance(index, salt) >= share) continue;
      if (to) change(path, from, to(nameOf(index), index));
      else delete copy[path];
    }
    if (late.indexOf(at) % 2 === 0) change(".github/workflows/release.yml", "npm publish", "npm publish --tag next");
    return copy;
  });
  writePolicy(locations, true);
  // A run that meets a conflict exits 1.
  const outcome = behind > 0 && (await reconcile("--only", late.join()).catch((error) => error));
  for (const [index, at] of late.entries()) {
    if (forge.repo(at).pulls.length === 0) throw new Error(`${at} got no pull request.`, { cause: outcome });
    for (const pull of forge.repo(at).pulls) {
      pull.opened = new Date(Date.now() - [3, 23, 1, 41, 6][index % 5] * 86_400_000);
      await forge.setChecks(at, pull.number, ["failure", "success", "pending", "failure", "success"][index % 5]);
    }
  }
  return { locations };
}
