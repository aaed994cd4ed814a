// Tests run a bundle built from the current source. `.ci/run` checks that `dist/` is the same.
import { execFileSync } from "node:child_process";

export default function setup() {
  // Each project that needs the bundle calls this.
  if (process.env.TEST_BUNDLE) return;
  execFileSync(process.execPath, ["scripts/bundle.js", ".build/dist"], { stdio: "inherit" });
  process.env.TEST_BUNDLE = `${process.cwd()}/.build/dist`;
}
