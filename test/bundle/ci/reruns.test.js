// What a job shows a person who did not start it: the comment after a rerun, and the summary of a dry run.
import { expect, it, onTestFinished } from "vitest";
import { action, component, mergeRequestVariables, pullRequestEvent } from "../../support/ci.js";
import { ciFleet } from "../../support/ci-fleet.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";

function onGitHub(job, base, head) {
  const event = pullRequestEvent({ base });
  event.payload.pull_request.head.sha = head;
  return action("reconcile", { ...job, event });
}

const onGitLab = (job, base, head) =>
  component("reconcile", { ...job, env: { ...mergeRequestVariables({ base }), CI_COMMIT_SHA: head } });

// Both forges keep a ref to a request's last commit, which outlives its branch.
it.each([
  ["GitHub", githubForge, onGitHub, "refs/pull/1/head"],
  ["GitLab", gitlabForge, onGitLab, "refs/merge-requests/1/head"],
])("on %s, a rerun for an older commit leaves the newer preview comment", async (_, start, run, ref) => {
  const forge = await start();
  onTestFinished(forge.stop);
  const { policy, job } = await ciFleet({ forge });
  const base = await policy.tip();
  await policy.git("push", "-q", "origin", "HEAD:refs/heads/change");
  await policy.push({ "template/first.txt": "" }, "change");
  const older = await policy.tip("change");
  await policy.push({ "template/second.txt": "" }, "change");
  const newer = await policy.tip("change");
  await forge.openFromFork("acme/policy", "change");
  const preview = (head) => run({ ...job, inputs: { token: forge.token } }, base, head);

  await preview(newer);
  const comments = await forge.comments("acme/policy", 1);
  expect(comments).toMatchObject([{ body: expect.stringContaining(newer.slice(0, 12)) }]);

  await policy.git("checkout", "-q", older);
  const { code, log } = await preview(older);
  expect([code, await forge.comments("acme/policy", 1)]).toEqual([0, comments]);
  expect(log).toContain(`has moved on to ${newer.slice(0, 12)}`);

  await policy.git("push", "-q", "origin", `${newer}:${ref}`, ":refs/heads/change");
  await preview(older);
  expect(await forge.comments("acme/policy", 1)).toEqual(comments);
});

it("names the files that would change in the summary of a manual dry run", async () => {
  const { job } = await ciFleet();
  const event = { name: "workflow_dispatch" };
  const { summary } = await action("reconcile", { ...job, event, inputs: { "dry-run": "true" } });
  expect(summary).toMatch(/^\| `Makefile` \| \w+ \| `acme\/api, acme\/web` \|$/m);
});
