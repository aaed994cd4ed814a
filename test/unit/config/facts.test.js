import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ociLabels } from "../../../src/core/config/labels.js";
import { descriptionFor, metadataTargets, readmeFor } from "../../../src/core/config/metadata.js";
import { versionOf } from "../../../src/core/facts/volatile.js";
import { compileTemplate } from "../../../src/core/layers/render/render.js";
import { runWithLoads } from "../../../src/core/need.js";
import { failureOf, fill, HUB, identity, repoWith, SHA } from "../../support/config.js";

describe("identity", () => {
  it.each([
    ["{org} {org.id} {org.lower} {org.handle}", "acme acme acme acmehq"],
    ["{orgs.acme.maintainer}", "Platform <platform@example.com>"],
    ["{slug} {metadata.title}", "api api"],
    ["{path.hub} {path.dockerhub}", "acme/api acmehq/api"],
    ["{version} {sha:8} {branch} {date} {project.since}", "1.2.3 01234567 main 2030-01-02 2020-03-04"],
    ["{sha}", SHA],
  ])("fills in %s", async (text, filled) => {
    expect(await fill(text)).toBe(filled);
  });

  it("gives a surface its own name for the repo, and leaves the anchor alone", async () => {
    const metadata = { names: { dockerhub: "{slug}-server", hub: "other" } };
    const { rendered } = await repoWith({ ...identity(), metadata, x: "{path.dockerhub} {path.hub} {repo}" });
    expect(rendered.x).toBe("acmehq/api-server acme/api {repo}");
    expect(rendered.registries.dockerhub.default_path).toBe("acmehq/api-server");
  });

  const orgs = { Top: {}, Lab: { aliases: { group: "top/home" } }, home: {}, deep: {} };
  it.each([
    ["TOP/x", "Top"],
    ["Top/Home/x", "Lab"],
    ["top/deep/x", "deep"],
    ["top/other/x", "Top"],
    ["Some/Where/x", "Some/Where"],
  ])("finds the org of %s", async (project, org) => {
    expect(await fill("{org}", { ...identity(project), orgs, registries: {} })).toBe(org);
  });

  it("refuses a group that fits two orgs, unless org: chooses", async () => {
    const rivals = { ...identity("x/api"), orgs: { a: { aliases: { handle: "x" } }, b: { aliases: { handle: "X" } } } };
    expect((await failureOf(fill("", rivals))).message).toContain("fits the orgs a and b");
    expect(await fill("{org} {path.dockerhub}", { ...rivals, metadata: { org: "b" } })).toBe("b X/api");
  });

  it.each(["[{ b: 1 }]", "[[b]]", "!env B", "[!env B]", "!join { b: 1 }"])(
    "has no text for the var %s",
    async (value) => {
      expect((await repoWith(`vars: { a: ${value} }`)).facts.find("var:a")).toBeUndefined();
      const { message } = await failureOf(repoWith(`vars: { a: ${value} }\nx: "{var:a}"`));
      expect(message).toContain(".stagefreight.yml:2: {var:a} has no value");
    },
  );

  it("refuses an anchor that ends in .git, which would end up in its slug and twice in its address", async () => {
    expect((await failureOf(fill("", identity("acme/api.git")))).message).toContain("is not a location");
  });

  it("fills in the tokens of an explicit org", async () => {
    const sections = { ...identity("x/api"), vars: { owner: "acme" }, metadata: { org: "{var:owner}" } };
    expect(await fill("{org} {path.dockerhub}", sections)).toBe("acme acmehq/api");
    const mistyped = await failureOf(fill("", { ...sections, vars: { owner: "acne" } }));
    expect(mistyped.message).toContain('There is no org "acne"');
  });

  it("says why a group that is no org has no aliases", async () => {
    const { message } = await failureOf(fill("", identity("acne/api")));
    expect(message).toMatch(/\{org.handle\} has no value: the group "acne".*Did you mean "acme"/);
  });

  it("builds the anchor from vars", async () => {
    const vars = { group: "acme", name: "{var:short}-v2", short: "api" };
    expect(await fill("{slug} {org}", { ...identity("{var:group}/{var:name}"), vars })).toBe("api-v2 acme");
  });

  it("takes an empty key in its own sections for an absent one", async () => {
    const { rendered } = await repoWith({
      ...identity(),
      vars: null,
      metadata: { title: null },
      x: "{metadata.title}",
      y: null,
    });
    expect(rendered).toEqual({ ...(await repoWith(identity())).rendered, metadata: {}, x: "api", y: null });
  });

  it("keeps a var as it was spelt", async () => {
    expect((await repoWith("vars: { py: 3.10 }\nx: v{var:py}\n")).rendered.x).toBe("v3.10");
  });
});

