// The bundled action and component take a fleet through the life of its pull requests, with every kind of token.
import { expect, it, onTestFinished } from "vitest";
import { stringify } from "yaml";
import { action, component } from "../../support/ci.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";
import { BRANCH, lines } from "../../support/fleet.js";
import { giteaForge } from "../../support/gitea.js";
import { SHORT_WAITS } from "../../support/short-waits.js";

const FORGES = {
  GitHub: () => githubForge({ strict: true, lag: 2 }),
  GitLab: () => gitlabForge({ lag: 2 }),
  Gitea: () => giteaForge({ proxy: true }),
};

/** Runs the job of the policy repo, by the forge that holds it. */
const HOSTS = {
  GitHub: (job) => action("reconcile", job),
  GitLab: ({ jobToken, env, ...job }) => component("reconcile", { ...job, env: { CI_JOB_TOKEN: jobToken, ...env } }),
  Gitea: ({ env, ...job }) => action("reconcile", { ...job, env: { GITEA_ACTIONS: "true", ...env } }),
};

const byName = (names, entries) => Object.assign({}, ...names.map(entries));

/** The variables, less their prefix, that give a token for the repo `at`. */
const TOKENS = {
  personal: (forge) => ({ TOKEN: forge.token }),
  App(forge) {
    const { id, key } = forge.createApp();
    return { APP_ID: id, APP_KEY: key };
  },
  group: (forge) => ({ TOKEN: forge.addToken({ login: "group_bot", owner: forge.org }) }),
  project: (forge, at) => ({ TOKEN: forge.addToken({ login: "project_bot", only: at }) }),
  job: () => ({}),
};

const PEOPLE = { labels: ["policy"], reviewers: ["alice"], assignees: ["bob"] };

/** A policy repo on `host`, with its policy in the folder `fleet`, and satellites on `target`. */
async function setUp({ host, target, token, names = ["api", "web"] }) {
  const home = await FORGES[host]();
  const forge = target === host ? home : await FORGES[target]();
  onTestFinished(() => {
    for (const each of new Set([home, forge])) each.stop();
    expect([...(forge.departures ?? []), ...(forge.quickActions ?? [])]).toEqual([]);
  });
  const at = (name) => `${forge.org}/${name}`;
  const repository = `${home.org}/policy`;
  const entry = ({ provider, url }, credentials) => ({ provider, url, credentials });
  const repos = byName(names, (name) => ({ [name]: `${name}:${at(name)}` }));
  const policy = await home.createRepo(repository, {
    "fleet/template/notes.txt": lines(),
    "fleet/.stagefreight.yml": stringify({
      forges: { home: entry(home), ...byName(names, (name) => ({ [name]: entry(forge, name.toUpperCase()) })) },
      repos: { primary: { forge: "home", project: repository, roles: ["primary"] } },
      governance: {
        stacks: { services: { template: "template", pull_request: { ...PEOPLE, automerge: true }, repos } },
      },
    }),
  });
  const clones = {};
  for (const name of names) clones[name] = name === "policy" ? policy : await forge.createRepo(at(name));

  const job = {
    workspace: policy.directory,
    repository,
    serverUrl: home.url,
    inputs: { path: "fleet" },
    jobToken: home.jobToken?.({ only: repository }) ?? (await home.tokenWith("read:repository")),
    // A real Gitea needs its time.
    env: target === "Gitea" ? {} : { ...SHORT_WAITS },
  };
  for (const name of names) {
    const variables = Object.entries(TOKENS[token](forge, at(name)));
    for (const [key, value] of variables) job.env[`${name.toUpperCase()}_${key}`] = value;
  }
  async function run() {
    await policy.checkout();
    const result = await HOSTS[host](job);
    await policy.git("clean", "-fdxq");
    return result;
  }
  const changeTemplate = (...changes) => policy.push({ "fleet/template/notes.txt": lines(...changes) });
  return { forge, at, names, clones, run, changeTemplate };
}

