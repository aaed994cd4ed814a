import { describe, expect, it } from "vitest";
import { quay } from "../support/doubles/registries.js";
import { writeFiles } from "../support/files.js";
import { giteaForge } from "../support/gitea.js";
import { metadataConfig, registryEnv, statuses } from "../support/metadata.js";
import { cli } from "../support/run.js";
import { FORGES, useForge } from "./forges/forges.js";

const LIMITS = { github: 350, gitlab: 2000, gitea: 2048 };

describe.each(FORGES)("on %s", (_, start, subgroup) => {
  const newRepo = useForge(start, subgroup);
  async function setUp() {
    const { forge, at, clone, api } = await newRepo({ pushed: false });
    const publish = (metadata, env) => {
      writeFiles(clone.directory, { ".stagefreight.yml": metadataConfig({ forge, location: at, metadata }) });
      return cli(["metadata", "publish", "--json"], { cwd: clone.directory, env: { HUB_TOKEN: forge.token, ...env } });
    };
    return { forge, at, api, publish };
  }

  it("sets the longest tier that fits, the topics and the website, once", async () => {
    const { forge, api, publish } = await setUp();
    const fitting = "é".repeat(LIMITS[forge.provider]);
    const website = "https://acme.example";
    const metadata = { description: ["Short.", fitting, `${fitting}é`], topics: ["web", "API", "api"], website };
    expect(statuses((await publish(metadata)).json)).toEqual({ hub: "updated" });
    const about = await api.readAbout();
    expect({ ...about, topics: about.topics.toSorted() }).toEqual({
      description: fitting,
      topics: ["api", "web"],
      ...(forge.provider !== "gitlab" && { website }),
    });

    forge.clearRequests();
    expect(statuses((await publish(metadata)).json)).toEqual({ hub: "in-sync" });
    expect(forge.writes()).toEqual([]);

    await publish({ topics: [] });
    expect(await api.readAbout()).toMatchObject({ description: fitting, topics: [] });
  });

  it("sends nothing with a topic that the forge would refuse, or with an empty token", async () => {
    const { forge, publish } = await setUp();
    const errorOf = ({ code, json }) => `${code} ${json.surfaces[0].error}`;
    expect(errorOf(await publish({ topics: ["a".repeat(256)] }))).toMatch(
      /^1 \.stagefreight\.yml:\d+: .*Use up to \d+/,
    );
    expect(errorOf(await publish({ topics: ["café"] }))).toContain('does not take the topic "café"');
    expect(errorOf(await publish({ topics: ["a"] }, { HUB_TOKEN: "" }))).toMatch(/^1 .*HUB_TOKEN is empty/);
    expect(forge.requests).toEqual([]);
  });

  it("says what access a refused write needs", async () => {
    const { forge, at, publish } = await setUp();
    forge.fail({ method: "PUT", status: 403, body: { message: "Forbidden" } });
    const [{ error }] = (await publish({ topics: ["a"] })).json.surfaces;
    expect(error).toMatch(new RegExp(`update the topics of ${at} .*403.*HUB_TOKEN.*for About`));
  });
});

it("publishes links and images that a real Gitea serves", async () => {
  const forge = await giteaForge();
  const location = `${forge.org}/api`;
  const registries = { quay: await quay(location) };
  const { directory: cwd } = await forge.createRepo(location, {
    ".stagefreight.yml": metadataConfig({ forge, location, registries, target: { repos: [] } }),
    "README.md": "[Use](<docs/how to.md>) ![Logo](logo.txt)",
    "docs/how to.md": "Like this.",
    "logo.txt": "A logo.",
  });
  await forge.makePublic(location);
  await cli(["metadata", "publish"], { cwd, env: registryEnv(registries) });
  const addresses = registries.quay.pages[location].description.match(/http[^>)]+/g);
  const texts = await Promise.all(addresses.map(async (address) => (await fetch(address)).text()));
  expect(texts).toEqual([expect.stringMatching(/<html[\s\S]*Like this\./), "A logo."]);
});
