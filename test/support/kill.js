import { directoryWith } from "./files.js";

const AT_RENAME = `const fs = require("fs"), rename = fs.renameSync; let left = Number(process.env.KILL_AT);
  fs.renameSync = (...args) => left-- > 0 ? rename(...args) : process.kill(process.pid, "SIGKILL");`;

const AT_WRITE = `const http = require("http"), cp = require("child_process"), { request } = http, { spawn } = cp;
  let left = Number(process.env.KILL_AT);
  const done = () => left-- > 0 || process.kill(process.pid, "SIGKILL");
  http.request = (url, options, answer) => request(url, options, (response) => {
    if (options.method !== "GET" && !url.pathname.endsWith("graphql")) done();
    answer(response);
  });
  cp.spawn = (name, args, options) => spawn(name, args, options).on("exit", () => args[0] === "push" && done());`;

function killer(script, point) {
  return { NODE_OPTIONS: `--require ${directoryWith({ "kill.cjs": script })}/kill.cjs`, KILL_AT: String(point) };
}

/** The environment in which a command is killed once it has made this many renames. */
export const killedAfter = (renames) => killer(AT_RENAME, renames);

/** The environment in which a run dies once its nth push or REST write, counted from 0, has taken effect. */
export const killedAfterWrite = (index) => ({ ...killer(AT_WRITE, index), TMPDIR: directoryWith() });