it.each([
  { host: "GitHub", target: "GitHub", token: "personal" },
  { host: "GitHub", target: "GitHub", token: "App" },
  // It reaches no other repo.
  { host: "GitHub", target: "GitHub", token: "job", names: ["policy"] },
  { host: "GitHub", target: "GitLab", token: "personal" },
  { host: "GitHub", target: "GitLab", token: "group" },
  { host: "GitHub", target: "GitLab", token: "project" },
  { host: "Gitea", target: "Gitea", token: "personal" },
  { host: "GitLab", target: "GitLab", token: "personal" },
  { host: "GitLab", target: "GitLab", token: "group" },
  { host: "GitLab", target: "GitLab", token: "project" },
  { host: "GitLab", target: "GitHub", token: "personal" },
  { host: "GitLab", target: "GitHub", token: "App" },
  { host: "GitLab", target: "Gitea", token: "personal" },
])("a job on $host keeps repos on $target in step ($token token)", { timeout: 600_000 }, async (row) => {
  const { forge, at, names, clones, run, changeTemplate } = await setUp(row);
  const all = (value) => names.map(() => value);
  const pullOf = async (name, number) => (await forge.pullRequests(at(name))).find((each) => each.number === number);
  const again = (pulls) => Promise.all(pulls.map(({ number }, index) => pullOf(names[index], number)));
  const forEach = (pulls, act) => Promise.all(pulls.map(({ number }, index) => forge[act](at(names[index]), number)));

  /** Runs the job, and gives the pull request that the report names for each satellite. */
  async function step(statuses) {
    const { code, log, report } = await run();
    expect(
      report.satellites.map(({ status }) => status),
      log,
    ).toEqual(statuses);
    expect(log).not.toContain("Could not");
    if (!statuses.includes("conflict")) expect(code, log).toBe(0);
    return Promise.all(report.satellites.map(({ id, url }) => url && pullOf(id, Number(url.split("/").at(-1)))));
  }

  const first = await step(all("opened"));
  expect(first).toMatchObject(all({ ...PEOPLE, state: "open", autoMerge: false }));
  await forEach(first, "merge");
  await clones[names[0]].push({ "notes.txt": lines({ 8: "mine" }) });
  for (const name of names) await forge.requireCheck(at(name));

  await changeTemplate({ 0: "A" });
  const opened = await step(all("opened"));
  expect(opened).toMatchObject(all({ ...PEOPLE, state: "open", autoMerge: true }));
  forge.clearRequests();
  await step(all("pending"));
  expect(forge.writes().filter(({ path }) => !path.endsWith("/access_tokens"))).toEqual([]);

  await changeTemplate({ 0: "AA" });
  const updated = await step(all("updated"));
  expect(updated).toMatchObject(opened.map(({ number }) => ({ number, state: "open", autoMerge: true })));

  await changeTemplate();
  await step(all("in-sync"));
  expect(await again(opened)).toMatchObject(all({ state: "closed" }));
  for (const name of names) expect(await clones[name].tip(BRANCH)).toBeUndefined();

  await changeTemplate({ 8: "I" });
  const unwanted = await step(all("opened").with(0, "conflict"));
  expect(unwanted).toMatchObject(all({ draft: false, autoMerge: true }).with(0, { draft: true, autoMerge: false }));

  await forEach(unwanted, "close");
  await step(all("declined"));

  await changeTemplate({ 0: "B" });
  const wanted = await step(all("opened"));
  await forEach(wanted, "passCheck");
  await expect.poll(() => again(wanted), { timeout: 90_000, interval: 500 }).toMatchObject(all({ state: "merged" }));
  await step(all("in-sync"));
  const texts = await Promise.all(names.map(async (name) => (await clones[name].files())["notes.txt"]));
  expect(texts).toEqual(all(lines({ 0: "B" })).with(0, lines({ 0: "B", 8: "mine" })));
});

it.each([
  ["GitHub", /job's own token/],
  ["GitLab", /job token cannot open merge requests/],
])("a job on %s with only its own token writes to no other repo, and says why", async (host, cause) => {
  const { forge, run } = await setUp({ host, target: host, token: "job" });
  const { code, report } = await run();
  expect(report.satellites).toMatchObject(Array(2).fill({ status: "failed", error: expect.stringMatching(cause) }));
  expect([code, forge.writes()]).toEqual([1, []]);
});
