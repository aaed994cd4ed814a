import { defineConfig } from "vitest/config";

const project = (name, options) => ({
  test: {
    name,
    include: [`test/${name}/**/*.test.js`],
    setupFiles: ["test/support/isolate.js"],
    testTimeout: 120_000,
    hookTimeout: 120_000,
    ...options,
  },
});

export default defineConfig({
  test: {
    projects: [
      project("unit"),
      project("bundle", { globalSetup: ["test/support/build-bundle.js"] }),
      project("e2e", { globalSetup: ["test/support/build-bundle.js", "test/support/start-gitea.js"] }),
    ],
  },
});
