import { setTimeout as sleep } from "node:timers/promises";

export const RETRY_WAITS_MS = [200, 600, 1800];

/** Waits before the next try, longer after each earlier retry. False, at once, when no retry is left. */
export async function backOff(retries: number): Promise<boolean> {
  const wait = RETRY_WAITS_MS[retries];
  if (wait !== undefined) await sleep(wait * (1 + Math.random() / 4));
  return wait !== undefined;
}