describe("tokens", () => {
  const foreign =
    "{os} {env:X} {2,3} ${HOME} ${org} ${{ x }} {{sha}} {{ slug }} {path} {var} {project.name} {date:2006} {sha:x} {constructor} {Slug}";

  it("leaves every other tool's braces", async () => {
    expect(await fill(`${foreign} {docker.v{base}.size}`)).toBe(`${foreign} {docker.v{base}.size}`);
  });

  it("changes no text that has none of our tokens", async () => {
    const { facts } = await repoWith(identity());
    const piece = fc.constantFrom("{", "}", "$", ".", ":", "os", "env", " ", "$&", "\\", "{{slug}}", "${org}");
    fc.assert(
      fc.property(fc.array(piece), (pieces) => facts.expand(pieces.join("")) === pieces.join("")),
      { seed: 5, numRuns: 500 },
    );
  });

  it.each([
    ["{org.handel}", 'Did you mean "org.handle"?'],
    ["{orgs.acne.handle}", 'Did you mean "orgs.acme.handle"?'],
    ["{path.dockerhb}", 'Did you mean "path.dockerhub"?'],
    ["{metadata.titel}", 'Did you mean "metadata.title"?'],
    ["{var:constructor}", "There is no fact {var:constructor}."],
  ])("refuses %s with its line", async (token, message) => {
    const error = await failureOf(fill(token));
    expect(error.message).toMatch(/^\.stagefreight\.yml:\d+: /);
    expect(error.message).toContain(message);
  });

  it("leaves a metadata field that is not set as written, and warns", async () => {
    const warnings = [];
    const onLeft = (problem) => warnings.push(problem);
    const { rendered } = await repoWith({ ...identity(), x: "{metadata.license}" }, {}, { onLeft });
    expect(rendered.x).toBe("{metadata.license}");
    expect(warnings).toMatchObject([{ message: expect.stringContaining('"metadata.license" is not set') }]);
  });

  it("shows a cycle", async () => {
    expect((await failureOf(fill("", { vars: { a: "{var:b}", b: "{var:a}" } }))).message).toContain(
      "var:a → var:b → var:a",
    );
    expect((await failureOf(fill("", identity("{org}/api")))).message).toContain("path.hub → org → path.hub");
  });

  it.each([
    ["double at each step", 40, (next) => next + next],
    ["form a long chain", 150, (next) => next],
  ])("stops vars that %s", async (_, length, text) => {
    const vars = Object.fromEntries(Array.from({ length }, (_, i) => [`v${i}`, text(`{var:v${i + 1}}`)]));
    const error = await failureOf(fill("", { vars: { ...vars, [`v${length}`]: "x" } }));
    expect(error.code).toBe("limit");
  });

  it("serves templates from the same registry", async () => {
    const { facts } = await repoWith({ ...identity(), vars: { on: false }, metadata: { topics: ["a", "{slug}"] } });
    const text =
      "{{ facts.org }} {{ facts.org.id }} {{ facts.path.dockerhub }} {{ facts.metadata.topics | join: '+' }}{% if facts.var.on %}!{% endif %}";
    expect(await runWithLoads(() => compileTemplate(text, {})({ facts: facts.scope() }))).toBe(
      "acme acme acmehq/api a+api",
    );
  });

  it.each([
    [["v1.2.3"], true, "1.2.3"],
    [["v1.2.3-rc.1", "v1"], true, "1.2.3-rc.1"],
    [["v1.2.3-rc.1", "v1.2.3", "v1.2"], true, "1.2.3"],
    [["v1", "1.2"], true, "1.2"],
    [["v7"], true, "7"],
    [["1.2.3"], false, "1.2.3-dev+0123456"],
    [[], false, "0.0.0-dev+0123456"],
  ])("reads the version from %j", (tags, isAtHead, version) => {
    expect(versionOf(tags, isAtHead, SHA)).toBe(version);
  });
});

