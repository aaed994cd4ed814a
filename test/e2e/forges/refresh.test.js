import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { githubForge } from "../../support/doubles/github.js";
import { directoryWith } from "../../support/files.js";
import { BRANCH, fleetOn } from "../../support/fleet.js";
import { giteaForge } from "../../support/gitea.js";
import { cli, run } from "../../support/run.js";

/** A registry on loopback with the package `pad`. */
async function registryWith(versions, scripts) {
  const tarballs = {};
  for (const version of versions) {
    const cwd = directoryWith({ "package/package.json": JSON.stringify({ name: "pad", version, scripts }) });
    await run("tar", ["czf", "pad.tgz", "package"], { cwd });
    tarballs[version] = readFileSync(join(cwd, "pad.tgz"));
  }
  const describe = (version) => {
    const integrity = `sha512-${createHash("sha512").update(tarballs[version]).digest("base64")}`;
    return [version, { name: "pad", version, scripts, dist: { tarball: `${url}/${version}`, integrity } }];
  };
  const server = createServer(({ url: path }, response) => {
    const listing = { name: "pad", versions: Object.fromEntries(versions.map(describe)) };
    const body = path === "/pad" ? JSON.stringify(listing) : tarballs[path.slice(1)];
    response.writeHead(body ? 200 : 404).end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  return url;
}

it("holds a stale lock file back, shows why npm failed, and merges by itself once npm has refreshed it", async () => {
  const forge = await giteaForge();
  const trace = directoryWith();
  const scripts = { preinstall: `touch ${trace}/ran`, prepare: `touch ${trace}/ran` };
  const registry = await registryWith(["1.0.0", "2.0.0"], scripts);
  const manifest = (pad) => `${JSON.stringify({ name: "api", scripts, dependencies: { pad } }, null, 2)}\n`;
  const recipe = ["npm", "install", "--package-lock-only", "--ignore-scripts", "--no-audit", "--no-update-notifier"];
  const refresh = [
    { when: ["package.json"], files: ["package.json", "package-lock.json"], run: recipe, env: ["NPM_CONFIG_REGISTRY"] },
  ];
  const pull_request = { automerge: true };
  const fleet = await fleetOn(forge, { stack: { refresh }, files: { "template/package.json": manifest("1.0.0") } });
  const { api, policy, reconcile } = fleet;
  const at = `${fleet.org}/api`;
  const last = async () => (await forge.pullRequests(at)).at(-1);
  const locked = async (branch) =>
    JSON.parse((await api.files(branch))["package-lock.json"]).packages["node_modules/pad"].version;
  fleet.env.NPM_CONFIG_REGISTRY = registry;
  await fleet.adopt();
  expect(await locked("main")).toBe("1.0.0");
  await forge.requireCheck(at);

  await fleet.configure({ pull_request });
  await policy.push({ "template/package.json": manifest("3.0.0") });
  await reconcile();
  expect(await last()).toMatchObject({
    draft: false,
    autoMerge: false,
    body: expect.stringContaining(
      "It changes the dependencies in `package.json`, and does not update `package-lock.json`.",
    ),
  });

  await fleet.configure({ pull_request, refresh });
  await reconcile();
  expect(await last()).toMatchObject({
    draft: true,
    autoMerge: false,
    body: expect.stringMatching(/failed with exit code 1.*```text\n[^`]*No matching version found for pad@3\.0\.0/s),
  });

  await policy.push({ "template/package.json": manifest("2.0.0") });
  await reconcile();
  expect(await last()).toMatchObject({ draft: false, autoMerge: true, body: expect.not.stringContaining("failed") });
  expect(await locked(BRANCH)).toBe("2.0.0");
  expect(await reconcile()).toEqual({ api: "pending" });
  expect(() => readFileSync(join(trace, "ran"))).toThrow("ENOENT");
});

it("leaves the draft of a failed refresh alone in a satellite's own run that may not run it", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const refresh = [{ when: ["notes.txt"], files: ["notes.txt"], run: ["false"] }];
  const { api, env, configure, changeTemplate, report } = await (await fleetOn(forge)).adopt();
  await configure({ refresh });
  await changeTemplate({ 0: "A" });
  await report();
  const last = async () => (await forge.pullRequests("acme/api")).at(-1);
  const draft = structuredClone(await last());
  expect(draft).toMatchObject({ draft: true });
  await api.checkout();
  const own = await cli(["governance", "reconcile", "--json"], { cwd: api.directory, env });
  expect(own.json.satellites).toMatchObject([{ status: "pending", reason: expect.stringContaining("--refresh") }]);
  expect(await last()).toEqual(draft);
});
