import { expect, it } from "vitest";
import { Access } from "../../../src/operations/access/access.js";
import { createContext } from "../../../src/operations/context.js";
import { failureOf, HUB, identity, policyWith, repoWith, sourcesOf } from "../../support/config.js";

const refusal = async (read) => (await failureOf(read)).message;
const repos = { api: "acme/api" };

it("invariant 1: location is the single identity fact", async () => {
  const { facts } = await repoWith(identity("acme/web"));
  expect(["org", "slug", "path.dockerhub"].map((name) => facts.get(name))).toEqual(["acme", "web", "acmehq/web"]);
  expect(await refusal(repoWith({ ...identity(), metadata: { slug: "x" } }))).toContain('Unknown key "slug"');
  expect(await refusal(repoWith({ ...identity(), metadata: { org: "other" } }))).toContain('There is no org "other".');

  const elsewhere = identity("acme/web").repos;
  const two = { ...identity(), repos: { ...identity().repos, second: elsewhere.primary } };
  expect(await refusal(repoWith(two))).toContain("Two repos are primary");
  const entry = { at: "acme/api", config: { repos: elsewhere } };
  expect(await refusal(() => policyWith({ repos: { api: entry } }))).toContain('the entry is at "acme/api"');
  const own = { ".stagefreight.yml": { repos: elsewhere } };
  expect(await refusal(() => policyWith({ repos }).govern("api", own))).toContain('"acme/api" in the catalog');
});

it("invariant 2: identity is not credentials", async () => {
  const orgs = { acme: { credentials: "ACME", aliases: { handle: "acmehq" } } };
  expect(await refusal(repoWith({ ...identity(), orgs }))).toContain('Unknown key "credentials" in "orgs.acme"');
  const entry = { at: "acme/api", credentials: "ACME" };
  expect(await refusal(() => policyWith({ repos: { entry } }))).toContain('Unknown key "credentials"');

  const env = { HUB_ACME_TOKEN: "of-the-org", HUB_ACMEHQ_TOKEN: "of-an-alias" };
  const access = new Access(createContext({ env }), (await repoWith(identity())).config);
  expect(await access.remote(`${HUB}/acmehq/api.git`).login()).toMatchObject({ token: "of-the-org" });
});

it("invariant 3: forge is a preset concern, never an org property", async () => {
  const orgs = { acme: { forge: "hub", aliases: { handle: "acmehq" } } };
  expect(await refusal(repoWith({ ...identity(), orgs }))).toContain('Unknown key "forge" in "orgs.acme"');

  const sections = { forges: { ...identity().forges, lab: { provider: "gitlab", url: "https://lab.example" } } };
  const web = { at: "acme/web", config: { repos: { primary: { forge: "hub" } } } };
  const stack = { config: { repos: { preset: "repos.yml" } }, repos: { ...repos, web } };
  const { policy } = policyWith(stack, { "repos.yml": "repos: { primary: { forge: lab } }" }, { sections });
  expect(policy.satellites.map(({ org, anchor }) => `${org} on ${anchor.forge}`)).toEqual([
    "acme on lab",
    "acme on hub",
  ]);
});

it("invariant 4: a named surface value is singular", async () => {
  const description = { default: ["A.", "Longer."], dockerhub: ["A."] };
  expect(await refusal(repoWith({ ...identity(), metadata: { description } }))).toContain(
    "a named surface takes one text",
  );
  expect(await refusal(() => policyWith({ repos: { api: { at: "acme/api", description } } }))).toContain(
    "takes one text",
  );
  expect(await refusal(repoWith({ ...identity(), metadata: { readme: { default: ["a.md"] } } }))).toContain(
    "must be text",
  );
});

it("invariant 5: surface ids are disjoint", async () => {
  const registries = { hub: { provider: "docker" } };
  expect(await refusal(repoWith({ ...identity(), registries }))).toContain("both a registry and a forge");
  expect(await refusal(() => policyWith({ config: { registries }, repos }).govern("api"))).toContain(
    "both a registry and a forge",
  );
});

it("invariant 6: presets resolve from source, and the cache is never mandatory for a tracked ref", async () => {
  const config = { lint: { preset: `${HUB}/acme/lib//lint.yml` } };
  const open = sourcesOf({ [`${HUB}/acme/lib@HEAD`]: { "lint.yml": "lint: { strict: true }" } });
  expect((await repoWith(config, {}, { open })).rendered).toEqual({ lint: { strict: true } });
  expect(await failureOf(repoWith(config))).toMatchObject({
    code: "unreachable",
    problems: [{ file: ".stagefreight.yml", line: 2, message: expect.stringContaining("no cached copy of lint.yml") }],
  });
});

it("invariant 7: governance governs only what it declares", async () => {
  const entries = {
    bare: "acme/a",
    plain: { at: "acme/b", org: "acme", wave: 2 },
    branded: { at: "acme/c", topics: ["x"] },
  };
  const { govern } = policyWith({ repos: entries });
  const own = { ".stagefreight.yml": "\nmetadata: { title: Mine }" };
  for (const id of ["bare", "plain"]) expect(govern(id, own).facts.get("metadata.title")).toBe("Mine");
  expect(await refusal(() => govern("branded", own))).toMatch(/^acme\/c\/\.stagefreight\.yml:2: .*location-only/);
  expect(
    await refusal(repoWith(own[".stagefreight.yml"], { ".stagefreight/managed.yml": govern("branded").managed })),
  ).toContain("branded");
});
