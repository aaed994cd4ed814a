// Runs before each test file: no test sees this machine's git config, tokens, proxy or CI variables.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

for (const name of Object.keys(process.env)) {
  if (/^(GIT_|GITHUB_|GITLAB_|CI$|CI_|INPUT_|RUNNER_|TREELAY_|(NO|FORCE)_COLOR$)|_TOKEN$|_proxy$/i.test(name)) {
    delete process.env[name];
  }
}

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "stagefreight-test-")));
Object.assign(process.env, {
  TEST_SCRATCH: scratch,
  TREELAY_CACHE_DIR: join(scratch, "cache"),
  GIT_CONFIG_GLOBAL: devNull,
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.com",
});

afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
