// A yardstick for how much YAML a workload holds: reads each layer's files, parses the YAML ones with `yaml`, then
// hashes and writes the topmost of each path. It merges nothing, renders nothing and keeps no state.
const { createHash } = require("node:crypto");
const { mkdirSync, readdirSync, readFileSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { parse } = require("yaml");

const [template, destination] = process.argv.slice(2);
const files = new Map();

function read(layer, directory) {
  for (const child of readdirSync(join(template, layer, directory), { withFileTypes: true })) {
    const path = `${directory}/${child.name}`;
    if (child.isDirectory()) read(layer, path);
    else files.set(path, readFileSync(`${template}/${layer}/${path}`));
    if (path.endsWith(".yml")) parse(files.get(path).toString());
  }
}

for (const layer of ["base", "middle", "leaf"]) read(layer, ".");
for (const directory of new Set([...files.keys()].map(dirname))) {
  mkdirSync(join(destination, directory), { recursive: true });
}
for (const [path, bytes] of files) {
  createHash("sha1").update(bytes).digest();
  writeFileSync(`${destination}/${path}`, bytes);
}
