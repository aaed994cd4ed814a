import { describe, expect, it } from "vitest";
import { accessWith, BRANCH } from "../../support/access.js";

// Nothing here sends a request: a login is only looked at, and a survey with no token fails first.
const hub = { provider: "github", url: "https://hub.test", credentials: "HUB" };
const trusted = { orgs: { "my-org": { aliases: { handle: "acmehq" } } }, forges: { hub } };
const job = { provider: "github", serverUrl: hub.url, token: "input" };
const builtIn = { ...job, token: "builtin", isBuiltInToken: true };

async function tokenFor(forge, given, config = trusted, org = "my-org") {
  const repo = await accessWith(config, given).access.repo(forge, "acmehq/api", org);
  return (await repo.remote.login())?.token;
}

describe("a forge's token", () => {
  it("is the org's, then the shared one, then the job's", async () => {
    expect(await tokenFor(hub, { job, env: { HUB_MY_ORG_TOKEN: "org\n", HUB_TOKEN: "all" } })).toBe("org");
    expect(await tokenFor(hub, { job, env: { HUB_MY_ORG_TOKEN: "", HUB_TOKEN: "all" } })).toBe("all");
    expect(await tokenFor(hub, { job })).toBe("input");
  });

  it("is the one that the user passed rather than GITHUB_TOKEN", async () => {
    const forge = { ...hub, credentials: "GITHUB" };
    const config = { forges: { forge } };
    expect(await tokenFor(forge, { job, env: { GITHUB_TOKEN: "builtin" } }, config)).toBe("input");
    expect(await tokenFor(forge, { job: builtIn, env: { GITHUB_TOKEN: "personal" } }, config)).toBe("personal");
  });

  it("is never the job's on another host, under any name", async () => {
    const forge = { ...hub, url: "https://other.test", credentials: "GITHUB" };
    const config = { forges: { forge } };
    expect(await tokenFor(forge, { job }, config)).toBeUndefined();
    expect(await tokenFor(forge, { job: builtIn, env: { GITHUB_TOKEN: "builtin" } }, config)).toBeUndefined();
  });

  it.each(["https://other.test", "https://hub.test.other.test", "https://hub.test:8443", "http://hub.test"])(
    "does not go to %s, which only a change pairs it with",
    async (url) => {
      const given = { job, env: { HUB_TOKEN: "all" } };
      expect(await tokenFor({ ...hub, url }, given)).toBeUndefined();
      expect(await accessWith(trusted, given).access.remote(`${url}/a/b.git`).login?.()).toBeUndefined();
    },
  );

  it("is not another host's, by a changed name or a well-chosen org", async () => {
    const config = { forges: { hub, inner: { ...hub, url: "https://inner.test", credentials: "HUB_INNER" } } };
    const env = { HUB_TOKEN: "all", HUB_INNER_TOKEN: "inner" };
    expect(await tokenFor({ ...hub, credentials: "HUB_INNER" }, { env }, config)).toBe("all");
    expect(await tokenFor(hub, { env }, config, "inner")).toBe("all");
  });

  it("stays below its forge's path", async () => {
    const { access } = accessWith(
      { forges: { hub: { ...hub, url: "https://hub.test/git/" } } },
      { env: { HUB_TOKEN: "all" } },
    );
    expect(await access.remote("https://HUB.test:443/git/a/b").login()).toMatchObject({ token: "all" });
    expect(access.remote("https://hub.test/git/../a/b").login).toBeUndefined();
    expect(access.remote("https://hub.test/github/a/b").login).toBeUndefined();
  });

  it("may be paired by a stack", async () => {
    const config = { governance: { stacks: { web: { config: { forges: { hub } } } } } };
    expect(await tokenFor(hub, { env: { HUB_TOKEN: "all" } }, config)).toBe("all");
  });

  it("is asked for by every name that was tried", async () => {
    const repo = await accessWith(trusted, { job: { ...job, token: undefined } }).access.repo(
      hub,
      "acmehq/api",
      "my-org",
    );
    await expect(repo.survey({ branch: BRANCH, texts: [], ids: [] })).rejects.toMatchObject({
      code: "denied",
      message: `No token for https://hub.test. Set one of: HUB_MY_ORG_TOKEN, HUB_APP_ID with HUB_APP_KEY, HUB_TOKEN, the "token" input.`,
    });
  });

  it("is refused, unshown, if it cannot be one", async () => {
    await expect(tokenFor(hub, { env: { HUB_TOKEN: "a\nb" } })).rejects.toThrow("HUB_TOKEN holds a space or");
  });

  it("is masked in every form that is sent", async () => {
    const { access, masked } = accessWith(trusted, { env: { HUB_MY_ORG_TOKEN: "a+b" } });
    await access.remote("https://hub.test/acmehq/layers.git").login();
    expect(masked).toEqual(["a+b", "a%2Bb", btoa("x-access-token:a+b")]);
  });
});

it("logs in to git under the name that each forge wants", async () => {
  const userOf = async (provider, given) => {
    const { access } = accessWith({ forges: { hub: { ...hub, provider } } }, given);
    return (await access.remote("https://hub.test/a/b.git").login()).user;
  };
  expect(await userOf("github", { job })).toBe("x-access-token");
  expect(await userOf("gitlab", { job: { ...job, provider: "gitlab" } })).toBe("oauth2");
  expect(await userOf("gitlab", { job: { ...builtIn, provider: "gitlab" } })).toBe("gitlab-ci-token");
});

it.each([
  ["https://hub.test/acme/policy", "https://hub.test/acme/policy.git", true],
  ["git@hub.test:acme/policy.git", "https://hub.test/acme/policy.git", true],
  ["ssh://git@hub.test:2222/acme/policy.git", "https://hub.test/acme/policy.git", true],
  ["https://ci.test/lab/a/b/c.git/", "https://ci.test/lab/a/b/c.git", true],
  ["https://github.com/acme/policy", "https://github.com/acme/policy.git", true],
  ["https://other.test/acme/policy", "https://other.test/acme/policy", false],
  ["git@other.test:acme/policy", "git@other.test:acme/policy", false],
  ["file:///srv/policy.git", "file:///srv/policy.git", false],
])("finds the repo at %s", async (url, remote, hasApi) => {
  const repo = await accessWith(trusted, {
    job: { provider: "gitlab", serverUrl: "https://ci.test/lab" },
  }).access.repoAt(url);
  expect([repo.remote.url, Boolean(repo.api)]).toEqual([remote, hasApi]);
});

it("refuses a forge with no web address", async () => {
  await expect(tokenFor({ ...hub, url: "hub.test" }, {})).rejects.toMatchObject({ code: "config" });
});

it("gives a registry its secrets under the same rule", () => {
  const docker = { provider: "docker", url: "docker.test", credentials: "DOCKER" };
  const { access, masked } = accessWith(
    { registries: { docker } },
    { env: { DOCKER_TOKEN: "t", DOCKER_ACME_USER: "me" } },
  );
  expect(access.registrySecret(docker, "acme", "TOKEN")).toEqual({
    name: "DOCKER_TOKEN",
    value: "t",
    tried: ["DOCKER_ACME_TOKEN", "DOCKER_TOKEN"],
  });
  expect(access.registrySecret(docker, "acme", "USER").value).toBe("me");
  expect(access.registrySecret({ ...docker, url: "other.test" }, "acme", "TOKEN")).toEqual({
    name: "",
    value: undefined,
    tried: [],
  });
  expect(masked).toEqual(["t"]);
});
