import fc from "fast-check";
import { expect, it } from "vitest";
import { escapeQuickActions, unescapeQuickActions } from "../../../src/adapters/forges/gitlab/quick-actions.js";
import { connectTo } from "../../support/access.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";

it("leaves no line that GitLab could take for a command, and reads its own text back", () => {
  const texts = fc
    .array(fc.constantFrom("/merge", "/", "\n", "\r", " ", "```", "a", "\u2028"))
    .map((parts) => parts.join(""));
  fc.assert(
    fc.property(texts, (text) => {
      const lines = escapeQuickActions(text).replaceAll("\r", "").trim().split("\n");
      expect(lines.filter((line) => line.startsWith("/"))).toEqual([]);
      expect(unescapeQuickActions(escapeQuickActions(text))).toBe(text.trim());
    }),
    { seed: 1, numRuns: 500 },
  );
});

it("stops before any request when all it has is the job's token", async () => {
  const forge = await gitlabForge();
  const job = { provider: "gitlab", serverUrl: forge.url, token: forge.jobToken(), isBuiltInToken: true };
  await expect(connectTo(forge, { job }).survey("acme/api")).rejects.toThrow(
    /job token cannot open merge requests.*access token/,
  );
  expect(forge.requests).toEqual([]);
});

it("keeps each query within GitLab's complexity, however many files are wanted", async () => {
  const forge = await gitlabForge();
  const names = (at, count) => Array.from({ length: count }, (_, index) => `${at}/${index}`);
  const counts = { "acme/a": 30, "acme/b": 30, "acme/c": 200 };
  forge.createRepos(Object.keys(counts), (at) => Object.fromEntries(names(at, counts[at]).map((name) => [name, name])));
  const { survey } = connectTo(forge);
  const surveys = await Promise.all(
    Object.entries(counts).map(([at, count]) => survey(at, { texts: names(at, count) })),
  );
  expect(surveys.map(({ files }) => files.size)).toEqual([30, 30, 40]);
  for (const [path, entry] of surveys.flatMap(({ files }) => [...files])) expect(entry.bytes.toString()).toBe(path);
});
