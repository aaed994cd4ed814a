import { setFlagsFromString } from "node:v8";

/**
 * A fleet run shares the cores with its git processes, and runs much code a few times each. Left alone, V8 spends as
 * long optimising that code as running it. This leaves the optimiser to loops that are really hot.
 */
export function optimiseOnlyHotCode(): void {
  // V8 complains of a flag that it does not know, so each is given only to the versions that it was measured on.
  const flag = { 20: "--interrupt-budget=2000000", 24: "--invocation-count-for-turbofan=45000" }[
    Number.parseInt(process.versions.node, 10)
  ];
  if (flag) setFlagsFromString(flag);
}
