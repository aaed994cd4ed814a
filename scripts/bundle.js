// Builds the bundle into the directory given: tsc checks and strips the types, then ncc bundles.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import ncc from "@vercel/ncc";

const root = fileURLToPath(new URL("..", import.meta.url));
const out = resolve(process.argv[2]);
const compiled = join(root, ".build/js");
const types = join(root, ".build/types");
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

for (const directory of [compiled, types]) rmSync(directory, { recursive: true, force: true });
const tsc = join(root, "node_modules/typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "--outDir", compiled, "--declarationDir", types], { cwd: root, stdio: "inherit" });

// CommonJS, because Node starts it faster than an ES module.
const { code, assets } = await ncc(join(compiled, "bundle.js"), {
  cache: false,
  esm: false,
  mainFields: ["module", "main"],
  minify: true,
  quiet: true,
  target: "es2022",
  license: "licenses.txt",
});

function write(name, content, mode) {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), content, { mode });
}

rmSync(out, { recursive: true, force: true });
for (const [name, asset] of Object.entries(assets)) write(name, asset.source);
write("index.js", code);
write("package.json", '{ "type": "commonjs" }\n');

const launch = (host, args = "") => `require("./index.js").hosts.${host}().then((host) => host.main(${args}));\n`;
write("cli.js", `#!/usr/bin/env node\n${launch("cli", JSON.stringify(version))}`, 0o755);
write("action.js", launch("github"));

const names = Object.keys(createRequire(import.meta.url)(join(out, "index.js")).library).sort();
write("index.mjs", `import bundle from "./index.js";\nexport const { ${names.join(", ")} } = bundle.library;\n`);
cpSync(types, join(out, "types"), { recursive: true });
write("types/package.json", '{ "type": "module" }\n');
