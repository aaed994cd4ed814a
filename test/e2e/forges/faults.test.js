import { describe, expect, it } from "vitest";
import { connectTo, pushBranch, spec } from "../../support/access.js";
import { FORGES, useForge } from "./forges.js";

const MARKER = "<!-- stagefreight:dashboard -->";
const PULLS = /\/(pulls|merge_requests)$/;

const PASSING = {
  "a 403 rate limit": { status: 403, headers: { "retry-after": "0" }, body: { message: "secondary rate limit" } },
  "a 429": { status: 429, headers: { "retry-after": "0" } },
  "a 502": { status: 502, body: "<html>Bad gateway</html>" },
  "a 500 after the effect": { status: 500, after: true },
  "a dropped connection": { drop: true },
  "a connection dropped after the effect": { drop: true, after: true },
};

describe.each(FORGES)("%s", (_, start, subgroup) => {
  const setUp = useForge(start, subgroup);

  it.each(Object.entries(PASSING))("makes one of everything despite %s", async (_, fault) => {
    const { forge, at, api, survey, warnings } = await setUp();
    const faults = [
      forge.fail(fault),
      ...[PULLS, /\/(comments|notes)$/, /\/issues$/].map((path) => forge.fail({ ...fault, method: "POST", path })),
      forge.fail({ ...fault, text: /"assignee(s|_ids)":/ }),
    ];
    const { open } = await survey();
    const { number } = await api.ensurePullRequest(open, spec({ labels: ["policy"], assignees: ["bob"] }));
    await api.ensureComment(number, MARKER, MARKER);
    await api.ensureIssue(MARKER, "Fleet", MARKER);

    expect(faults.map(({ times }) => times)).toEqual([0, 0, 0, 0, 0]);
    expect(await forge.pullRequests(at)).toMatchObject([{ state: "open", labels: ["policy"], assignees: ["bob"] }]);
    expect(await forge.comments(at, number)).toHaveLength(1);
    expect(await forge.issues(at)).toHaveLength(1);
    expect(warnings).toEqual([]);
  });

  it("ends with one pull request after a run that an outage cut short", async () => {
    const { forge, at, api } = await setUp();
    forge.fail({ drop: true, after: true, times: Infinity });
    await expect(api.ensurePullRequest(undefined, spec())).rejects.toMatchObject({ code: "unreachable" });
    forge.heal();
    const rerun = connectTo(forge);
    await (await rerun.repo(at)).api.ensurePullRequest((await rerun.survey(at)).open, spec());
    expect(await forge.pullRequests(at)).toHaveLength(1);
  });

  it("takes over the pull request that another run has just opened", async () => {
    const { forge, at, api } = await setUp();
    await api.ensurePullRequest(undefined, spec());
    await api.ensurePullRequest(undefined, spec({ body: "Newer" }));
    expect(await forge.pullRequests(at)).toMatchObject([{ body: "Newer" }]);
  });

  it("leaves writes to a later run when the wait is long, and goes on reading", async () => {
    const { forge, at, clone, api, survey } = await setUp();
    forge.fail({ method: "POST", path: PULLS, status: 403, headers: { "retry-after": "3000" } });
    await expect(api.ensurePullRequest(undefined, spec())).rejects.toMatchObject({ code: "throttled" });
    await pushBranch(clone);
    await expect(api.ensurePullRequest(undefined, spec())).rejects.toMatchObject({ code: "throttled" });
    expect(forge.writes()).toHaveLength(1);
    expect(await survey()).toMatchObject({ defaultBranch: "main" });

    await (await connectTo(forge).repo(at)).api.ensurePullRequest(undefined, spec());
    expect(await forge.pullRequests(at)).toHaveLength(1);
  });

  it("names the token and its rights after a refusal, and does not ask again", async () => {
    const { forge, at, api } = await setUp();
    forge.fail({ method: "POST", path: PULLS, status: 403, body: { message: "Forbidden" } });
    const refusal = { code: "denied", message: expect.stringMatching(/403: Forbidden\. Check that HUB_TOKEN has/) };
    await expect(api.ensurePullRequest(undefined, spec())).rejects.toMatchObject(refusal);
    expect(forge.writes()).toHaveLength(1);
    await expect(connectTo(forge, { env: { HUB_TOKEN: "wrong" } }).survey(at)).rejects.toThrow(
      "Check HUB_TOKEN: it may be",
    );
  });

  it("does not take an outage for a repo with nothing in it", async () => {
    const { forge, survey } = await setUp({ pushed: false });
    forge.fail({ path: /graphql|file-contents/, status: 502, times: Infinity });
    await expect(survey({ texts: ["README.md"] })).rejects.toMatchObject({ code: "forge" });
  });
});
