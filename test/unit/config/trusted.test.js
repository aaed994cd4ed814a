import { describe, expect, it } from "vitest";
import { trustedConfig } from "../../../src/core/config/trusted.js";
import { runWithLoads } from "../../../src/core/need.js";
import { trustFor } from "../../../src/operations/access/trust.js";
import { createContext } from "../../../src/operations/context.js";
import { asFiles, failureOf, HUB, identity, POLICY_URL, policyFiles, sourcesOf } from "../../support/config.js";
import { writeFiles } from "../../support/files.js";
import { localForge } from "../../support/git.js";
import { treeOf } from "../../support/trees.js";

const forge = (name) => ({ provider: "gitea", url: `https://${name}.example`, credentials: name.toUpperCase() });

describe("what a config vouches for", () => {
  const pairings = (files, open = sourcesOf()) =>
    Object.values(trustedConfig(treeOf(asFiles(files)), open).settings.forges).map(
      ({ credentials, url }) => `${credentials} ${url}`,
    );
  const preset = { "f.yml": { forges: { lab: forge("lab") } } };
  const forges = { preset: `${POLICY_URL}//f.yml`, hub: forge("hub") };
  const both = ["LAB https://lab.example", `HUB ${HUB}`];

  it("takes a local preset, and one of its governance source", () => {
    expect(pairings({ ".stagefreight.yml": { forges: { ...forges, preset: "f.yml" } }, ...preset })).toEqual(both);
    const managed = { governance: { source: { repo_url: POLICY_URL } }, forges };
    expect(pairings({ ".stagefreight/managed.yml": managed }, sourcesOf({ [`${POLICY_URL}@HEAD`]: preset }))).toEqual(
      both,
    );
  });

  it("neither takes nor fetches a third party's preset", () => {
    const open = sourcesOf({ [`${POLICY_URL}@HEAD`]: preset });
    expect(pairings({ ".stagefreight.yml": { forges: { ...forges, lab: { credentials: "HUB" } } } }, open)).toEqual([
      `HUB ${HUB}`,
    ]);
    expect(open.opened.size).toBe(0);
  });

  it("does not let a third party's var choose the host", () => {
    const config = {
      vars: { preset: `${POLICY_URL}//v.yml` },
      forges: { hub: { ...forge("hub"), url: "https://{var:host}" } },
    };
    expect(
      pairings(
        { ".stagefreight.yml": config },
        sourcesOf({ [`${POLICY_URL}@HEAD`]: { "v.yml": "vars: { host: x }" } }),
      ),
    ).toEqual([]);
  });

  it("takes the forges of stacks and entries, and of the policy that it only points at", () => {
    const api = { at: "acme/api", config: { forges: { hub: forge("other") } } };
    const files = policyFiles({ config: { forges: { preset: "f.yml" } }, repos: { api } }, preset);
    const all = [...both, "OTHER https://other.example"].sort();
    expect(pairings(files).sort()).toEqual(all);
    const pointer = { ".stagefreight.yml": { governance: { source: { repo_url: POLICY_URL } } } };
    expect(pairings(pointer, sourcesOf({ [`${POLICY_URL}@HEAD`]: files })).sort()).toEqual(all);
  });

  it.each(["- a list", "a: [", "preset: x.yml", "forges: 7"])("finds nothing in %j", (text) => {
    expect(pairings({ ".stagefreight.yml": text })).toEqual([]);
  });
});

describe("which revision is trusted", () => {
  const config = (name) =>
    asFiles({ "policy/.stagefreight.yml": { ...identity(), forges: { hub: { ...forge(name), credentials: "HUB" } } } });

  /** A clone whose checked-out change pairs the credential with another host. */
  async function changed() {
    const host = localForge();
    const clone = await host.createRepo("acme/policy", config("hub"));
    const baseCommit = await clone.git("rev-parse", "HEAD");
    writeFiles(clone.directory, config("new"));
    await clone.git("commit", "-qam", "Change");
    const warnings = [];
    const trust = (job) =>
      trustFor(
        `${clone.directory}/policy`,
        createContext({
          env: { ...process.env, HUB_TOKEN: "secret" },
          warn: ({ message }) => warnings.push(message),
          job: job && {
            provider: "github",
            serverUrl: host.url,
            repository: "acme/policy",
            defaultBranch: "main",
            ...job,
          },
        }),
      );
    const reaches = async (job) => {
      const access = await trust(job).access();
      const logins = await Promise.all(
        ["hub", "new"].map((name) => access.remote(`https://${name}.example/a/b.git`).login?.()),
      );
      return ["hub", "new"].filter((_, index) => logins[index]);
    };
    return { clone, baseCommit, trust, reaches, warnings };
  }
  const pullRequest = { number: 1, baseBranch: "main", isFork: false };

  it("is the working tree outside CI, and the default branch in CI", async () => {
    const { clone, reaches } = await changed();
    expect(await reaches()).toEqual(["new"]);
    for (const job of [{ pullRequest }, { branch: "topic" }, { branch: "main" }])
      expect(await reaches(job)).toEqual(["hub"]);
    await clone.git("push", "-q", "origin", "HEAD");
    expect(await reaches({ branch: "main" })).toEqual(["new"]);
  });

  it("is fetched where the clone lacks it, and is nothing if that fails", async () => {
    const { clone, baseCommit, reaches, warnings } = await changed();
    await clone.git("update-ref", "-d", "refs/remotes/origin/main");
    expect(await reaches({ pullRequest })).toEqual(["hub"]);
    await clone.git("remote", "set-url", "origin", `${clone.url}-gone`);
    expect(await reaches({ pullRequest: { ...pullRequest, baseCommit }, repository: "acme/gone" })).toEqual(["hub"]);
    expect(
      await reaches({ pullRequest: { ...pullRequest, baseCommit, baseBranch: "topic" }, repository: "acme/gone" }),
    ).toEqual([]);
    expect(warnings).toEqual([expect.stringContaining("the default branch could not be read")]);
  });

  it("is not a fork's own default branch", async () => {
    const { clone, reaches } = await changed();
    await clone.git("remote", "set-url", "origin", "file:///fork/policy.git");
    await clone.git("update-ref", "refs/remotes/origin/main", "HEAD");
    expect(await reaches({ pullRequest: { ...pullRequest, isFork: true } })).toEqual(["hub"]);
  });

  it("keeps a change under review away from this machine's repos", async () => {
    const { clone, trust } = await changed();
    const [inReview, onBranch] = [trust({ pullRequest }), trust({ branch: "main" })];
    expect((await failureOf(runWithLoads(() => inReview.open(clone.url)))).code).toBe("unsafe");
    expect((await runWithLoads(() => onBranch.open(clone.url))).kind).toBe("branch");
  });
});
