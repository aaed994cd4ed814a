import { expect, it } from "vitest";
import { localForge } from "../support/git.js";
import { policyConfig, statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

const BRANCH = "stagefreight-reconcile";

async function fleet(repos = { api: "acme/api", web: "acme/web" }) {
  const forge = localForge();
  const api = await forge.createRepo("acme/api");
  const web = await forge.createRepo("acme/web", undefined, "trunk");
  const policy = await forge.createRepo("acme/policy", {
    ".stagefreight.yml": policyConfig(forge, {
      template: "templates/service",
      values: { node: 22 },
      config: { lint: { preset: "preset/lint.yml" } },
      repos,
    }),
    "preset/lint.yml": "lint:\n  strict: true\n",
    "templates/base/Makefile": "build:\n\tmake all\n\ntest:\n\tmake check\n",
    "templates/service/treelay.json": '{ "parents": ["../base"] }',
    "templates/service/ci/run.yml.tmpl":
      "name: {{ facts.org.handle }}/{{ facts.slug }}\nnode: {{ node }}\nos: ${{ matrix.os }}\n",
  });
  const reconcile = (...flags) => cli(["governance", "reconcile", "--json", ...flags], { cwd: policy.directory });
  return { api, web, policy, reconcile };
}

it("pushes one commit to each satellite, on its own default branch, and a second run pushes nothing", async () => {
  const { api, web, reconcile } = await fleet();
  expect(statuses((await reconcile("--dry-run")).json)).toEqual({ api: "would-update", web: "would-update" });
  expect(await api.tip(BRANCH)).toBeUndefined();

  expect(statuses((await reconcile()).json)).toEqual({ api: "opened", web: "opened" });
  expect(await web.files(BRANCH)).toMatchObject({
    "README.md": "# Hello\n",
    "ci/run.yml": "name: acmehq/web\nnode: 22\nos: ${{ matrix.os }}\n",
    ".stagefreight/managed.yml": expect.stringContaining("/acme/policy.git//preset/lint.yml@main"),
  });
  expect(await web.git("rev-parse", "HEAD^")).toBe(await web.tip("trunk"));
  await web.git("fsck", "--strict");

  const pushed = await api.tip(BRANCH);
  expect(statuses((await reconcile()).json)).toEqual({ api: "pending", web: "pending" });
  expect(await api.tip(BRANCH)).toBe(pushed);
});

it("is in sync after a squash merge, and stays so after an unrelated policy commit", async () => {
  const { api, policy, reconcile } = await fleet({ api: "acme/api" });
  await reconcile();
  await api.squash();
  await policy.push({ "README.md": "# Policy\n" });
  const result = await reconcile("--check");
  expect(statuses(result.json)).toEqual({ api: "in-sync" });
  expect(result.code).toBe(0);
});

it("brings a template change to a satellite that edited the same file", async () => {
  const { api, policy, reconcile } = await fleet({ api: "acme/api" });
  await reconcile();
  await api.squash();
  await api.push({ Makefile: "build:\n\tmake all -j4\n\ntest:\n\tmake check\n" });
  await policy.push({ "templates/base/Makefile": "build:\n\tmake all\n\ntest:\n\tmake check lint\n" });
  expect((await reconcile("--check")).code).toBe(1);
  const [row] = (await reconcile()).json.satellites;
  expect(row).toMatchObject({ status: "opened", files: [{ path: "Makefile", change: "merged" }] });
  expect((await api.files(BRANCH)).Makefile).toBe("build:\n\tmake all -j4\n\ntest:\n\tmake check lint\n");
});

it("fails an unreachable satellite, finishes the others and exits 1", async () => {
  const { reconcile } = await fleet({ gone: "acme/gone", api: "acme/api" });
  const result = await reconcile();
  expect(statuses(result.json)).toEqual({ gone: expect.stringMatching(/^failed: .*acme\/gone/), api: "opened" });
  expect(result.code).toBe(1);
});

it("exits 2 on an invalid config, with file, line and a next step, and writes nothing", async () => {
  const { api, policy } = await fleet();
  const config = (await policy.files())[".stagefreight.yml"].replace("template:", "tempalte:");
  await policy.push({ ".stagefreight.yml": config });
  const line = config.split("\n").findIndex((text) => text.includes("tempalte")) + 1;
  const { code, stderr } = await cli(["governance", "reconcile"], { cwd: policy.directory });
  expect(stderr).toContain(`.stagefreight.yml:${line}: Unknown key "tempalte"`);
  expect(stderr).toContain('Did you mean "template"?');
  expect(code).toBe(2);
  expect(await api.tip(BRANCH)).toBeUndefined();
});
