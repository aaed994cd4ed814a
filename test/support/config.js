import { stringify } from "yaml";
import { expandConfig } from "../../src/core/config/render.js";
import { repoFacts } from "../../src/core/config/repo-facts.js";
import { toPlain } from "../../src/core/data/node.js";
import { ReconcileError } from "../../src/core/errors.js";
import { readGovernance } from "../../src/core/fleet/catalog/policy.js";
import { readOwnConfig } from "../../src/core/fleet/config/own-config.js";
import { satelliteConfigOf } from "../../src/core/fleet/config/satellite-config.js";
import { runWithLoads } from "../../src/core/need.js";
import { placeOf, treeOf } from "./trees.js";

export const HUB = "https://hub.example";
export const POLICY_URL = `${HUB}/acme/policy.git`;
export const SHA = "0123456789abcdef0123456789abcdef01234567";
export const LAB = { provider: "gitlab", url: "https://lab.example", credentials: "LAB" };

/** A preset that names another. */
export const lint = {
  "preset/lint.yml": "lint: { preset: preset/base.yml, strict: true }",
  "preset/base.yml": "lint: { name: '{slug}' }",
};

/** The sections that place a repo at `project`. */
export const identity = (project = "acme/api") => ({
  orgs: { acme: { maintainer: "Platform <platform@example.com>", aliases: { handle: "acmehq" } } },
  forges: { hub: { provider: "github", url: HUB, credentials: "HUB" } },
  registries: { dockerhub: { provider: "docker", url: "docker.io", default_path: "{org.handle}/{repo}" } },
  repos: { primary: { forge: "hub", project, roles: ["primary"] } },
});

/** Files by path, where a plain object stands for its YAML. */
export function asFiles(files) {
  const isData = (content) => content?.constructor === Object && !content.mode;
  return Object.fromEntries(Object.entries(files).map(([path, each]) => [path, isData(each) ? stringify(each) : each]));
}

/** Repos in memory, by `url@ref`. Refs that start with `v` are tags, and `HEAD` is `main`. It lists what it was asked for in `opened`. */
export function sourcesOf(repos = {}) {
  const trees = new Map(Object.entries(repos).map(([name, files]) => [name, treeOf(asFiles(files))]));
  const opened = new Set();
  const open = (url, ref = "HEAD") => {
    opened.add(`${url}@${ref}`);
    const tree = trees.get(`${url}@${ref}`) ?? (ref === "main" ? trees.get(`${url}@HEAD`) : undefined);
    const kind = ref === SHA ? "commit" : ref.startsWith("v") ? "tag" : "branch";
    if (tree) return { tree, revision: SHA, kind, branch: ref === "HEAD" ? "main" : undefined };
    const exists = [...trees.keys()].some((name) => name.startsWith(`${url}@`));
    throw new ReconcileError(exists ? "not-found" : "unreachable", { message: `Could not read ${url}.` });
  };
  return Object.assign(open, { opened });
}

const volatile = { version: () => "1.2.3", sha: () => SHA, branch: () => "main", date: () => "2030-01-02" };

/** A repo with this `.stagefreight.yml` and these other files, as its own commands see it. */
export function repoWith(config, files = {}, { open = sourcesOf(), origin, refresh, onLeft } = {}) {
  const root = placeOf(asFiles({ ...(config !== undefined && { ".stagefreight.yml": config }), ...files }));
  return runWithLoads(() => {
    const own = readOwnConfig(root, { open, refresh, origin: () => origin });
    const facts = repoFacts(own.config, { tree: root.tree, firstCommitDate: () => "2020-03-04", volatile, onLeft });
    return { ...own, facts, rendered: toPlain(expandConfig(own.config.node, facts)) };
  });
}

/** `text` with the facts of `acme/api` filled in. */
export const fill = async (text, sections = {}, files = {}) =>
  (await repoWith({ ...identity(), ...sections, x: text }, files)).rendered.x;

export function policyFiles(stack, files = {}, sections = {}) {
  const config = { ...identity("acme/policy"), governance: { stacks: { services: stack } }, ...sections };
  return asFiles({ ".stagefreight.yml": config, ...files });
}

/** A policy with one stack. `govern` gives what it makes of an entry whose repo has `files`. */
export function policyWith(stack, files = {}, { sections, open = sourcesOf() } = {}) {
  const policy = readGovernance(placeOf(policyFiles(stack, files, sections)), { open });
  const entry = (id) => policy.satellites.find((each) => each.id === id);
  const govern = (id, own = {}) => satelliteConfigOf(policy, entry(id), treeOf(asFiles(own)), () => "2020-03-04");
  return { policy, entry, govern };
}

/** The error that `read` fails with. */
export async function failureOf(read) {
  try {
    await (typeof read === "function" ? read() : read);
  } catch (error) {
    if (error instanceof ReconcileError) return error;
    throw error;
  }
  throw new Error("It did not fail.");
}
