import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { clean, conflict, markers, merge } from "./merging.js";

/** Each is a file, and its text around a version. */
const PLACES = [
  ["package.json", '{\n  "devDependencies": {\n    "vitest": "^%"\n  }\n}\n'],
  ["package.json", '{\n  "engines": { "node": ">=%" }\n}\n'],
  ["package.json", '{\n  "packageManager": "pnpm@%"\n}\n'],
  ["ci.yml", "steps:\n  - uses: actions/checkout@v%\n"],
  ["ci.yml", "steps:\n  - uses: a/b@v1\n    with:\n      node-version: '%'\n"],
  ["ci.yml", "steps:\n  - run: |\n      make\n      pip install ruff==%\n"],
  ["ci.yml", "env:\n  GO_VERSION: '%'\n"],
  ["compose.yml", "services:\n  db:\n    image: localhost:5000/db:%-alpine\n"],
  [".pre-commit-config.yaml", "repos:\n  - repo: https://example.com/a\n    rev: v%\n"],
  ["pyproject.toml", '[project]\ndependencies = ["requests>=%"]\n'],
  ["pyproject.toml", "[dependency-groups]\ndev = [\"ruff ~= %; python_version > '3.9'\"]\n"],
  ["Cargo.toml", '[dependencies]\nserde = { version = "%", features = ["derive"] }\n'],
  ["Cargo.toml", '[dependencies]\nserde = "%"\n'],
  ["setup.cfg", "[options]\ninstall_requires =\n    click >= %\n"],
  ["requirements-dev.txt", "pytest==%\n"],
  ["go.mod", "module a\n\nrequire example.com/b/v2 v%\n"],
  [".nvmrc", "%\n"],
  [".tool-versions", "nodejs %\n"],
  ["Dockerfile", "FROM node:%-slim AS build\n"],
  ["Dockerfile", "ARG HELM_VERSION=%\n"],
  ["Makefile", "LINT_VERSION ?= v%\n"],
  ["install.sh", "curl https://example.com/releases/download/v%/tool-%.tgz\n"],
  ["main.tf", 'aws = {\n  version = "~> %"\n}\n'],
  ["build.gradle", "implementation 'org.acme:core:%'\n"],
  ["Directory.Packages.props", '<Project>\n  <PackageVersion Include="A" Version="%" />\n</Project>\n'],
  [
    "pom.xml",
    "<project>\n<dependencies>\n<dependency>\n<artifactId>a</artifactId>\n<version>%</version>\n</dependency>\n</dependencies>\n</project>\n",
  ],
];

const race = (path, text, versions, options) =>
  merge(path, ...versions.map((each) => each && text.replaceAll("%", each)), options);

