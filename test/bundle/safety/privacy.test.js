import { expect, it, onTestFinished } from "vitest";
import { action, pullRequestEvent } from "../../support/ci.js";
import { githubForge } from "../../support/doubles/github.js";
import { fleetOn, lines } from "../../support/fleet.js";

const PRIVATE = "skunkworks";
/** What each private satellite commits. All of it would be quoted in a report that is not public. */
const EDITS = {
  edited: () => ({ "notes.txt": lines({ 0: PRIVATE }) }),
  moved: () => ({ "notes.txt": null, [`${PRIVATE}.txt`]: lines() }),
  broken: () => ({ ".stagefreight.yml": `metadata:\n  ${PRIVATE}: 1\n` }),
  configured: () => ({ ".stagefreight.yml": `lint:\n  ${PRIVATE}: 1\n` }),
  preset: ({ url }) => ({ ".stagefreight.yml": `lint:\n  preset: ${url}/acme/${PRIVATE}//x.yml\n` }),
  ref: ({ url }) => ({ ".stagefreight.yml": `lint:\n  preset: ${url}/acme/policy//x.yml@${PRIVATE}\n` }),
  state: () => ({ ".treelay/lock.json": `{"version":"${PRIVATE}"}` }),
};

it("keeps a private satellite's content out of all that a public policy repo shows", async () => {
  const forge = await githubForge();
  onTestFinished(forge.stop);
  const repos = Object.fromEntries([...Object.keys(EDITS), "open"].map((name) => [name, {}]));
  const fleet = await (await fleetOn(forge, { repos, stack: { config: { lint: { strict: false } } } })).adopt();
  const { policy } = fleet;
  for (const [name, files] of Object.entries(EDITS)) await fleet[name].push(files(forge));
  await forge.makePublic("acme/open");
  const base = await policy.tip();
  await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
  const config = fleet.config({ config: { lint: { strict: true } } });
  await policy.push({ "template/notes.txt": lines({ 0: "new" }), ".stagefreight.yml": config }, "change");
  await forge.openFromFork("acme/policy", "change");

  const run = (isPrivate, { payload, ...event }, inputs) =>
    action("reconcile", {
      workspace: policy.directory,
      serverUrl: forge.url,
      inputs: { token: forge.token, ...inputs },
      event: { ...event, payload: { ...payload, repository: { default_branch: "main", private: isPrivate } } },
    });
  const leaks = ({ report }) => report.satellites.filter((row) => JSON.stringify(row).includes(PRIVATE));
  expect(leaks(await run(true, pullRequestEvent({ base }))).map(({ id }) => id)).toEqual(Object.keys(EDITS));

  const preview = await run(false, pullRequestEvent({ base }));
  const comments = await forge.comments("acme/policy", 1);
  expect(comments[0].body).toContain("+new");
  await policy.squash("change");
  const rollout = await run(false, { name: "push" }, { dashboard: "true" });
  const issues = await forge.issues("acme/policy");
  expect(issues[0].body).toContain("acme/edited");
  expect([leaks(preview), leaks(rollout)]).toEqual([[], []]);
  expect(JSON.stringify([preview, comments, rollout, issues])).not.toContain(PRIVATE);
});
