import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, beforeEach, expect, it } from "vitest";
import { launchChromium } from "../support/browser.js";
import { githubForge } from "../support/doubles/github.js";
import { driftedFleet } from "../support/drifted-fleet.js";
import { directoryWith } from "../support/files.js";
import { cli } from "../support/run.js";

const MARKUP = "</script><img src=x onerror=document.title=1><!-- $& \u202e";
const edits = [
  [1, "Dockerfile", "WORKDIR", (name) => `LABEL service=${name}\nWORKDIR`],
  [1, "Makefile", "lint:", (_, index) => `# ${index} ${MARKUP.replace("$", "$$$$")}\nlint:`],
];
let browser;
let address;
let page;

beforeAll(async () => {
  const forge = await githubForge();
  const directory = directoryWith();
  const run = (args) => cli(args, { cwd: directory, env: { HUB_TOKEN: forge.token } });
  await driftedFleet(forge, { directory, cli: run, count: 200, behind: 1, edits, isEdited: (index) => index < 3 });
  forge.repo("acme/orders-admin").needsSso = true;
  expect((await run(["governance", "audit", "--html", "audit.html"])).code).toBe(1);
  forge.stop();
  address = pathToFileURL(join(directory, "audit.html")).href;
  browser = await launchChromium();
  return () => browser.close();
});

/** Every test also shows that the page asks for nothing but itself, and raises no error. */
beforeEach(async () => {
  page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const events = [];
  page.on("request", (request) => events.push(request.url()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("console", (message) => events.push(message.text()));
  await page.goto(address);
  return async () => {
    await page.close();
    expect(events).toEqual([address]);
  };
});

const repos = () => page.getByRole("rowheader").evaluateAll((cells) => cells.map(({ title }) => title));
const focused = () => page.evaluate(() => document.activeElement.title);
async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

it("puts what needs a person first, and draws only the rows in view", async () => {
  expect((await repos()).slice(0, 2)).toEqual(["acme/orders-admin", "acme/reports-admin-4"]);
  expect(await page.getByRole("row").nth(1).textContent()).toMatch(/Could not be read.*SAML/);
  expect(await page.locator("#tiles").textContent()).toContain("Repos that match195of 200 repos");
  expect(await page.locator("h1").textContent()).toBe(
    "99% of managed files match the template, and 1 repo could not be read",
  );
  expect((await repos()).length).toBeLessThan(60);
});

it("filters by state, repo, file, stuck pull request and shared edit", async () => {
  const edited = ["acme/billing-api", "acme/identity-worker", "acme/search-web"];
  const clear = () => page.getByRole("button", { name: "Clear filters" }).click();
  await page.getByRole("button", { name: /^edited/ }).click();
  expect(await repos()).toEqual(edited);
  await page.getByLabel("Filter repos").fill("SEARCH");
  await page.getByLabel("Filter files").fill("docker");
  expect(await page.getByRole("status").textContent()).toBe("1 of 200 repos, 1 of 20 files");
  await clear();
  await page.getByLabel("Stuck pull requests").check();
  expect(await repos()).toEqual(["acme/reports-admin-4"]);
  await clear();
  await page.getByRole("button", { name: /3 repos.*Dockerfile/ }).click();
  expect(await page.getByRole("dialog").textContent()).toContain("promote --from billing-api Dockerfile --templatize");
  await page.getByRole("button", { name: "Show them in the grid" }).click();
  expect(await repos()).toEqual(edited);
});

it("opens a diff on a click, in which a repo's markup is text", async () => {
  await page.getByRole("gridcell", { name: "Makefile: edited" }).first().click();
  expect(await page.locator("dialog .plus").textContent()).toBe(`+# 0 ${MARKUP.replace("\u202e", "\\u202e")}\n`);
  expect([await page.locator("img").count(), await page.title()]).toEqual([0, "Fleet audit of acme/policy"]);
});

it("works by keyboard alone", async () => {
  await press("Tab");
  await page.keyboard.type("-web");
  for (let tabs = 0; tabs < 15 && !(await focused()).startsWith("acme/"); tabs++) await press("Tab");
  expect(await focused()).toBe("acme/search-web");
  await press("ArrowRight", "ArrowRight", "Enter");
  expect(await page.locator("dialog .plus").textContent()).toBe("+LABEL service=search-web\n");
  await press("Escape");
  expect([await page.getByRole("dialog").isVisible(), await focused()]).toEqual([false, "Dockerfile: edited"]);
  await press("Control+End", "Home");
  expect(await focused()).toBe("acme/shipping-web-4");
});

it("gives each state a sign of its own, and follows a dark theme", async () => {
  expect(new Set(await page.locator("#states .mark").allTextContents()).size).toBe(6);
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await background()).not.toBe(light);
});
