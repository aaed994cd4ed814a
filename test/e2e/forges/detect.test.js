import { describe, expect, it, onTestFinished } from "vitest";
import { BRANCH, fleetOn } from "../../support/fleet.js";
import { statuses } from "../../support/policy.js";
import { FORGES } from "./forges.js";

const files = {
  "template/treelay.yml": `
variables:
  docker: { detect: "Dockerfile*" }
  go: { detect: cmd/app/main.go }
  node: { detect: "package.json#/engines/node", default: "22" }
when:
  .dockerignore: "{{ docker }}"
  .golangci.yml: "{{ go }}"
`,
  "template/.dockerignore": ".git\n",
  "template/.golangci.yml": "version: 2\n",
  "template/package.json.tmpl": '{\n  "engines": { "node": "{{ node }}" }\n}\n',
};

describe.each(FORGES)("%s", (name, start) => {
  it("detects with no fetch, and sees what a repo gains or loses", async () => {
    const forge = await start();
    onTestFinished(() => forge.stop());
    const fleet = await fleetOn(forge, { files, stack: { pull_request: { automerge: true } } });
    const { api, org } = fleet;
    await api.push({ "Dockerfile.dev": "FROM x\n", "package.json": '{\n  "name": "api"\n}\n' });
    await fleet.adopt();
    const synced = await api.files("main", { state: true });
    expect(Object.keys(synced)).toContain(".dockerignore");
    expect(Object.keys(synced)).not.toContain(".golangci.yml");

    const names = name === "Gitea" ? [] : Array.from({ length: 100 }, (_, index) => `service${index}`);
    const managed = ".stagefreight/managed.yml";
    if (names.length > 0) {
      const copy = (at) => ({ ...synced, [managed]: synced[managed].replace(`${org}/api`, at) });
      forge.createRepos(
        names.map((each) => `${org}/${each}`),
        copy,
      );
      await fleet.configure(undefined, Object.fromEntries(["api", ...names].map((each) => [each, {}])));
    }
    forge.clearRequests();
    expect([...new Set(Object.values(statuses(await fleet.report())))]).toEqual(["in-sync"]);
    expect(forge.apiRequests().length).toBeLessThanOrEqual(10);
    expect(forge.gitRequests().filter(({ path }) => !path.includes("/policy"))).toEqual([]);

    await api.push({ "Dockerfile.dev": null, "cmd/app/main.go": "package main\n" });
    await fleet.report("--only", "api");
    const offered = Object.keys(await api.files(BRANCH));
    expect(offered).toContain(".golangci.yml");
    expect(offered).not.toContain(".dockerignore");
    const pulls = await forge.pullRequests(`${org}/api`);
    expect(pulls.map(({ body }) => body).join()).toMatch(/will not merge by itself.*dockerignore/);
  });

  it("sees a directory that a repo in sync gains", async () => {
    const forge = await start();
    onTestFinished(() => forge.stop());
    const manifest = 'variables: { helm: { detect: charts/ } }\nwhen: { ct.yaml: "{{ helm }}" }\n';
    const files = { "template/treelay.yml": manifest, "template/ct.yaml": "a: 1\n" };
    const { api, reconcile } = await (await fleetOn(forge, { files })).adopt();
    expect(await reconcile()).toEqual({ api: "in-sync" });
    await api.push({ "charts/api/Chart.yaml": "name: api\n" });
    expect(await reconcile()).toEqual({ api: "opened" });
    expect(Object.keys(await api.files(BRANCH))).toContain("ct.yaml");
  });
});
