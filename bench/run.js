// npm run bench [-- <suite>... --no-peer]. Every figure is a ratio to a floor that is timed in the same run.
import { cpus } from "node:os";
import { exec } from "./measure.js";

const SUITES = ["directory", "commands", "growth", "fleet", "fleet-scale", "audit", "init-from", "merge"];

const chosen = process.argv.slice(2).filter((arg) => !arg.startsWith("--"));
const unknown = chosen.find((name) => !SUITES.includes(name));
if (unknown) throw new Error(`No suite "${unknown}". Use any of: ${SUITES.join(", ")}.`);

const gitVersion = (await exec("git", ["--version"])).trim();
console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}, ${gitVersion}`);
for (const name of chosen.length > 0 ? chosen : SUITES) await (await import(`./${name}.js`)).run();