describe("a version that both sides changed", () => {
  const version = fc.tuple(fc.nat(11), fc.nat(11), fc.nat(11));
  const rank = ([major, minor, patch]) => major * 10_000 + minor * 100 + patch;

  it.each(PLACES)("goes to the higher in %s, unless a side lowered it: %j", (path, text) =>
    fc.assert(
      fc.asyncProperty(fc.uniqueArray(version, { minLength: 3, maxLength: 3, selector: rank }), async (versions) => {
        const [base, repo, template] = versions.map((each) => each.join("."));
        const [lowest, , highest] = versions.toSorted((a, b) => rank(a) - rank(b)).map((each) => each.join("."));
        const merged = await race(path, text, [base, repo, template]);
        if (base === lowest) expect(merged).toEqual(clean(text.replaceAll("%", highest)));
        else expect(merged.kind).toBe("conflict");
      }),
      {
        seed: 1,
        numRuns: 12,
        examples: [
          [
            [
              [1, 2, 0],
              [1, 10, 0],
              [1, 9, 0],
            ],
          ],
        ],
      },
    ),
  );

  it.each([
    ["ci.yml", "timeout-minutes: %\n", "10", "20", "30"],
    ["ci.yml", "conversion: %\n", "1.1", "1.2", "1.3"],
    ["ci.yml", "server: %\n", "10.0.0.1", "10.0.0.2", "10.0.0.3"],
    ["ci.yml", "run: ssh root@%\n", "10.0.0.1", "10.0.0.2", "10.0.0.3"],
    ["ci.yml", "run: tool --version=1.0 --wait %\n", "1", "2", "3"],
    ["ci.yml", "url: http://db:%\n", "80", "81", "82"],
    ["ci.yml", "image: registry:%/app\n", "5000", "5001", "5002"],
    ["ci.yml", "apiVersion: v%\n", "1", "2", "3"],
    ["ci.yml", "version: %\n", "1", "2", "3"],
    ["pyproject.toml", "[tool.coverage]\nfail_under = %\n", "80.5", "85.5", "90.5"],
    ["pyproject.toml", "[tool.poetry.requires]\ntimeout = %\n", "1", "2", "3"],
    ["check.py", "assert score >= %\n", "0.5", "0.6", "0.7"],
    [".env", "TIMEOUT=%\n", "1.5", "2.5", "3.5"],
    ["CHANGELOG.md", "## v%\n", "1.0.0", "1.1.0", "1.2.0"],
    ["package-lock.json", '{ "a": { "version": "%" } }\n', "1.0.0", "1.1.0", "1.2.0"],
  ])("is no version in %s: %j", async (path, text, ...versions) => {
    expect((await race(path, text, versions)).kind).toBe("conflict");
  });

  const [A, B, C] = ["a", "b", "c"].map((digit) => digit.repeat(40));
  it.each([
    ["a hash moves with its comment", `${A} # v4`, `${B} # v5.1.0`, `${C} # v5.0.0`, `${B} # v5.1.0`],
    ["a comment that only says more gives way", "aaaa # v4", "aaaa # v4.1.0", "bbbb # v5.0.0", "bbbb # v5.0.0"],
    ["a newer hash of the old version gives way", `${A} # v4`, `${B} # v4`, `${C} # v5`, `${C} # v5`],
    ["a pin wins if it is the higher", "v3", `${B} # v5.0.0`, "v4", `${B} # v5.0.0`],
    ["a release beats its candidate", "v1.0.0", "v2.0.0", "v2.0.0-rc.2", "v2.0.0"],
    ["a candidate beats a beta", "v1.0.0", "v2.0.0-beta.10", "v2.0.0-rc.2", "v2.0.0-rc.2"],
    ["a higher tag would drop the repo's pin", "v3", `${B} # v4.0.0`, "v5"],
    ["two hashes have one version", `${A} # v4`, `${B} # v5`, `${C} # v5`],
    ["hashes name no version", A, B, C],
    ["a floating tag may be the higher", "v3", "v4", "v4.1.0"],
    ["one is a branch", "v3", "main", "v4"],
    ["the repo says why it stops there", "v3", "v4 # v5 breaks the cache", "v5"],
  ])("%s", async (_, base, repo, template, result) => {
    const merged = await race("ci.yml", "- uses: a/b@%\n", [base, repo, template]);
    expect(merged).toMatchObject(result ? clean(`- uses: a/b@${result}\n`) : { kind: "conflict" });
  });

  it.each([
    ["the repo's exact pin would be lost", "^1.0.0", "1.1.0", "^1.2.0"],
    ["each raised another end", ">=1 <3", ">=2 <3", ">=1 <4"],
  ])("conflicts where %s", async (_, ...versions) => {
    expect((await race("package.json", '{ "dependencies": { "a": "%" } }\n', versions)).kind).toBe("conflict");
  });

  it("takes an image's digest with its tag", async () => {
    const versions = [`20@sha256:${A}`, `24@sha256:${B}`, `22@sha256:${C}`];
    expect(await race("Dockerfile", "FROM node:%\n", versions)).toEqual(clean(`FROM node:${versions[1]}\n`));
  });

  it("is settled line by line", async () => {
    const text = (a, b) => `ARG A_VERSION=${a}\nARG B_VERSION=${b}\n`;
    expect(await merge("Dockerfile", text(1, 1), text(3, 2), text(2, 3))).toEqual(clean(text(3, 3)));
    expect(await merge("Dockerfile", text(2, 2), text(4, 1), text(3, 3))).toEqual(
      conflict(markers(text(4, 1), text(2, 2), text(3, 3))),
    );
  });

  it.each([
    ["package.json", '{ "version": "%" }\n'],
    ["pyproject.toml", '[project]\nversion = "%"\n'],
    ["setup.cfg", "[metadata]\nversion = %\n"],
    ["pom.xml", "<project>\n  <version>%</version>\n</project>\n"],
    ["src/a/__init__.py", '__version__ = "%"\n'],
    ["VERSION", "%\n"],
  ])("is the repo's if it is the project's own, in %s", async (path, text) => {
    expect(await race(path, text, ["1.0.0", "0.3.0", "2.0.0"])).toEqual(clean(text.replace("%", "0.3.0")));
  });

  it("yields to a preference, and stays a conflict in a strict merge", async () => {
    const versions = ["18", "20", "22"];
    expect(await race(".nvmrc", "%\n", versions, { prefer: "repo" })).toEqual(clean("20\n"));
    expect((await race(".nvmrc", "%\n", versions, { strict: true })).kind).toBe("conflict");
  });

  it("goes to the higher in an adoption, but not when the base is lost or it is a list", async () => {
    const adopt = (text, repo, template) => race("ci.yml", text, [undefined, repo, template], { adoption: true });
    expect(await adopt("a:\n  uses: a/b@%\n", "v2", `${B} # v5.0.1`)).toEqual(clean(`a:\n  uses: a/b@${B} # v5.0.1\n`));
    expect((await adopt("node-version: [%]\n", "18, 20", "20, 22")).kind).toBe("conflict");
    expect((await race(".nvmrc", "%\n", [undefined, "20", "22"])).kind).toBe("conflict");
  });
});

