import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { toPlain } from "../../../src/core/data/node.js";
import { satelliteConfigOf } from "../../../src/core/fleet/config/satellite-config.js";
import { compileTemplate } from "../../../src/core/layers/render/render.js";
import { runWithLoads } from "../../../src/core/need.js";
import { textOf } from "../../../src/core/tree.js";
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
  SHA,
  sourcesOf,
} from "../../support/config.js";

const twoForges = { forges: { ...identity().forges, lab: LAB } };
const repos = { api: "acme/api" };
const linted = { config: { lint: { preset: "preset/lint.yml" } }, repos };

const managedOf = (governed) => parse(textOf(governed.managed));
/** The satellite's files once its pull request is merged. */
const delivered = (governed) => ({
  ".stagefreight/managed.yml": governed.managed,
  ...Object.fromEntries(governed.cacheWrites()),
});
const inTemplate = (governed, text) =>
  runWithLoads(() => compileTemplate(text, { file: "a.tmpl" })({ facts: governed.facts.scope() }));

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

  it("puts a stack's orgs over the policy's", () => {
    const files = { "orgs.yml": "orgs: { acme: { aliases: { handle: theirs } }, extra: {} }" };
    const { facts } = policyWith({ config: { orgs: { preset: "orgs.yml" } }, repos }, files).govern("api");
    expect(facts.expand("{path.dockerhub} {org.maintainer} {orgs.extra}")).toBe(
      "theirs/api Platform <platform@example.com> extra",
    );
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
    const governed = satelliteConfigOf(policy, entry("api"), repo, () => asked.push("history"));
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
