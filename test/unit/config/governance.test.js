import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { toPlain } from "../../../src/core/data/node.js";
import { governSatellite } from "../../../src/core/fleet/governed.js";
import { compileTemplate } from "../../../src/core/layers/render.js";
import { settle } from "../../../src/core/need.js";
import { textOf } from "../../../src/core/tree.js";
import {
  failureOf,
  HUB,
  identity,
  POLICY_URL,
  policyFiles,
  policyWith,
  repoWith,
  SHA,
  sourcesOf,
} from "../../support/config.js";

const LAB = { provider: "gitlab", url: "https://lab.example", credentials: "LAB" };
const twoForges = { forges: { ...identity().forges, lab: LAB } };
const repos = { api: "acme/api" };
const lint = {
  "preset/lint.yml": "lint: { preset: preset/base.yml, strict: true }",
  "preset/base.yml": "lint: { name: '{slug}' }",
};
const linted = { config: { lint: { preset: "preset/lint.yml" } }, repos };

const managedOf = (governed) => parse(textOf(governed.managed));
/** The satellite's files once its pull request is merged. */
const delivered = (governed) => ({
  ".stagefreight/managed.yml": governed.managed,
  ...Object.fromEntries(governed.cacheWrites()),
});
const inTemplate = (governed, text) =>
  settle(() => compileTemplate(text, { file: "a.tmpl" })({ facts: governed.facts.scope() }));

