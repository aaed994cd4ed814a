import { describe, expect, it } from "vitest";
import { toPlain } from "../../../src/core/data/node.js";
import {
  failureOf,
  HUB,
  identity,
  LAB,
  lint,
  POLICY_URL,
  policyFiles,
  policyWith,
  repoWith,
  sourcesOf,
} from "../../support/config.js";

const twoForges = { forges: { ...identity().forges, lab: LAB } };
const repos = { api: "acme/api" };

describe("the catalog", () => {
  it("takes the write forge from the prefix, then the resolved repos section, then the policy", () => {
    const files = {
      "repos.yml": "repos: { source: { forge: lab, project: '{path.lab}', roles: [primary], worktree: . } }",
    };
    const config = { repos: { preset: "repos.yml" } };
    const stack = { repos: { a: "acme/a", b: { at: "acme/b", config }, c: { at: "hub:acme/c", config } } };
    const { policy, govern } = policyWith(stack, files, { sections: twoForges });
    expect(policy.satellites.map(({ forge }) => forge.credentials)).toEqual(["HUB", "LAB", "HUB"]);
    expect(govern("c").config.settings.repos).toEqual({
      source: { forge: "hub", project: "acme/c", roles: ["primary"], worktree: "." },
    });
  });

  it("anchors a repos section that is a list", () => {
    const config = {
      repos: [
        { id: "main", forge: "hub", roles: ["primary"] },
        { id: "copy", forge: "hub", project: "old/{slug}" },
      ],
    };
    const { settings } = policyWith({ config, repos }).govern("api").config;
    expect(Object.values(settings.repos).map(({ project }) => project)).toEqual(["acme/api", "old/api"]);
  });

  it("may be split over presets, and leaves a value named preset alone", () => {
    const files = {
      "a.yml": "repos: { a: acme/a }",
      "b.yml": "repos: { b: { at: acme/b, values: { preset: fast } } }",
    };
    const { policy, entry } = policyWith({ values: { preset: "slow" }, repos: { presets: ["a.yml", "b.yml"] } }, files);
    expect([policy.satellites.length, entry("b").settings.values]).toEqual([2, { preset: "fast" }]);
  });

  it("takes ids such as constructor", () => {
    const { entry } = policyWith({
      repos: JSON.parse('{ "constructor": "acme/a", "__proto__": { "at": "acme/b", "wave": 2 } }'),
    });
    expect([entry("constructor").settings, entry("__proto__").settings]).toEqual([
      { at: "acme/a" },
      { at: "acme/b", wave: 2 },
    ]);
  });

  it("reports all its problems in one run", async () => {
    const entries = {
      a: "acme/a",
      b: "ACME/A",
      c: "hob:acme/c",
      d: "nogroup",
      e: { at: "acme/e", org: "acne", titel: "E" },
      f: null,
    };
    const { problems } = await failureOf(() => policyWith({ surfaces: ["dockrhub"], repos: entries }));
    expect(problems.map(({ message, hint }) => `${message} ${hint}`)).toEqual(
      [
        'Did you mean "dockerhub"?',
        'ACME/A is already governed by "services.a"',
        'There is no forge "hob". Did you mean "hub"?',
        '"nogroup" is not a location.',
        'There is no org "acne". Did you mean "acme"?',
        'Did you mean "title"?',
        'The entry "f" has no location.',
      ].map((text) => expect.stringContaining(text)),
    );
  });

  it("names stacks for governance.clusters", async () => {
    expect((await failureOf(repoWith({ ...identity(), governance: { clusters: { a: {} } } }))).problems).toMatchObject([
      { hint: 'Name this section "stacks".' },
    ]);
  });

  it("reads refs to the policy repo itself from the tree at hand", () => {
    const open = sourcesOf();
    const stack = { config: { lint: { preset: `${HUB}/acme/policy//preset/base.yml` } }, repos };
    const sections = { metadata: { preset: "acme/policy//m.yml@main" } };
    const { policy, govern } = policyWith(stack, { ...lint, "m.yml": "metadata: { title: Here }" }, { open, sections });
    expect([policy.config.settings.metadata.title, toPlain(govern("api").rendered()).lint]).toEqual([
      "Here",
      { name: "api" },
    ]);
    expect(open.opened.size).toBe(0);
  });
});

describe("a repo with only a pointer", () => {
  const governance = { source: { repo_url: POLICY_URL } };
  const open = () =>
    sourcesOf({
      [`${POLICY_URL}@HEAD`]: policyFiles({ config: { lint: { preset: "preset/lint.yml" } }, repos }, lint),
    });

  it.each([
    `${HUB}/acme/api.git`,
    `${HUB}/ACME/api/`,
    "git@hub.example:acme/api.git",
    "ssh://git@ssh.hub.example:443/acme/api",
  ])("finds its entry by the origin %s", async (origin) => {
    expect((await repoWith({ governance }, {}, { open: open(), origin })).rendered.lint).toEqual({
      name: "api",
      strict: true,
    });
  });

  it("names the policy's file in an error, not its own", async () => {
    const broken = sourcesOf({ [`${POLICY_URL}@HEAD`]: policyFiles({ repos, tempalte: "x" }) });
    const { problems } = await failureOf(repoWith({ governance }, {}, { open: broken }));
    expect(problems).toMatchObject([
      { file: `${POLICY_URL}//.stagefreight.yml@HEAD`, hint: 'Did you mean "template"?' },
    ]);
  });

  it("finds its entry by its anchor first", async () => {
    const options = { open: open(), origin: `${HUB}/fork/api.git` };
    expect((await repoWith({ governance, repos: identity().repos }, {}, options)).facts.get("path.dockerhub")).toBe(
      "acmehq/api",
    );
    expect([...options.open.opened]).toEqual([`${POLICY_URL}@HEAD`, `${POLICY_URL}@main`]);
  });

  it.each([
    [`${HUB}/acme/apj.git`, 'Did you mean "acme/api"?'],
    ["https://else.example/acme/api.git", "has no entry for"],
    [undefined, 'no "origin" remote'],
  ])("is refused with the origin %s", async (origin, message) => {
    expect((await failureOf(repoWith({ governance }, {}, { open: open(), origin }))).message).toContain(message);
  });
});
