import { renameSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { asFiles, identity } from "../support/config.js";
import { documented } from "../support/documented.js";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { git, localForge } from "../support/git.js";
import { serveGit } from "../support/git-server.js";
import { policyConfig, statuses } from "../support/policy.js";
import { cli, run } from "../support/run.js";

const config = (command, cwd, ...flags) => cli(["config", command, ...flags], { cwd });
const render = (cwd, ...flags) => config("render", cwd, "--json", ...flags);
const repoOf = (content, files) => directoryWith(asFiles({ ".stagefreight.yml": content, ...files }));
const takeOffline = (forge) => renameSync(forge.directory, `${forge.directory}-away`);

it.each([
  ["governance reconcile", "typo"],
  ["governance reconcile", ".stagefreight.yml"],
  ["config render", "typo"],
  ["metadata publish", ".stagefreight.yml"],
  ["init", ".stagefreight.yml"],
])("%s takes --path %s for bad input", async (command, path) => {
  const { code, stderr } = await cli([...command.split(" "), "--path", path], { cwd: repoOf("version: 1\n") });
  expect([code, stderr]).toEqual([2, expect.stringContaining(`There is no directory "${path}".`)]);
});

describe("render", () => {
  it("keeps other tools' sections, keys and tokens, in order", async () => {
    const text = `stencils:
  "10": v{base} {{sha}} {env:BUILD} {registry.ghcr.tag.v{base}.size}
  "2": 3.10
registries:
  - id: ghcr
    provider: ghcr
    default_path: ${"${OWNER}"}/x
    mirror: true
publish:
  pages:
    kind: pages
    when:
      - events: []
ci: null
`;
    const { stdout, stderr } = await config("render", repoOf(`\ufeff${text.replaceAll("\n", "\r\n")}`));
    expect([stdout, stderr]).toEqual([text, ""]);
  });

  it("quotes a filled-in text that older readers would take for something else", async () => {
    const { stdout } = await config("render", repoOf('vars: { a: "no", b: 22 }\nx: ["{var:a}", "{var:b}:{var:b}"]\n'));
    expect(parse(stdout, { version: "1.1" }).x).toEqual(["no", "22:22"]);
  });

  it("gives JSON a number that it cannot hold as text", async () => {
    const { json } = await render(repoOf("x: [1234567890123456789, -.inf, .nan, 9007199254740991, 0.50]\n"));
    expect(json.x).toEqual(["1234567890123456789", "-.inf", ".nan", 9007199254740991, 0.5]);
  });

  it("names every unknown fact of a text in one run", async () => {
    const { code, stderr } = await config("render", repoOf('x: "{var:a}/{var:b}/{var:a}"\n'));
    expect([code, stderr.match(/(?<=no fact )\S+/g)]).toEqual([2, ["{var:a}.", "{var:b}."]]);
  });

  it("says which file set each value", async () => {
    const cwd = repoOf("lint:\n  preset: a.yml\n  b: 2\n", { "a.yml": "lint:\n  a: 1\n  b: 1\n" });
    expect((await config("render", cwd, "--explain")).stdout).toBe(
      "lint:\n  a: 1 # a.yml:2\n  b: 2 # .stagefreight.yml:3\n",
    );
    expect((await render(cwd, "--explain")).json.sources["lint.a"]).toEqual({
      file: "a.yml",
      line: 2,
      via: [".stagefreight.yml:2"],
    });
  });

  it("exits 2 with every problem", async () => {
    const { code, stderr } = await config("render", repoOf("metadata: { titel: A }\nlint: { preset: x.yml }\n"));
    expect([code, stderr.match(/^error: \S+/gm)]).toEqual([
      2,
      ["error: .stagefreight.yml:1:", "error: .stagefreight.yml:2:"],
    ]);
  });

  it.each(["config", "presets", "facts"])("renders the example of docs/%s.md as that page shows it", async (page) => {
    const { ".stagefreight.yml": text, ...shown } = documented(page);
    const files = Object.entries(shown).map(([path, content]) => [path.replace(/^\.\//, ""), content]);
    const { json, stderr } = await render(repoOf(text, Object.fromEntries(files)));
    expect([json, stderr]).toMatchObject([parse(shown["./rendered.yml"]), ""]);
  });
});

describe("presets from a source", () => {
  async function library() {
    const forge = localForge();
    const lib = await forge.createRepo("acme/lib", { "a.yml": "a: { n: 1 }", "b.yml": "b: { n: 1 }" });
    await lib.git("push", "-q", "origin", "HEAD:refs/tags/v1");
    return { forge, lib };
  }

  it("follows a branch, holds a tag, and works offline from the cache", async () => {
    const { forge, lib } = await library();
    const cwd = repoOf({ a: { preset: `${lib.url}//a.yml@main` }, b: { preset: `${lib.url}//b.yml@v1` } });
    const pinned = await lib.tip();
    expect((await render(cwd, "--dry-run")).json).toEqual({ a: { n: 1 }, b: { n: 1 } });
    expect(Object.keys(readFiles(cwd, { state: true }))).toEqual([".stagefreight.yml"]);

    expect((await config("presets", cwd, "--json")).json.presets).toMatchObject([
      { path: "a.yml", kind: "tracked", from: "source", sections: ["a"] },
      { path: "b.yml", kind: "pinned", from: "source", revision: pinned },
    ]);
    expect((await config("presets", cwd, "--json")).json.cached).toEqual([]);
    await lib.push({ "a.yml": "a: { n: 2 }", "b.yml": "b: { n: 2 }" });
    await lib.git("push", "-qf", "origin", "HEAD:refs/tags/v1");
    expect((await render(cwd)).json).toEqual({ a: { n: 2 }, b: { n: 1 } });
    await config("presets", cwd, "--refresh");

    takeOffline(forge);
    const offline = await render(cwd);
    expect([offline.code, offline.json]).toEqual([0, { a: { n: 2 }, b: { n: 2 } }]);
    expect(offline.stderr.match(/^warning: .*cache/gm)).toHaveLength(1);
    writeFiles(cwd, { ".stagefreight": null });
    const uncached = await render(cwd);
    expect([uncached.code, uncached.stderr]).toEqual([1, expect.stringContaining("no cached copy of a.yml")]);
  });

  it("fetches a source once with its host's token, and names the token when access is refused", async () => {
    const { forge } = await library();
    const server = await serveGit(forge.directory, { login: "x-access-token:right" });
    const cwd = repoOf({
      ...identity(),
      forges: { hub: { provider: "git", url: server.url, credentials: "HUB" } },
      a: { preset: "acme/lib//a.yml" },
      b: { preset: `${server.url}/acme/lib//b.yml` },
    });
    const withEnv = (env) => cli(["config", "render", "--json"], { cwd, env });
    expect((await withEnv({ HUB_TOKEN: "right" })).json).toMatchObject({ a: { n: 1 }, b: { n: 1 } });
    // One listing and one fetch.
    expect(server.requests.filter(({ url }) => url.includes("/info/refs"))).toHaveLength(2);

    const [wrong, none] = [await withEnv({ HUB_ACME_TOKEN: "wrong" }), await withEnv({})];
    expect([wrong.code, wrong.stderr]).toEqual([
      0,
      expect.stringContaining("that HUB_ACME_TOKEN has access to this repo"),
    ]);
    expect(none.stderr).toContain("HUB_ACME_TOKEN, HUB_TOKEN");
  });
});

describe("a governed repo", () => {
  async function fleet(own, stack = {}) {
    const forge = localForge();
    const policy = await forge.createRepo("acme/policy", {
      ".stagefreight.yml": policyConfig(forge, {
        ...stack,
        config: { lint: { preset: "lint.yml" } },
        repos: { api: "acme/api" },
      }),
      "lint.yml": "lint: { name: '{slug}', level: 1 }",
    });
    return { forge, policy, api: await forge.createRepo("acme/api", own?.(policy)) };
  }

  it("sees a changed tracked preset in its next render, with no reconcile", async () => {
    const { policy, api } = await fleet();
    await cli(["governance", "reconcile"], { cwd: policy.directory });
    await api.squash();
    expect((await render(api.directory)).json.lint).toEqual({ name: "api", level: 1 });
    expect(await api.git("status", "--porcelain")).toBe("");
    await policy.push({ "lint.yml": "lint: { level: 2 }" });
    expect((await render(api.directory)).json.lint).toEqual({ level: 2 });
  });

  it.each([
    [false, "in-sync"],
    [true, "opened"],
  ])("with vendor_presets %s is %s after a preset changes", async (vendor_presets, status) => {
    const { policy, api } = await fleet(undefined, { vendor_presets });
    const reconcile = async () =>
      statuses((await cli(["governance", "reconcile", "--json"], { cwd: policy.directory })).json);
    await reconcile();
    await api.squash();
    await policy.push({ "lint.yml": "lint: { level: 2 }" });
    expect((await render(api.directory, "--dry-run")).json.lint.level).toBe(vendor_presets ? 1 : 2);
    expect(await reconcile()).toEqual({ api: status });
    if (vendor_presets) await api.squash();
    expect((await render(api.directory)).json.lint.level).toBe(2);
  });

  it("needs only a pointer, and then survives an outage", async () => {
    const { forge, api } = await fleet((policy) =>
      asFiles({ ".stagefreight.yml": { governance: { source: { repo_url: policy.url } } } }),
    );
    const online = await render(api.directory);
    expect(online.json).toMatchObject({ lint: { name: "api" }, repos: { primary: { project: "acme/api" } } });
    takeOffline(forge);
    expect(await render(api.directory)).toMatchObject({
      code: 0,
      stdout: online.stdout,
      stderr: expect.stringContaining("cache"),
    });
  });

  it("has its presets listed in the policy repo, from the working tree", async () => {
    const { policy } = await fleet();
    expect((await config("presets", policy.directory, "--json")).json).toMatchObject({
      presets: [{ ref: "lint.yml", kind: "local", from: "working-tree" }],
      cached: [],
    });
  });
});

describe("facts from git", () => {
  it("take the version from the release, of all the tags of its commit", async () => {
    const repo = await localForge().createRepo("acme/api", { ".stagefreight.yml": 'v: "{version}"' });
    for (const name of ["v1.9.0", "v1.10.0", "v1.10", "latest"]) await repo.git("tag", name);
    for (const name of ["v1.10.0-rc.1", "v1"]) await repo.git("tag", "-m", name, name);
    expect((await render(repo.directory)).json.v).toBe("1.10.0");
    await repo.git("commit", "-q", "--allow-empty", "-m", "Later");
    expect((await render(repo.directory)).json.v).toMatch(/^1\.10\.0-dev\+/);
  });

  it("are right in a shallow clone too, or say why not", async () => {
    const forge = localForge();
    const repo = await forge.createRepo("acme/api", asFiles({ ".stagefreight.yml": identity() }));
    await repo.git("commit", "-q", "--amend", "--no-edit", "--date=2019-05-06T12:00:00Z");
    await repo.git("tag", "v1.4.0");
    expect((await config("facts", repo.directory, "--json")).json).toMatchObject({
      "path.dockerhub": "acmehq/api",
      "project.since": "2019-05-06",
      version: "1.4.0",
      branch: "main",
      sha: await repo.git("rev-parse", "HEAD"),
    });
    await repo.git("commit", "-q", "--allow-empty", "-m", "Later");
    await repo.git("push", "-qf", "--tags", "origin", "HEAD");

    const shallow = directoryWith();
    await run("git", ["clone", "-q", "--depth=1", repo.url, shallow]);
    const { json } = await config("facts", shallow, "--json");
    expect([json["project.since"], json.version]).toEqual(["2019-05-06", undefined]);
    expect(await git(shallow, "rev-parse", "--is-shallow-repository")).toBe("true");
    takeOffline(forge);
    const offline = await config("facts", shallow, "--json");
    expect([offline.json["project.since"], offline.stderr]).toEqual([
      undefined,
      expect.stringContaining("Could not fetch the history"),
    ]);
  });
});

it("renders a repo with no manifest, and says why {project.module} stays", async () => {
  const cwd = directoryWith({ ".stagefreight.yml": 'builds: { bin: { builder: go, args: ["-X {project.module}"] } }' });
  const { code, stdout, stderr } = await cli(["config", "render"], { cwd });
  expect([code, stdout]).toEqual([0, expect.stringContaining("-X {project.module}")]);
  expect(stderr).toContain("no go.mod");
});
