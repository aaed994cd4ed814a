import { directoryWith } from "./files.js";

const KILLER = `const fs = require("fs"), rename = fs.renameSync; let left = Number(process.env.KILL_AT);
  fs.renameSync = (...args) => left-- > 0 ? rename(...args) : process.kill(process.pid, "SIGKILL");`;

/** The environment in which a command is killed once it has made this many renames. */
export function killedAfter(renames) {
  return { NODE_OPTIONS: `--require ${directoryWith({ "kill.cjs": KILLER })}/kill.cjs`, KILL_AT: String(renames) };
}
