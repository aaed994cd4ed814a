// The files that fleets really template, as plain values, and plain printers that owe nothing to the merge engine.

const dependencies = (names) => Object.fromEntries(names.split(" ").map((name, index) => [name, `^${index + 1}.2.0`]));
const job = (name, steps) => ({ "runs-on": "ubuntu-latest", "timeout-minutes": 10, env: { TASK: name }, steps });
const checkout = () => ({ uses: "actions/checkout@v4", with: { "fetch-depth": 0 } });

export const SAMPLES = {
  "package.json": {
    name: "service",
    version: "1.4.0",
    private: true,
    files: ["dist", "schemas", "README.md"],
    scripts: { build: "tsc -p .", test: "vitest run", lint: "eslint src" },
    engines: { node: ">=20" },
    dependencies: dependencies("express pino zod"),
    devDependencies: dependencies("@types/node eslint prettier typescript vitest"),
  },
  "tsconfig.json": {
    extends: "./base.json",
    compilerOptions: {
      target: "es2022",
      lib: ["es2023", "dom"],
      strict: true,
      outDir: "dist",
      paths: { "@/*": ["src/*"] },
    },
    include: ["src", "test"],
    references: [{ path: "./core" }, { path: "./cli" }],
  },
  "workflow.yml": {
    name: "CI",
    on: { push: { branches: ["main", "next"] }, pull_request: { paths: ["src/**"] } },
    permissions: { contents: "read" },
    jobs: {
      test: job("test", [
        checkout(),
        { uses: "actions/setup-node@v4", with: { "node-version": 22, cache: "npm" } },
        { name: "Install", run: "npm ci" },
        { name: "Test", run: "npm run build\nnpm test\n", env: { CI: true } },
      ]),
      lint: job("lint", [checkout(), { name: "Lint", run: "npm run lint" }]),
    },
  },
  ".pre-commit-config.yaml": {
    fail_fast: false,
    repos: [
      { repo: "https://example.com/hooks", rev: "v4.5.0", hooks: [{ id: "check-yaml" }, { id: "end-of-file-fixer" }] },
      { repo: "https://example.com/ruff", rev: "v0.4.1", hooks: [{ id: "ruff", types: ["python", "pyi"] }] },
    ],
  },
  "dependabot.yml": {
    version: 2,
    updates: ["npm", "github-actions", "docker"].map((ecosystem) => ({
      "package-ecosystem": ecosystem,
      directory: "/",
      schedule: { interval: "weekly", day: "monday" },
      labels: ["dependencies", ecosystem],
    })),
  },
  "deployment.yaml": {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", labels: { app: "web", tier: "front" } },
    spec: {
      replicas: 2,
      template: {
        spec: {
          containers: ["app", "proxy"].map((name) => ({
            name,
            image: `example/${name}:1.2`,
            env: ["MODE", "PORT"].map((variable) => ({ name: variable, value: `${name}-${variable}` })),
            resources: { limits: { cpu: "500m", memory: "256Mi" } },
          })),
        },
      },
    },
  },
  "pyproject.toml": {
    "build-system": { requires: ["hatchling>=1.8"], "build-backend": "hatchling.build" },
    project: {
      name: "service",
      version: "0.3.0",
      dependencies: ["requests>=2.31", "click>=8.1", "pydantic>=2.5"],
      urls: { "Home Page": "https://example.com" },
    },
    tool: {
      ruff: { "line-length": 100, lint: { select: ["E", "F", "I"] } },
      mypy: { strict: true, overrides: ["tests", "docs"].map((module) => ({ module, ignore_errors: true })) },
    },
  },
};

const isMap = (value) => typeof value === "object" && !Array.isArray(value);
const isFlat = (list) => list.every((item) => typeof item !== "object");
const isEmpty = (value) => typeof value === "object" && Object.keys(value).length === 0;

