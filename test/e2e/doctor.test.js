import { randomUUID } from "node:crypto";
import { describe, expect, it, onTestFinished } from "vitest";
import { action, component } from "../support/ci.js";
import { ciFleet } from "../support/ci-fleet.js";
import { checksOf } from "../support/doctor.js";
import { giteaForge } from "../support/gitea.js";
import { cli } from "../support/run.js";
import { FORGES } from "./forges/forges.js";

const stack = { pull_request: { labels: ["policy"], automerge: true } };
const doctor = (cwd, HUB_TOKEN) => cli(["doctor", "--json"], { cwd, env: { HUB_TOKEN } });

async function giteaToken(user, ...scopes) {
  const response = await fetch(`${JSON.parse(process.env.TEST_GITEA).url}/api/v1/users/${user}/tokens`, {
    method: "POST",
    headers: { authorization: `Basic ${btoa(`${user}:${user}-password`)}`, "content-type": "application/json" },
    body: JSON.stringify({ name: randomUUID(), scopes }),
  });
  return (await response.json()).sha1;
}

describe.each(FORGES)("doctor on %s", (_, start) => {
  it("passes a working set-up from every host, fails a weak or wrong token, and writes nothing", async () => {
    const forge = await start();
    onTestFinished(forge.stop);
    const { api, policy, job } = await ciFleet({ forge, stack });
    const at = `${forge.org}/api`;
    const state = async () => [await api.git("ls-remote", "origin"), await policy.git("status", "--porcelain")];
    const before = await state();
    forge.clearRequests();

    const { code, json, stdout } = await doctor(policy.directory, forge.token);
    expect([code, checksOf(json)]).toMatchObject([
      0,
      { git: "ok", policy: "ok", [`${forge.org}/policy read`]: "ok", [`${at} read`]: "ok", [`${at} push`]: "ok" },
    ]);
    expect(stdout).toContain("HUB_TOKEN");
    expect(stdout).not.toContain(forge.token);

    const weak = forge.addToken?.({ readOnly: true }) ?? (await giteaToken("alice", "read:repository"));
    const inputs = { command: "doctor", token: weak };
    const refused = await (forge.provider === "gitlab" ? component : action)("reconcile", { ...job, inputs });
    expect([refused.code, checksOf(refused.report)]).toMatchObject([
      1,
      { [`${at} read`]: "ok", [`${at} push`]: expect.stringMatching(/^failed: .*"token" input/) },
    ]);

    const wrong = await doctor(policy.directory, "mistyped");
    expect([wrong.code, checksOf(wrong.json)[`${at} read`]]).toEqual([
      1,
      expect.stringMatching(/^failed: .*HUB_TOKEN/),
    ]);

    const pushes = forge.gitRequests().filter(({ method, path }) => method === "POST" && path.endsWith("receive-pack"));
    expect([forge.writes(), pushes, forge.departures ?? []]).toEqual([[], [], []]);
    expect(await state()).toEqual(before);
  });
});

it("tells on Gitea a missing scope, a user who may only read, and auto-merge with nothing to wait for", async () => {
  const forge = await giteaForge();
  const { policy } = await ciFleet({ forge, stack });
  const [api, web] = [`${forge.org}/api`, `${forge.org}/web`];
  await forge.requireCheck(api);
  await forge.api("PATCH", `/repos/${web}`, { has_pull_requests: false });
  expect(checksOf((await doctor(policy.directory, await giteaToken("alice", "write:repository"))).json)).toMatchObject({
    [`${api} push`]: "ok",
    [`${api} pull-requests`]: "ok",
    [`${api} labels`]: "failed: Give HUB_TOKEN the scope write:issue.",
    [`${api} auto-merge`]: "ok",
    [`${web} pull-requests`]: expect.stringMatching(/^failed: Turn pull requests on/),
  });

  await forge.api("PATCH", `/repos/${web}`, { has_pull_requests: true });
  const [owners] = await forge.api("GET", `/orgs/${forge.org}/teams`);
  await forge.api("DELETE", `/teams/${owners.id}/members/bob`);
  await forge.api("PUT", `/repos/${api}/collaborators/bob`, { permission: "read" });
  await forge.api("PUT", `/repos/${web}/collaborators/bob`, { permission: "write" });
  expect(checksOf((await doctor(policy.directory, await giteaToken("bob", "all"))).json)).toMatchObject({
    [`${api} push`]: "failed: Give the user of HUB_TOKEN write access to the repo.",
    [`${web} labels`]: "unknown",
    [`${web} auto-merge`]: expect.stringMatching(/^warning: Require one/),
  });
});
