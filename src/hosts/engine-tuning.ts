// Liquid loads this when it first renders, which is after the flags have changed.
import "node:perf_hooks";
import { setFlagsFromString } from "node:v8";

/** V8 complains of a flag that it does not know, so these are given only to the Node that they were measured on. */
const NODE_20_FLAGS =
  "--interrupt-budget=250000 --max-inlined-bytecode-size-cumulative=150 --max-inlined-bytecode-size=60 --max-bytecode-size-for-early-opt=0";

/**
 * A run is short, and runs much code a few times each. Left alone, V8 spends as long optimising that code as running
 * it. This leaves the optimiser to loops that are really hot.
 *
 * Call it after the operation has loaded: once a flag has changed, Node compiles its own modules from source.
 */
export function optimiseOnlyHotCode(): void {
  if (process.versions.node.startsWith("20.")) setFlagsFromString(NODE_20_FLAGS);
}
