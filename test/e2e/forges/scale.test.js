import { describe, expect, it, onTestFinished } from "vitest";
import { fleetOn } from "../../support/fleet.js";
import { statuses } from "../../support/policy.js";
import { FORGES } from "./forges.js";

describe.each(FORGES.filter(([name]) => name.endsWith("double")))("%s", (_, start) => {
  it("checks 1,000 satellites in sync with at most 50 requests and no fetch", async () => {
    const forge = await start();
    onTestFinished(() => forge.stop());
    const files = {
      "template/treelay.yml": "enforce: [notes.txt]",
      "template/module.txt.tmpl": "{{ facts.project.module }}\n",
    };
    const { api, configure, report, adopt } = await fleetOn(forge, { files });
    await api.push({ "go.mod": "module example.com/app\n" });
    await adopt();
    const synced = await api.files("main", { state: true });

    const names = Array.from({ length: 1000 }, (_, index) => `service${index}`);
    const managed = ".stagefreight/managed.yml";
    forge.createRepos(
      names.map((name) => `acme/${name}`),
      (at) => ({ ...synced, [managed]: synced[managed].replace("acme/api", at) }),
    );
    await configure({}, Object.fromEntries(names.map((name) => [name, {}])));
    forge.clearRequests();

    expect([...new Set(Object.values(statuses(await report())))]).toEqual(["in-sync"]);
    expect(forge.apiRequests().length).toBeLessThanOrEqual(50);
    expect(forge.gitRequests().filter(({ path }) => !path.includes("/policy"))).toEqual([]);
  });
});
