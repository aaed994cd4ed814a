import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { launchChromium } from "../support/browser.js";
import { BRANCH, CONFLICTS, fleetOn } from "../support/fleet.js";
import { giteaForge } from "../support/gitea.js";

const makefile = (flags, lint = "go vet ./...") =>
  `test:\n\tgo test ${flags}./...\n\nbuild:\n\tgo build ./...\n\nlint:\n\t${lint}\n`;
const workflow = (minutes) => `jobs:\n  test:\n    timeout-minutes: ${minutes}\n`;

/** A browser in which `alice` is signed in. It can reach nothing but this Gitea. */
async function signedIn({ url }) {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1200, height: 900 }, locale: "en-US" });
  page.setDefaultTimeout(90_000);
  await page.goto(`${url}/user/login`);
  await page.fill("#user_name", "alice");
  await page.fill("#password", "alice-password");
  await Promise.all([page.waitForURL(`${url}/`), page.press("#password", "Enter")]);
  return page;
}

it("lets an owner merge a fix, answer a conflict with a click, and get both back from a revert", async () => {
  const forge = await giteaForge();
  const files = { "template/Makefile": makefile(""), "template/ci.yml": workflow(10) };
  const stack = { pull_request: { body: "Questions? Ask in the platform channel." } };
  const { api, org, policy, reconcile } = await (await fleetOn(forge, { files, stack })).adopt();
  const at = `${org}/api`;
  const page = await signedIn(forge);
  /** Opens a pull request in the browser. Set `SCREENSHOTS` to a directory to keep a picture of each. */
  async function visit(branch, name) {
    const pull = (await forge.pullRequests(at)).find((each) => each.state === "open" && each.branch === branch);
    await page.goto(`${forge.url}/${at}/pulls/${pull.number}`);
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
    return pull;
  }

  await api.push({ Makefile: makefile("-race ") });
  const before = await api.files();
  await policy.push(
    { "template/Makefile": makefile("-cover ", "staticcheck ./...") },
    "main",
    "Measure coverage, and lint with staticcheck",
  );
  await policy.push({ "template/ci.yml": workflow(20) }, "main", "Give slow tests 20 minutes");
  expect(await reconcile()).toEqual({ api: "conflict" });
  const fix = await visit(BRANCH, "1-fix");
  expect(fix).toMatchObject({ draft: false, title: "Policy: Give slow tests 20 minutes" });
  await forge.merge(at, fix.number);

  expect(await visit(CONFLICTS, "2-conflict")).toMatchObject({ draft: true });
  const box = page.locator(".task-list-item", { hasText: "Take the policy's" }).locator("input:enabled");
  await Promise.all([page.waitForResponse(/\/content$/), box.click()]);
  expect(await reconcile()).toEqual({ api: "updated" });
  const answered = await visit(CONFLICTS, "3-answered");
  expect(answered).toMatchObject({ draft: false, autoMerge: false });
  expect(await box.isChecked()).toBe(true);
  await forge.merge(at, answered.number);
  expect(await reconcile()).toEqual({ api: "in-sync" });
  expect(await api.files()).toMatchObject({
    Makefile: makefile("-cover ", "staticcheck ./..."),
    "ci.yml": workflow(20),
  });

  await policy.git("revert", "--no-edit", "HEAD", "HEAD^");
  await policy.git("push", "-q", "origin", "HEAD:main");
  expect(await reconcile()).toEqual({ api: "opened" });
  await forge.merge(at, (await visit(BRANCH, "4-revert")).number);
  expect(await reconcile()).toEqual({ api: "in-sync" });
  expect(await api.files()).toMatchObject({ Makefile: before.Makefile, "ci.yml": before["ci.yml"] });
}, 300_000);