describe("the managed file", () => {
  it("holds the pointer, the anchor, the surfaces and tracked refs", () => {
    expect(managedOf(policyWith(linted, lint).govern("api"))).toEqual({
      version: 1,
      governance: { source: { repo_url: POLICY_URL, ref: "main" } },
      ...identity(),
      lint: { preset: `${POLICY_URL}//preset/lint.yml@main` },
    });
  });

  it("has only the orgs that the satellite needs", () => {
    const orgs = { ...identity().orgs, "part.ner": { maintainer: "{orgs.third}" }, third: {}, hidden: {} };
    const files = { "preset/lint.yml": "lint: { by: '{orgs.part.ner.maintainer}' }" };
    const governed = policyWith(linted, files, { sections: { orgs } }).govern("api");
    expect(Object.keys(managedOf(governed).orgs)).toEqual(["acme", "part.ner", "third"]);
    expect(governed.facts.get("orgs.hidden.id")).toBe("hidden");
  });

  it("narrows the surfaces, but keeps the write forge", () => {
    const { forges, registries } = managedOf(
      policyWith({ surfaces: ["lab"], repos }, {}, { sections: twoForges }).govern("api"),
    );
    expect([Object.keys(forges), registries]).toEqual([["lab", "hub"], undefined]);
  });

  it("takes a stack's own surfaces in place of the policy's", () => {
    const stack = {
      config: { forges: { lab: LAB }, registries: { quay: { provider: "quay" } } },
      repos: { api: "lab:acme/api" },
    };
    const { forges, registries } = managedOf(policyWith(stack).govern("api"));
    expect([forges, Object.keys(registries)]).toEqual([{ lab: LAB }, ["quay"]]);
  });

  it("lets an entry's presets replace the stack's preset", () => {
    const config = { lint: { presets: ["preset/base.yml"], more: 1 } };
    const governed = policyWith({ ...linted, repos: { api: { at: "acme/api", config } } }, lint).govern("api");
    expect(toPlain(governed.rendered()).lint).toEqual({ name: "api", more: 1 });
  });

  it("is the same after a change to a preset's content, and holds no commit", () => {
    const [before, after] = [lint, { ...lint, "preset/base.yml": "lint: {}" }].map((files) =>
      policyWith(linted, files).govern("api"),
    );
    expect([after.managed.id, after.requiredCache.size]).toEqual([before.managed.id, 0]);
    const seeded = Object.values(delivered(before)).map(textOf);
    expect(seeded).toEqual(expect.arrayContaining(Object.values(lint)));
    expect(seeded.join()).not.toMatch(/[\da-f]{40}|\d{4}-\d\d/);
  });

  it("keeps volatile tokens as tokens, and refuses them in templates", async () => {
    const entry = { at: "acme/api", title: "API {version}" };
    const governed = policyWith({ config: { x: "{sha:8}" }, repos: { api: entry } }).govern("api");
    expect(managedOf(governed)).toMatchObject({ x: "{sha:8}", metadata: { title: "API {version}" } });
    for (const name of ["sha", "date", "branch", "version", "metadata.title"]) {
      expect((await failureOf(inTemplate(governed, `{{ facts.${name} }}`))).message).toContain(
        "never written into a satellite",
      );
    }
  });
});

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

  it.each(["profiles", "clusters"])("names stacks for governance.%s", async (key) => {
    expect((await failureOf(repoWith({ ...identity(), governance: { [key]: { a: {} } } }))).problems).toMatchObject([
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

describe("a satellite", () => {
  it("merges its own file over the managed one, each with its own presets", () => {
    const own = {
      ".stagefreight.yml": "lint: { preset: preset/lint.yml }",
      "preset/lint.yml": "lint: { strict: false, own: 1 }",
    };
    expect(toPlain(policyWith(linted, lint).govern("api", own).rendered()).lint).toEqual({
      name: "api",
      strict: false,
      own: 1,
    });
  });

  it("fails alone when its config would not validate", async () => {
    const { govern } = policyWith({ config: { x: "{var:port}" }, repos });
    expect((await failureOf(() => govern("api"))).message).toContain("There is no fact {var:port}.");
    expect(toPlain(govern("api", { ".stagefreight.yml": "vars: { port: 80 }" }).rendered()).x).toBe("80");
  });

  it("cannot make the run read a repo of this machine", async () => {
    const own = { ".stagefreight.yml": "vars: { preset: 'file:///srv/x//a.yml' }" };
    expect((await failureOf(() => policyWith({ repos }).govern("api", own))).code).toBe("unsafe");
  });

  it("has only its config file looked at, until a project fact is asked for", () => {
    const { policy, entry } = policyWith({ config: { x: "{project.module} {project.since}" }, repos });
    const asked = [];
    const repo = { children: () => ({ get: (name) => void asked.push(name) }) };
    const governed = governSatellite(policy, entry("api"), repo, () => asked.push("history"));
    expect(new Set(asked)).toEqual(new Set([".stagefreight.yml"]));
    governed.facts.find("project.module");
    expect(asked).toContain("go.mod");
  });

  it.each([
    ["go", "go.mod", (name) => `module ${name}\n`],
    ["rust", "Cargo.toml", (name) => `[package]\nname = "${name}"\n`],
  ])("gets its own module from one %s preset", async (builder, file, manifest) => {
    const files = {
      "build.yml": `builds: { bin: { builder: ${builder}, args: ["-X {project.module}.V={version}"] } }`,
    };
    const { govern } = policyWith(
      { config: { builds: { preset: "build.yml" } }, repos: { a: "acme/a", b: "acme/b" } },
      files,
    );
    for (const id of ["a", "b"]) {
      const own = { [file]: manifest(`mod-${id}`), "package.json": '{ "name": "docs" }' };
      expect(await inTemplate(govern(id, own), "{{ facts.project.module }}")).toBe(`mod-${id}`);
      const { rendered } = await repoWith(undefined, { ...own, ...delivered(govern(id)) });
      expect(rendered.builds.bin.args).toEqual([`-X mod-${id}.V=1.2.3`]);
    }
  });

  it("reads vendored presets from its cache, which must then match", async () => {
    const governed = policyWith({ ...linted, vendor_presets: true }, lint).govern("api");
    expect([...governed.requiredCache.keys()]).toEqual([...governed.cacheWrites().keys()]);
    const open = sourcesOf();
    const { rendered, presets } = await repoWith(undefined, delivered(governed), { open });
    expect([rendered.lint.strict, open.opened.size, presets[0].failure]).toEqual([true, 0, undefined]);
  });

  it("keeps its copy of a pinned preset when the tag moves, and loses cache files that nothing uses", () => {
    const stack = { config: { a: { preset: "other/lib//a.yml@v1" } }, repos };
    const at = (text) => policyWith(stack, {}, { open: sourcesOf({ [`${HUB}/other/lib.git@v1`]: { "a.yml": text } }) });
    const files = { ...delivered(at("a: 1").govern("api")), ".stagefreight/preset-cache/old/x.yml": "x: 1" };
    expect(Object.values(files).slice(0, -1).map(textOf).join()).toContain(SHA);
    expect([...at("a: 2").govern("api", files).cacheWrites()]).toEqual([
      [".stagefreight/preset-cache/old/x.yml", undefined],
    ]);
  });

  it("leaves with a native config that renders the same", async () => {
    const own = { ".stagefreight.yml": "x: v{version}" };
    const governed = policyWith(linted, lint).govern("api", own);
    const { governance, ...before } = (await repoWith(own[".stagefreight.yml"], delivered(governed))).rendered;
    expect(textOf(governed.nativeConfig())).not.toContain(governance.source.repo_url);
    expect((await repoWith(governed.nativeConfig())).rendered).toEqual(before);
  });
});

describe("a repo with only a pointer", () => {
  const governance = { source: { repo_url: POLICY_URL } };
  const open = () => sourcesOf({ [`${POLICY_URL}@HEAD`]: policyFiles(linted, lint) });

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
    expect([...options.open.opened]).toEqual([`${POLICY_URL}@HEAD`]);
  });

  it.each([
    [`${HUB}/acme/apj.git`, 'Did you mean "acme/api"?'],
    ["https://else.example/acme/api.git", "has no entry for"],
    [undefined, 'no "origin" remote'],
  ])("is refused with the origin %s", async (origin, message) => {
    expect((await failureOf(repoWith({ governance }, {}, { open: open(), origin }))).message).toContain(message);
  });
});

it("renders the same config and facts for a governed satellite, a pointer and a native repo", async () => {
  const metadata = { title: "API", description: ["Short.", "Rather longer."], names: { dockerhub: "server" } };
  const stack = { ...linted, repos: { api: { at: "acme/api", ...metadata } } };
  const open = sourcesOf({ [`${POLICY_URL}@main`]: policyFiles(stack, lint) });
  const managed = { ".stagefreight/managed.yml": policyWith(stack, lint).govern("api").managed };
  const [native, ...others] = await Promise.all([
    repoWith({ version: 1, ...identity(), metadata, lint: { preset: "preset/lint.yml" } }, lint),
    repoWith(undefined, managed, { open }),
    repoWith(
      { governance: { source: { repo_url: POLICY_URL, ref: "main" } } },
      {},
      { open, origin: `${HUB}/acme/api` },
    ),
  ]);
  const factsOf = ({ facts }) => facts.names().map((name) => [name, facts.find(name)]);
  for (const other of others) {
    expect(JSON.stringify({ ...other.rendered, governance: undefined })).toBe(JSON.stringify(native.rendered));
    expect(factsOf(other)).toEqual(factsOf(native));
  }
});
