// Builds the bundle into the directory given: tsc checks and strips the types, then ncc bundles.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import ncc from "@vercel/ncc";
import { minifySync } from "oxc-minify";
import { chunkNames, withChunkNames } from "./chunk-names.js";
import { compile, root } from "./compile.js";
import { lazyModules, withLazyChunks } from "./lazy-chunks.js";
import { withSharedShapes } from "./spreads.js";

const out = resolve(process.argv[2]);
// Module and chunk ids are hashes of paths from the working directory.
process.chdir(root);
const { version } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
const { js, types, load } = compile("bundle");

// @actions/core loads these for its OIDC client and its platform details, which nothing here calls. They bring in a
// whole HTTP stack, which would double the time that an action takes to start. Liquid loads `module` to find partials
// in packages, and we give it a file system of our own.
const UNUSED = ["@actions/http-client", "@actions/http-client/lib/auth", "@actions/exec", "module"];

// CommonJS, because Node starts it faster than an ES module.
const { code, assets, stats } = await ncc(join(js, "bundle.js"), {
  cache: false,
  esm: false,
  externals: Object.fromEntries(UNUSED.map((name) => [name, "./unused.js"])),
  mainFields: ["module", "main"],
  quiet: true,
  // This sets the syntax of webpack's own wrappers only. V8 compiles a `(function` at once, where it would parse an
  // arrow twice, which is a tenth of a small run.
  target: "es5",
  license: "licenses.txt",
});

function write(name, content, mode) {
  mkdirSync(dirname(join(out, name)), { recursive: true });
  writeFileSync(join(out, name), content, { mode });
}

rmSync(out, { recursive: true, force: true });
// ncc would minify the entry alone, and nearly all the code is in lazy chunks. This also drops the unused parts of
// libraries, which webpack only marks. The licences ship in their own file.
function minify(name, source) {
  const { code, errors } = minifySync(name, source, {
    compress: { target: "es2022" },
    codegen: { asciiOnly: true },
  });
  if (errors.length > 0) throw new Error(`${name}: ${errors[0].message}`);
  return withSharedShapes(name, code);
}
const chunks = chunkNames(stats.compilation, js);
const lazy = lazyModules(stats.compilation);
write("index.js", minify("index.js", withLazyChunks(withChunkNames(code, chunks), lazy)));
for (const [name, { source }] of Object.entries(assets)) {
  const id = Number(/^(\d+)\.index\.js$/.exec(name)?.[1]);
  const chunk = chunks[id];
  if (chunk) write(`chunks/${chunk}`, minify(chunk, withLazyChunks(String(source), lazy, id)));
  else write(name, source);
}
// Webpack may put the reference to it in the entry or in a chunk.
for (const name of ["unused.js", "chunks/unused.js"])
  write(name, "// Stands in for the parts of libraries that are never called.\n");
write("package.json", '{ "type": "commonjs" }\n');

// Once nothing is left to do, this spares Node taking its heap apart.
const EXIT_AT_ONCE = 'process.once("beforeExit", () => process.exit());\n';
const launch = (host, argument, from = ".") =>
  `${EXIT_AT_ONCE}require("${from}/index.js").hosts.${host}().then((host) => host.main(${argument}));\n`;
write("cli.js", `#!/usr/bin/env node\n${launch("cli", JSON.stringify(version))}`, 0o755);
write("component.js", launch("gitlab", "process.argv[2]"));
// A runner does not tell an action which manifest it was started from, so each has an entry of its own.
const { tasks, ROOT_TASK } = await load("hosts/ci/tasks.js");
for (const name of Object.keys(tasks)) {
  if (name === ROOT_TASK) write("action.js", launch("github", JSON.stringify(name)));
  else write(`actions/${name}.js`, launch("github", JSON.stringify(name), ".."));
}

const names = Object.keys(createRequire(import.meta.url)(join(out, "index.js")).library).sort();
write("index.mjs", `import bundle from "./index.js";\nexport const { ${names.join(", ")} } = bundle.library;\n`);
// Only what the entry reaches: other declarations name packages that are bundled, which a consumer does not have.
const declarations = new Set(["index.d.ts"]);
for (const name of declarations) {
  const text = readFileSync(join(types, name), "utf8");
  write(join("types", name), text);
  for (const [, path] of text.matchAll(/(?:from |import\()"(\.[^"]*)\.js"/g)) {
    declarations.add(join(dirname(name), `${path}.d.ts`));
  }
}
write("types/package.json", '{ "type": "module" }\n');
