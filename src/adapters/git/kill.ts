import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/**
 * Kills a process and its descendants. A process group would be simpler, but a git in a group of its own would outlive
 * a cancelled job, and its ssh could not ask for a passphrase.
 */
export function killTree(pid: number, signal: NodeJS.Signals): void {
  if (process.platform === "win32") {
    spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return;
  }
  const children = childrenOf(pid);
  try {
    process.kill(pid, signal);
  } catch {
    // It has already exited.
  }
  for (const child of children) killTree(child, signal);
}

function childrenOf(pid: number): number[] {
  let listed: string | undefined;
  try {
    // Slim containers have no pgrep, and macOS has no /proc.
    listed = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8");
  } catch {
    listed = spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).stdout;
  }
  return listed?.match(/\d+/g)?.map(Number) ?? [];
}
