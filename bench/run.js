// npm run bench [-- <part>... --rows <pattern> --peer --one-node]. It prints the tables of docs/performance.md.
import { cpus } from "node:os";
import { exec, NODES, PARTS } from "./measure.js";

const ALL = [
  "forges",
  "audit",
  "fleet",
  "fleet-scale",
  "directory",
  "merge",
  "commands",
  "features",
  "init-from",
  "growth",
];

const unknown = PARTS.find((name) => !ALL.includes(name));
if (unknown) throw new Error(`No part "${unknown}". Use any of: ${ALL.join(", ")}.`);

const nodes = NODES.map(({ version }) => version).join(" and ");
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${nodes}, ${(await exec("git", ["--version"])).trim()}`);
for (const name of PARTS.length > 0 ? PARTS : ALL) {
  const start = performance.now();
  await (await import(`./${name}.js`)).run();
  console.error(`\n${name} took ${Math.round((performance.now() - start) / 1000)} s.`);
}
