import { expect, it } from "vitest";
import { BRANCH, fleetOn, lines } from "../../support/fleet.js";
import { giteaForge } from "../../support/gitea.js";

it("shows Gitea's reason for a refused push, and commits on top where it forbids a force push", async () => {
  const forge = await giteaForge();
  const { api, reconcile, changeTemplate } = await fleetOn(forge);
  const rules = `/repos/${forge.org}/api/branch_protections`;
  await forge.api("POST", rules, { rule_name: BRANCH, enable_push: false });
  expect((await reconcile()).api).toMatch(/^failed: (?!.*network).*Not allowed to push to protected branch/);

  await forge.api("PATCH", `${rules}/${BRANCH}`, { enable_push: true });
  expect(await reconcile()).toEqual({ api: "opened" });
  const before = await api.tip(BRANCH);
  await changeTemplate({ 0: "A" });
  expect(await reconcile()).toEqual({ api: "updated" });
  expect((await api.files(BRANCH))["notes.txt"]).toBe(lines({ 0: "A" }));
  expect(await api.git("rev-parse", "HEAD^")).toBe(before);
});