describe("a block that the repo removed", () => {
  const job = (ref, wait = 5) => `a: 1\nlint:\n  wait: ${wait}\n  steps:\n    - uses: a/b@${ref}\n`;

  it("stays removed if the template changed only versions in it", async () => {
    expect(await merge("ci.yml", job("v1"), "a: 1\n", job("v2"))).toEqual(clean("a: 1\n"));
    expect(await merge("ci.yml", "[a, macos-14]", "[a]", "[a, macOS-15]")).toEqual(clean("[a]"));
    const stage = (tag) => `FROM a\n\nFROM node:${tag} AS docs\nRUN make\n`;
    expect(await merge("Dockerfile", stage(20), "FROM a\n", stage(22))).toEqual(clean("FROM a\n"));
  });

  it("conflicts with any other change, and with a new entry of a matrix", async () => {
    expect((await merge("ci.yml", job("v1"), "a: 1\n", job("v2", 9))).kind).toBe("conflict");
    const matrix = (...versions) => `python-version: ${JSON.stringify(versions)}\n`;
    expect((await merge("ci.yml", matrix("3.7", "3.9"), matrix("3.9"), matrix("3.8", "3.9"))).kind).toBe("conflict");
  });

  it("is not one that the repo has somewhere else", async () => {
    const manifest = (dependencies, devDependencies) => JSON.stringify({ dependencies, devDependencies });
    const [base, template] = ["^1.0.0", "^2.0.0"].map((ava) => manifest({}, { ava }));
    expect((await merge("package.json", base, manifest({ ava: "^1.0.0" }, {}), template)).kind).toBe("conflict");
    const other = manifest({ mine: "^1.0.0" }, {});
    expect(await merge("package.json", base, other, template)).toEqual(clean(other));
  });

  it("is not the same as one that the template removed", async () => {
    expect((await merge("ci.yml", job("v1"), job("v2"), "a: 1\n")).kind).toBe("conflict");
  });
});
