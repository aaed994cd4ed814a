import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

/** The system's Chromium. It can reach nothing but loopback. */
export function launchChromium() {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] });
}
