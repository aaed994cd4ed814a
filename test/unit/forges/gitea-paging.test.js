import "../../support/short-waits.js";
import { expect, it } from "vitest";
import { BRANCH, connectTo } from "../../support/access.js";
import { page, reply, serve } from "../../support/doubles/server.js";

/** A repo with 2,000 pull requests, newest first, which would take a real Gitea minutes to make. */
async function surveyBusyRepo(ours, fault) {
  const pulls = Array.from({ length: 2000 }, (_, index) => ({
    number: 2000 - index,
    html_url: "",
    title: "",
    body: "",
    state: "closed",
    merged: false,
    head: { label: ours[index] ? BRANCH : "other", ref: `refs/pull/${index}/head`, repo_id: 1 },
    base: { label: "main", repo_id: 1 },
    ...ours[index],
  }));
  const repo = { full_name: "acme/api", default_branch: "main", archived: false, empty: false, private: true };
  const server = await serve((request) => {
    if (request.path.endsWith("/api")) return reply(200, { ...repo, owner: {} });
    if (request.path.endsWith(BRANCH)) return reply(Object.keys(ours).length > 0 ? 200 : 404, {});
    const listed = pulls.filter(({ state }) => ["all", state].includes(request.query.get("state")));
    return page(listed, request, request.query.get("limit"));
  });
  if (fault) server.fail({ path: /pulls$/, status: 200, ...fault });
  const { open, closed } = await connectTo({ provider: "gitea", url: server.url, token: "t" }).survey("acme/api");
  const place = ({ number }) => 2000 - number;
  return { open: open && place(open), closed: closed.map(place), requests: server.requests.length };
}

it("stops at our last merged pull request", async () => {
  const ours = { 3: { state: "open" }, 70: {}, 120: { merged: true }, 130: {} };
  expect(await surveyBusyRepo(ours)).toEqual({ open: 3, closed: [70], requests: 5 });
});

it("finds one that was reopened after a later one was merged", async () => {
  const ours = { 3: { merged: true }, 5: {}, 8: { state: "open" } };
  expect(await surveyBusyRepo(ours)).toEqual({ open: 8, closed: [], requests: 2 });
});

it("does not page through a repo that never had one of ours", async () => {
  expect(await surveyBusyRepo({})).toEqual({ open: undefined, closed: [], requests: 4 });
});

it("finds the open one however old it is", async () => {
  expect(await surveyBusyRepo({ 1900: { state: "open" } })).toEqual({ open: 1900, closed: [], requests: 13 });
});

// Forgejo lists a pull request that it cannot load as null:
// https://codeberg.org/forgejo/forgejo/src/branch/forgejo/services/convert/pull.go
it.each(["", "{}", "null", "[null]", "[{}]"])("never takes the list %j for one with nothing declined", async (body) => {
  const ours = { 3: {}, 4: { merged: true } };
  expect(await surveyBusyRepo(ours, { body })).toMatchObject({ closed: [3] });
  await expect(surveyBusyRepo(ours, { body, times: Infinity })).rejects.toMatchObject({ isTransient: true });
});
