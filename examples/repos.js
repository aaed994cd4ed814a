// Five repos as they might be after years of copying from each other: alike, and no two the same.

const workflow = (setup, checkout, steps) => `name: CI
on: [push, pull_request]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@${checkout}
${setup}
${steps.map((step) => `      - run: ${step}\n`).join("")}`;

const common = (name) => ({
  ".editorconfig": "root = true\n\n[*]\ncharset = utf-8\ninsert_final_newline = true\n",
  "SECURITY.md": `# Security\n\nPlease report a weakness in ${name} to security@example.com.\n`,
});

function nodeService(name, { node = 24, port, uses, steps = [] }) {
  const setup = `      - uses: actions/setup-node@v5\n        with:\n          node-version: ${node}`;
  const scripts = { lint: "eslint", test: "node --test" };
  const manifest = {
    name: `@acme/${name}`,
    version: "1.0.0",
    type: "module",
    scripts,
    dependencies: { [uses]: "^5.0.0" },
  };
  return {
    ...common(name),
    ".github/workflows/ci.yml": workflow(setup, "v5", ["npm ci", ...steps, "npm test"]),
    ".gitignore": "node_modules\ncoverage\n",
    ".nvmrc": `${node}\n`,
    "package.json": `${JSON.stringify(manifest, null, 2)}\n`,
    "package-lock.json": `{ "name": "@acme/${name}" }\n`,
    "src/main.js": `console.log("${name}");\n`,
    ...(port && {
      Dockerfile: `FROM node:${node}-slim\nCOPY . .\nEXPOSE ${port}\n`,
      ".dockerignore": "node_modules\n",
    }),
  };
}

function goService(name) {
  return {
    ...common(name),
    ".github/workflows/ci.yml": workflow("      - uses: actions/setup-go@v6", "v5", ["go vet ./...", "go test ./..."]),
    ".gitignore": `/${name}\n`,
    "go.mod": `module example.com/acme/${name}\n\ngo 1.25\n`,
    "main.go": "package main\n\nfunc main() {}\n",
  };
}

export const repos = {
  api: nodeService("api", { port: 8080, uses: "fastify", steps: ["./scripts/start-database"] }),
  web: nodeService("web", { port: 3000, uses: "express" }),
  worker: nodeService("worker", { node: 22, uses: "bullmq" }),
  billing: goService("billing"),
  gateway: goService("gateway"),
};
