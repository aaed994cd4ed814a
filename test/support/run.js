import { execFile } from "node:child_process";
import { join } from "node:path";

/** Runs a program to its end. Asynchronous, so that a server in this process can answer it. */
export function run(program, args, { cwd, env, input } = {}) {
  return new Promise((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28 };
    const child = execFile(program, args, options, (error, stdout, stderr) => {
      resolve({
        code: error ? (error.code ?? error.signal) : 0,
        stdout,
        stderr,
        get json() {
          return JSON.parse(stdout);
        },
      });
    });
    child.stdin.on("error", () => {}).end(input);
  });
}

/** Runs the bundled CLI. */
export function cli(args, options) {
  return run(process.execPath, [join(process.env.TEST_BUNDLE, "cli.js"), ...args], options);
}
