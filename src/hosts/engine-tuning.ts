// Liquid loads this when it first renders, which is after the flags have changed.
import "node:perf_hooks";
import { setFlagsFromString } from "node:v8";

/**
 * V8 complains of a flag that it does not know, so each is given only to the version of Node that it was measured on.
 * A fleet run shares the cores with its git processes, so it leaves less to the optimiser than a directory's run does.
 */
const FLAGS: Record<"fleet" | "directory", Record<number, string>> = {
  fleet: { 20: "--interrupt-budget=2000000", 24: "--invocation-count-for-turbofan=45000" },
  directory: {
    20: "--interrupt-budget=250000 --max-inlined-bytecode-size-cumulative=150 --max-inlined-bytecode-size=60 --max-bytecode-size-for-early-opt=0",
  },
};

/**
 * A run is short, and runs much code a few times each. Left alone, V8 spends as long optimising that code as running
 * it. This leaves the optimiser to loops that are really hot.
 *
 * Call it after the operation has loaded: once a flag has changed, Node compiles its own modules from source.
 */
export function optimiseOnlyHotCode(run: keyof typeof FLAGS): void {
  const flags = FLAGS[run][Number.parseInt(process.versions.node, 10)];
  if (flags) setFlagsFromString(flags);
}
