import { expect, it } from "vitest";
import { BRANCH, connectTo, pushBranch, spec } from "../../support/access.js";
import { giteaForge } from "../../support/gitea.js";

async function setUp() {
  const forge = await giteaForge({ proxy: true });
  const at = `${forge.org}/api`;
  const clone = await forge.createRepo(at);
  await pushBranch(clone);
  return { forge, at, clone };
}

it("surveys a repo in three requests", async () => {
  const { forge, at } = await setUp();
  await connectTo(forge).survey(at, { texts: ["a", "b", "c"], ids: ["README.md"] });
  expect(forge.requests).toHaveLength(3);
});

it("leaves files to git where the server cannot read them in one request, and asks only once", async () => {
  const { forge, at } = await setUp();
  forge.fail({ path: /file-contents/, status: 404 });
  const { survey } = connectTo(forge);
  for (let count = 0; count < 2; count++) expect((await survey(at, { texts: ["README.md"] })).files.size).toBe(0);
});

it("works with the least scopes, and uses the org's label", async () => {
  const { forge, at } = await setUp();
  await forge.api("POST", `/orgs/${forge.org}/labels`, { name: "policy", color: "#00aabb" });
  const withScopes = async (...scopes) => {
    const run = connectTo(forge, { env: { HUB_TOKEN: await forge.tokenWith(...scopes) } });
    return { ...run, api: (await run.repo(at)).api };
  };

  const reader = await withScopes("read:repository");
  expect((await reader.survey(at, { ids: ["README.md"] })).files.size).toBe(1);
  await expect(reader.api.ensurePullRequest(undefined, spec())).rejects.toThrow("write:repository");

  const open = await (await withScopes("write:repository")).api.ensurePullRequest(undefined, spec());
  const labeller = await withScopes("write:repository", "write:issue", "read:organization");
  await labeller.api.ensurePullRequest(open, spec({ body: "New", labels: ["Policy"] }));
  expect(await forge.pullRequests(at)).toMatchObject([{ labels: ["policy"] }]);

  await expect(labeller.api.ensureComment(open.number, "x", "x")).rejects.toThrow("read:user");
  await (await withScopes("write:issue", "read:user")).api.ensureComment(open.number, "x", "x");
  expect(await forge.comments(at, open.number)).toHaveLength(1);
});

it("merges at once where no check is required", async () => {
  const { forge, at } = await setUp();
  const { api } = await connectTo(forge).repo(at);
  await api.ensurePullRequest(undefined, spec({ automerge: true }));
  await expect.poll(() => forge.pullRequests(at), { timeout: 90_000 }).toMatchObject([{ state: "merged" }]);
});

it("waits for a check for conflicts that is far back in the queue", async () => {
  const { forge, at } = await setUp();
  const { repo, warnings } = connectTo(forge);
  const { api } = await repo(at);
  const busy = forge.fail({ path: /merge$/, status: 405, body: { message: "Please try again later" }, times: 5 });
  await api.ensurePullRequest(undefined, spec({ automerge: true }));
  expect([busy.times, warnings]).toEqual([0, []]);
});

it("does not count as declined what Gitea closed for the deletion of an earlier branch", async () => {
  const { forge, at, clone } = await setUp();
  const { repo, survey } = connectTo(forge);
  const { api } = await repo(at);
  await api.ensurePullRequest(undefined, spec());
  await clone.git("push", "-q", "origin", `:${BRANCH}`);
  expect((await survey(at)).closed).toHaveLength(1);
  // This is what a late deletion leaves: the pull request closed for it, and the branch there.
  await clone.git("push", "-q", "origin", `HEAD:refs/heads/${BRANCH}`);
  expect((await survey(at)).closed).toEqual([]);

  const { number } = await api.ensurePullRequest(undefined, spec());
  await forge.close(at, number);
  expect((await survey(at)).closed[0]).toMatchObject({ number });
});

it("does not take a repo for empty before Gitea has taken note of its first push", async () => {
  const { forge, at } = await setUp();
  const body = { ...(await forge.api("GET", `/repos/${at}`)), empty: true };
  const stale = forge.fail({ path: /\/api$/, status: 200, body });
  expect([(await connectTo(forge).survey(at)).empty, stale.times]).toEqual([false, 0]);
});