describe("metadata", () => {
  const description = { default: ["A longer text on {slug}.", "Short é.", "Middle one."], hub: "For developers." };
  const load = (metadata, sections) => repoWith({ ...identity(), metadata, ...sections });

  it("picks the longest tier that fits, in any order, and cuts nothing", async () => {
    const { config, facts } = await load({ description });
    const pick = (surface, limit, unit = "characters") => descriptionFor(config, facts, surface, { limit, unit });
    expect([100, 20, 8].map((limit) => pick("dockerhub", limit))).toEqual([
      "A longer text on api.",
      "Middle one.",
      "Short é.",
    ]);
    expect(pick("hub", 100)).toBe("For developers.");
    expect(() => pick("hub", 12)).toThrow('"hub" takes a description of 12 characters, and the shortest has 15.');
    expect(() => pick("dockerhub", 8, "bytes")).toThrow("8 bytes");
    expect(facts.get("metadata.description")).toBe("Short é.");
  });

  it("scopes the README", async () => {
    const { config, facts } = await load({ readme: { default: "README.md", dockerhub: "docs/{slug}.md" } });
    expect(["hub", "dockerhub"].map((id) => readmeFor(config, facts, id).path)).toEqual(["README.md", "docs/api.md"]);
  });

  it("makes OCI labels", async () => {
    const { config, facts } = await load({
      title: "API",
      description,
      license: "MIT",
      labels: { "io.acme.tier": "{org}" },
    });
    const values = new Map(facts.names().map((name) => [name, facts.find(name)]));
    expect(ociLabels(config, values)).toEqual({
      "org.opencontainers.image.title": "API",
      "org.opencontainers.image.description": "Short é.",
      "org.opencontainers.image.licenses": "MIT",
      "org.opencontainers.image.url": `${HUB}/acme/api`,
      "org.opencontainers.image.source": `${HUB}/acme/api`,
      "org.opencontainers.image.vendor": "acme",
      "org.opencontainers.image.authors": "Platform <platform@example.com>",
      "org.opencontainers.image.version": "1.2.3",
      "org.opencontainers.image.revision": SHA,
      "io.acme.tier": "acme",
    });
  });

  it("refuses a label that has a field of its own", async () => {
    const error = await failureOf(load({ labels: { "org.opencontainers.image.licenses": "MIT" } }));
    expect(error.message).toContain('Set "license" instead.');
  });

  const target = {
    kind: "metadata",
    repos: ["primary"],
    registry: "dockerhub",
    when: { branches: ["main"] },
    extra: 1,
  };
  const other = { kind: "pages", registry: 7 };
  it.each([
    ["map", { about: target, other }],
    ["list", [{ id: "about", ...target }, other]],
  ])("reads publish targets from a %s", async (_, publish) => {
    const { config, facts } = await load({}, { publish });
    expect(metadataTargets(config, facts)).toMatchObject([
      {
        id: "about",
        repos: ["primary"],
        registries: ["dockerhub"],
        when: [{ branches: ["main"], tags: [], events: [] }],
      },
    ]);
  });

  it.each([
    [{ repos: ["primry"] }, 'Did you mean "primary"?'],
    [{ registry: ["hub"] }, 'There is no registry "hub".'],
    [{ registries: ["dockerhub"] }, 'Did you mean "registry"?'],
    [{ repos: "primary", when: "always" }, '"publish.about.when" must be'],
  ])("refuses the target %j", async (keys, message) => {
    expect((await failureOf(load({}, { publish: { about: { kind: "metadata", ...keys } } }))).message).toContain(
      message,
    );
  });
});
