// A satellite's own config must not borrow the fleet's credentials.
import { expect, it, onTestFinished } from "vitest";
import { action } from "../../support/ci.js";
import { githubForge } from "../../support/doubles/github.js";
import { directoryWith } from "../../support/files.js";
import { BRANCH, fleetOn } from "../../support/fleet.js";
import { cli } from "../../support/run.js";

const SECRET = "skunkworks";
const PRESET = `metadata: { title: ${SECRET} }\n`;

async function setUp(stack) {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const vault = await forge.createRepo("acme/vault", { "x.yml": PRESET, "lint.yml": "lint: { a: 1 }" });
  const files = { "template/title.tmpl": "{{ facts.metadata.title }}", "x.yml": PRESET };
  const fleet = await fleetOn(forge, { stack, files });
  const name = (preset) => fleet.api.push({ ".stagefreight.yml": `metadata: { preset: "${preset}" }\n` });
  async function outcome() {
    const { api } = await fleet.reconcile();
    return api === "opened" ? (await fleet.api.files(BRANCH)).title : api;
  }
  return { ...fleet, forge, vault, name, outcome };
}

const REFUSED = /^failed: .*access was refused.*no credentials for a repo that only a satellite names/;

it("tells neither the content of a private repo nor that it exists", async () => {
  const { api, name, outcome } = await setUp();
  await name("acme/vault//x.yml");
  const hidden = await outcome();
  expect(hidden).toMatch(REFUSED);
  await name("acme/none//x.yml");
  expect(await outcome()).toBe(hidden.replace("vault", "none"));
  expect(await api.tip(BRANCH)).toBeUndefined();
});

it("uses none of this machine's own credentials", async () => {
  const { forge, env, name, outcome } = await setUp();
  const { host, hostname } = new URL(forge.url);
  const home = directoryWith({
    ".netrc": `machine ${hostname} login me password ${forge.token}\n`,
    gitconfig: `[url "http://me:${forge.token}@${host}/acme/vault"]\ninsteadOf = ${forge.url}/acme/vault\n`,
  });
  const helper = `!echo username=me; echo password=${forge.token} #`;
  Object.assign(env, { HOME: home, GIT_CONFIG_GLOBAL: `${home}/gitconfig` });
  Object.assign(env, { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "credential.helper", GIT_CONFIG_VALUE_0: helper });
  await name("acme/vault//x.yml");
  expect(await outcome()).toMatch(REFUSED);
  await name(`ssh://git@${host}/acme/vault//x.yml`);
  expect(await outcome()).toMatch(/^failed: .*'ssh' not allowed/);
});

it("does not find a private commit in the cache of layers", async () => {
  const { forge, vault, name, outcome, configure } = await setUp();
  await configure({}, { api: { mixins: [`git+${forge.url}/acme/vault.git#main`], exclude: ["*.yml"] } });
  await name(`${forge.url}/acme/vault.git//x.yml@${await vault.tip()}`);
  await outcome();
  expect(await outcome()).toMatch(REFUSED);
});

it("reads a public repo, but not a private one that a preset there names", async () => {
  const { forge, name, outcome } = await setUp();
  await forge.createRepo("acme/open", { "x.yml": PRESET, "y.yml": "metadata: { preset: acme/vault//x.yml }" });
  await forge.makePublic("acme/open");
  await name("acme/open//y.yml");
  expect(await outcome()).toMatch(REFUSED);
  await name("acme/open//x.yml");
  expect(await outcome()).toBe(SECRET);
});

it.each(["policy", "vault"])(
  "reads the %s repo if the satellite is meant to, and else its given files",
  async (repo) => {
    const config = { lint: { preset: "acme/vault//lint.yml" } };
    const { api, name, outcome, configure } = await setUp({ config, vendor_presets: true });
    await name(`acme/${repo}//x.yml`);
    expect(await outcome()).toMatch(REFUSED);
    await configure({ config });
    expect(await outcome()).toBe(SECRET);

    await configure({ config, vendor_presets: true });
    await api.push({ ".stagefreight.yml": "metadata: { title: Mine }\nlint: { preset: acme/vault//lint.yml }\n" });
    expect(await outcome()).toBe("updated");
  },
);

it("goes on from the cache that the satellite made with its own token, and a public log does not name the source", async () => {
  const { forge, api, policy, env, name } = await setUp();
  await name(`${forge.url}/acme/vault//x.yml`);
  const hub = `forges: { hub: { provider: github, url: "${forge.url}", credentials: HUB } }`;
  await api.push({ ".stagefreight.yml": `${(await api.files())[".stagefreight.yml"]}${hub}\n` });
  expect((await cli(["config", "presets"], { cwd: api.directory, env })).code).toBe(0);
  await api.push({});

  const event = { payload: { repository: { default_branch: "main", private: false } } };
  const job = { workspace: policy.directory, serverUrl: forge.url, event };
  const result = await action("reconcile", { ...job, inputs: { token: forge.token } });
  expect((await api.files(BRANCH)).title).toBe(SECRET);
  expect(result.log).toContain("A source that acme/api names could not be read.");
  expect(JSON.stringify(result)).not.toMatch(/vault|skunkworks/);
});

it.each(["policy", "vault"])("gives a public satellite only the given files of the private %s repo", async (repo) => {
  const { forge, api, name, outcome } = await setUp({ config: { lint: { preset: "acme/vault//lint.yml" } } });
  await forge.makePublic("acme/api");
  await name(`acme/${repo}//x.yml`);
  expect(await outcome()).toMatch(REFUSED);
  expect(await api.tip(BRANCH)).toBeUndefined();
  await forge.makePublic(`acme/${repo}`);
  expect(await outcome()).toBe(SECRET);
});

it("asks another server, which may answer only the runner, for no public satellite", async () => {
  const { forge, name, outcome } = await setUp();
  const inner = await githubForge();
  onTestFinished(inner.stop);
  await inner.createRepo("acme/inner", { "x.yml": PRESET });
  await inner.makePublic("acme/inner");
  await name(`${inner.url}/acme/inner//x.yml`);
  expect(await outcome()).toBe(SECRET);
  await forge.makePublic("acme/api");
  expect(await outcome()).toMatch(/^failed: .*that only a public satellite names/);
});
