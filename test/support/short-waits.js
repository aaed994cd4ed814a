// Makes every `sleep` a fiftieth as long. Import it in a test, or hand `SHORT_WAITS` to a process.
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers/promises";

const sleep = timers.setTimeout;
timers.setTimeout = (ms, ...rest) => sleep(ms / 50, ...rest);
syncBuiltinESMExports();

export const SHORT_WAITS = { NODE_OPTIONS: `--import=${import.meta.url}` };
