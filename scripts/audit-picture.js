// Writes docs/audit.png: the audit's page for a generated fleet on the GitHub double. It needs Chromium and the bundle.
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { cli, newDirectory } from "../bench/measure.js";
import { launchChromium } from "../test/support/browser.js";
import { githubForge } from "../test/support/doubles/github.js";
import { driftedFleet } from "../test/support/drifted-fleet.js";

const forge = await githubForge();
const directory = newDirectory();
const run = (args) => cli(args, { cwd: directory, env: { HUB_TOKEN: forge.token } });
await driftedFleet(forge, { directory, cli: run, count: 36, behind: 4, isEdited: (index) => index % 5 < 2 });
const html = process.argv[2] ?? join(directory, "audit.html");
await run(["governance", "audit", "--html", html]);
forge.stop();

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
await page.goto(pathToFileURL(html).href);
await page.screenshot({ path: fileURLToPath(new URL("../docs/audit.png", import.meta.url)) });
await browser.close();