/** `style` is `{ step, flushLists, inlineLists, comments }`. Comments follow from keys, so they move with them. */
export function printSample(value, format, style) {
  const mark = format === "json" ? "//" : "#";
  const above = (key, indent) => (style.comments && key.length % 4 === 0 ? `${indent}${mark} About ${key}\n` : "");
  const beside = (key) => (style.comments && key.length % 5 === 0 ? `  ${mark} see ${key}` : "");
  const oneLine = (list, print) => `[${list.map((item) => print(item)).join(", ")}]`;

  const json = (node, indent = "") => {
    if (typeof node !== "object" || isEmpty(node)) return JSON.stringify(node);
    if (!isMap(node) && style.inlineLists && isFlat(node)) return oneLine(node, JSON.stringify);
    const inner = indent + style.step;
    const lines = Object.entries(node).map(([key, each], index, all) => {
      const body = json(each, inner) + (index < all.length - 1 ? "," : "");
      if (!isMap(node)) return `${inner}${body}\n`;
      return `${above(key, inner)}${inner}"${key}": ${body}${typeof each === "object" ? "" : beside(key)}\n`;
    });
    return `${isMap(node) ? "{" : "["}\n${lines.join("")}${indent}${isMap(node) ? "}" : "]"}`;
  };

  const word = (each) => (typeof each === "string" && /^[a-z][\w ./@-]*$/i.test(each) ? each : JSON.stringify(each));
  const yaml = (node, indent = "") => {
    if (!isMap(node)) {
      const item = (each) =>
        isMap(each) && !isEmpty(each) ? yaml(each, `${indent}  `).trimStart() : `${word(each)}\n`;
      return node.map((each) => `${indent}- ${item(each)}`).join("");
    }
    const entry = ([key, each], index) => {
      const head = `${index > 0 ? above(key, indent) : ""}${indent}${word(key)}:`;
      const inner = indent + style.step;
      if (typeof each === "string" && each.includes("\n")) return `${head} |\n${each.replace(/^(?=.)/gm, inner)}`;
      if (typeof each !== "object" || isEmpty(each)) return `${head} ${word(each)}${beside(key)}\n`;
      if (!isMap(each) && style.inlineLists && isFlat(each)) return `${head} ${oneLine(each, word)}\n`;
      return `${head}\n${yaml(each, !isMap(each) && style.flushLists ? indent : inner)}`;
    };
    return Object.entries(node).map(entry).join("");
  };

  const name = (key) => (/^[\w-]+$/.test(key) ? key : `"${key}"`);
  const isTable = (each) => typeof each === "object" && (isMap(each) || !isFlat(each));
  const toml = (node, path = [], header = "") => {
    const entries = Object.entries(node);
    const lines = entries.filter(([, each]) => !isTable(each));
    const line = ([key, each]) => `${above(key, "")}${name(key)} = ${json(each)}${beside(key)}\n`;
    const table = ([key, each]) => {
      const inner = [...path, name(key)];
      if (isMap(each)) return toml(each, inner, `\n[${inner.join(".")}]\n`);
      return each.map((item) => toml(item, inner, `\n[[${inner.join(".")}]]\n`)).join("");
    };
    const isImplied = lines.length === 0 && entries.length > 0 && !header.includes("[[");
    return (
      (isImplied ? "" : header) +
      [...lines.map(line), ...entries.filter(([, each]) => isTable(each)).map(table)].join("")
    );
  };

  return format === "json" ? `${json(value)}\n` : format === "yaml" ? yaml(value) : toml(value).trimStart();
}

/** A lockfile of about `lines` lines. `versionOf(index)` gives each package's version. */
export function lockfile(format, lines, versionOf) {
  const hash = (text) => Buffer.from(text.repeat(6)).toString("base64").slice(0, 64);
  const packages = Array.from({ length: lines / 10 }, (_, index) => {
    const [name, version] = [`package-${index}`, versionOf(index)];
    const needs = [1, 7].map((step) => `package-${(index * step + 1) % 997}`);
    const source = `https://example.com/${name}/-/${name}-${version}.tgz`;
    return { name, version, source, integrity: `sha512-${hash(version + name)}`, needs };
  });
  const entry = ({ name, version, source, integrity, needs }) => [
    name,
    {
      version,
      resolved: source,
      integrity,
      dev: true,
      dependencies: Object.fromEntries(needs.map((each, index) => [`${each}-${index}`, "^1.0.0"])),
      ...(format === "json" ? {} : { license: "MIT", optional: false }),
    },
  ];
  const value = format === "toml" ? { package: packages } : { packages: Object.fromEntries(packages.map(entry)) };
  return printSample({ version: 3, ...value }, format, { step: "  " });
}
