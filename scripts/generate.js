// Writes every file that is derived from the source: manifests, components, JSON Schemas and the reference.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { compile, root } from "./compile.js";
import { actionFiles } from "./generate/actions.js";
import { ciReference } from "./generate/ci-reference.js";
import { cliReference } from "./generate/cli-reference.js";
import { componentFiles } from "./generate/components.js";
import { schemaFiles } from "./generate/schemas.js";

const { load } = compile("generate");
const generators = [actionFiles, componentFiles, schemaFiles, cliReference, ciReference];
const files = Object.assign({}, ...(await Promise.all(generators.map((generate) => generate(load)))));

// Emptied first, so that the file of a removed row shows up as deleted.
for (const directory of ["actions", "templates", "schemas", "docs/reference"]) {
  rmSync(join(root, directory), { recursive: true, force: true });
}
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), text);
}
