import { describe, expect, it } from "vitest";
import { action, component } from "../../support/ci.js";
import { ciFleet, pinnedFleet } from "../../support/ci-fleet.js";
import { directoryWith, readFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";
import { statuses } from "../../support/policy.js";

const CONFIG = `forges:
  hub: { provider: git, url: "https://git.example" }
repos:
  primary: { forge: hub, project: acme/api, roles: [primary] }
metadata: { title: The API, license: MIT }
build: { image: "{org}/{slug}", home: $HOME }
`;

describe("render-config", () => {
  it("gives later steps the config, the facts and the labels", async () => {
    const { code, outputs } = await action("render-config", {
      workspace: directoryWith({ ".stagefreight.yml": CONFIG }),
    });
    expect(JSON.parse(outputs.config).build).toEqual({ image: "acme/api", home: "$HOME" });
    expect(JSON.parse(outputs.facts)).toMatchObject({ slug: "api" });
    expect(outputs.labels.split("\n")).toContain("org.opencontainers.image.title=The API");
    expect(code).toBe(0);
  });

  it("gives later GitLab jobs a variable where one can hold the output, and a file always", async () => {
    const workspace = directoryWith({ ".stagefreight.yml": CONFIG });
    const { dotenv, artifacts, log } = await component("render-config", {
      workspace,
      inputs: { "job-name": "config" },
    });
    expect(JSON.parse(dotenv.STAGEFREIGHT_CONFIG).build.home).toBe("$$HOME");
    expect(JSON.parse(artifacts["config.txt"]).build.home).toBe("$HOME");
    expect(dotenv).not.toHaveProperty("STAGEFREIGHT_LABELS");
    expect(artifacts["labels.txt"]).toContain("org.opencontainers.image.licenses=MIT");
    expect(log).toContain("stagefreight-reports/config/labels.txt");
  });

  it("leaves out an output that GitHub would refuse, and keeps the summary within its limit", async () => {
    const lines = Array.from({ length: 1500 }, (_, index) => `  k${index}: ${"x".repeat(800)}\n`).join("");
    const workspace = directoryWith({ ".stagefreight.yml": `${CONFIG}big:\n${lines}` });
    const { outputs, annotations, summary, report } = await action("render-config", { workspace });
    expect(Object.keys(outputs).sort()).toEqual(["changed", "facts", "labels", "pull-requests", "report"]);
    expect(annotations).toMatchObject([{ name: "warning", data: expect.stringContaining('"config" is too large') }]);
    expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
    expect(Object.keys(report.big)).toHaveLength(1500);
  });
});

describe.each([
  ["action", action],
  ["component", component],
])("as the %s", (_, run) => {
  it("resolve-presets fills the cache, and with check only fails while it is stale", async () => {
    const source = await localForge().createRepo("acme/presets", { "lint.yml": "lint: { strict: true }\n" });
    const workspace = directoryWith({ ".stagefreight.yml": `lint: { preset: "${source.url}//lint.yml@main" }\n` });
    const check = () => run("resolve-presets", { workspace, inputs: { check: "true" } });
    expect(await check()).toMatchObject({ code: 1, report: { changed: true, cached: [] } });
    const { code, report } = await run("resolve-presets", { workspace });
    expect({ code, ...report }).toMatchObject({ code: 0, presets: [{ kind: "tracked" }] });
    expect(Object.values(readFiles(`${workspace}/.stagefreight`)).join()).toContain("strict: true");
    expect(await check()).toMatchObject({ code: 0, report: { changed: false } });
  });

  it("lock-drift fails on a moved pin, and with update offers the bump", async () => {
    const { policy, job } = await pinnedFleet();
    const reported = await run("lock-drift", job);
    expect({ code: reported.code, ...reported.report }).toMatchObject({ code: 1, drift: [{ status: "moved" }] });
    expect(await policy.git("ls-remote", "--heads")).not.toContain("stagefreight");

    const { code, report } = await run("lock-drift", { ...job, inputs: { update: "true" } });
    expect({ code, ...report }).toMatchObject({ code: 0, pullRequest: { status: "opened" } });
    expect(await policy.tip(report.pullRequest.branch)).toBeDefined();
  });
});

describe("auto on a schedule", () => {
  const event = { name: "schedule" };

  it("updates the fleet, then annotates the pin that has moved", async () => {
    const { job } = await pinnedFleet();
    const { code, report, annotations } = await action("reconcile", { ...job, event });
    expect({ code, ...statuses(report) }).toEqual({ code: 1, api: "opened", web: "opened" });
    expect(report.lock.drift).toMatchObject([{ status: "moved" }]);
    expect(annotations).toMatchObject([{ name: "error", file: ".stagefreight.yml", line: expect.any(String) }]);
  });

  it("offers no bump in a dry run, or from any shard but the first", async () => {
    const { policy, job } = await pinnedFleet();
    await action("reconcile", { ...job, event, inputs: { update: "true", "dry-run": "true" } });
    const { report } = await action("reconcile", { ...job, event, inputs: { update: "true", shard: "2/2" } });
    expect(report).not.toHaveProperty("lock");
    expect(await policy.git("ls-remote", "--heads")).not.toContain("stagefreight");
    expect((await action("reconcile", { ...job, event, inputs: { shard: "01/12" } })).report).toHaveProperty("lock");
  });
});

it("splits the fleet between GitLab's parallel jobs, and keeps each one's report", async () => {
  const { job } = await ciFleet();
  const ids = [];
  for (const index of ["1", "2", "3"]) {
    const { report, dotenv } = await component("update-satellite", {
      ...job,
      env: { CI_NODE_INDEX: index, CI_NODE_TOTAL: "3" },
    });
    expect(dotenv.STAGEFREIGHT_REPORT).toMatch(`/report-${index}.json`);
    ids.push(...report.satellites.map(({ id, status }) => `${id} ${status}`));
  }
  expect(ids.sort()).toEqual(["api opened", "web opened"]);
});
