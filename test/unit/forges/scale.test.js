import { describe, expect, it } from "vitest";
import { connectTo } from "../../support/access.js";
import { githubForge } from "../../support/doubles/github.js";
import { gitlabForge } from "../../support/doubles/gitlab.js";

const fleet = (size) => Array.from({ length: size }, (_, index) => `org${index % 7}/repo${index}`);

async function surveyAll(forge, locations) {
  forge.createRepos(locations, (at) => ({ "name.txt": at }));
  const { survey } = connectTo(forge);
  const surveys = await Promise.all(locations.map((at) => survey(at, { texts: ["name.txt", "no"], ids: ["nor"] })));
  return surveys.map(({ files }) => files.get("name.txt").bytes.toString());
}

describe.each([
  ["GitHub", githubForge],
  ["GitLab", gitlabForge],
])("%s", (_, start) => {
  it("surveys 1,000 repos of several orgs in 20 requests", async () => {
    const forge = await start();
    expect(await surveyAll(forge, fleet(1000))).toEqual(fleet(1000));
    expect(forge.requests).toHaveLength(20);
  });

  it("halves a batch that times out", async () => {
    const forge = await start({ maxRepos: 13 });
    expect(await surveyAll(forge, fleet(50))).toEqual(fleet(50));
    expect(forge.requests).toHaveLength(7);
  });
});
