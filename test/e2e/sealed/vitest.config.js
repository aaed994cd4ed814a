// For the tests that ../runners.test.js starts inside a network namespace.
import { networkInterfaces } from "node:os";
import { defineConfig } from "vitest/config";

if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Run these tests through runners.test.js.");

export default defineConfig({
  test: {
    include: ["test/e2e/sealed/*.sealed.js"],
    globalSetup: ["test/support/build-bundle.js"],
    setupFiles: ["test/support/isolate.js"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
