import { describe, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { expandImage, expandTag } from "../../../src/core/config/image-tags.js";
import { expandConfig } from "../../../src/core/config/render.js";
import { toPlain } from "../../../src/core/data/node.js";
import { parseYaml } from "../../../src/core/data/yaml.js";
import { Facts } from "../../../src/core/facts/registry.js";
import { STAND_INS, volatileFamilies } from "../../../src/core/facts/volatile.js";
import { textOf } from "../../../src/core/tree.js";
import { accessWith } from "../../support/access.js";
import { failureOf, HUB, identity, LAB, policyWith, repoWith } from "../../support/config.js";

const repos = { api: { at: "acme/api", title: "API" } };
const withProfile = (profile, sections) =>
  policyWith({}, {}, { sections: { governance: { profiles: { go: profile } }, ...sections } });

describe("profiles", () => {
  it("give what stacks give", () => {
    const stack = { config: { version: 1, ci: { image: "ci:1" } }, repos };
    expect(withProfile(stack).govern("api").managed.id).toBe(policyWith(stack).govern("api").managed.id);
  });

  it("cannot stand beside stacks", async () => {
    const error = await failureOf(repoWith({ ...identity(), governance: { stacks: { a: {} }, profiles: { b: {} } } }));
    expect(error.message).toContain('"profiles" is another name for "stacks"');
  });

  it("use their credentials on their own forge alone, and keep them from satellites", async () => {
    const profile = { credentials: "TEAM", repos: { api: "acme/api", far: "lab:acme/far" } };
    const forges = { ...identity().forges, lab: LAB };
    const { entry, govern } = withProfile(profile, { forges });
    const env = { HUB_TOKEN: "hub", LAB_TOKEN: "lab", TEAM_TOKEN: "team" };
    const { access } = accessWith(
      { ...identity("acme/policy"), forges, governance: { profiles: { profile } } },
      { env },
    );
    const tokenFor = async (forge) => (await access.connection(forge, "acme/api", "acme")).credential.token();
    expect(await tokenFor(entry("api").forge)).toBe("team");
    expect(await tokenFor(entry("far").forge)).toBe("lab");
    expect(await tokenFor({ ...LAB, credentials: "TEAM" })).toBe("lab");
    expect((await access.remote(`${HUB}/acme/policy.git`).login()).token).toBe("hub");
    expect(textOf(govern("api").managed)).not.toContain("TEAM");
  });

  it("get the mirror that their targets name from the org's alias", () => {
    const config = { publish: { about: { kind: "metadata", repos: ["primary", "lab-mirror"] } } };
    const sections = {
      forges: { ...identity().forges, lab: LAB },
      orgs: { acme: { aliases: { handle: "a", lab: "acme-oss" } } },
    };
    const managed = parse(textOf(withProfile({ config, repos }, sections).govern("api").managed));
    expect(managed.repos["lab-mirror"]).toMatchObject({ forge: "lab", project: "acme-oss/api" });
  });
});

describe("a generated config", () => {
  const header = "# ----\n# GENERATED / ENFORCED BY STAGEFREIGHT GOVERNANCE\n# Profile: go\n# ----\n\n";
  const generated = (more) => header + stringify({ metadata: { title: "Old" }, lint: { preset: "gone.yml" }, ...more });
  const { govern } = policyWith({ config: { vars: { team: "core" } }, repos });

  it.each([(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`])(
    "gives way to the managed file",
    (saved) => {
      const { replacement, config } = govern("api", {
        ".stagefreight.yml": saved(generated({ vars: { team: "core" } })),
      });
      expect(replacement).toEqual({ entry: undefined });
      expect(config.settings.metadata.title).toBe("API");
    },
  );

  it("leaves the repo's own vars", () => {
    const { replacement } = govern("api", { ".stagefreight.yml": generated({ vars: { team: "core", port: 80 } }) });
    expect(textOf(replacement.entry)).toBe("vars:\n  port: 80\n");
  });

  it("is not one that only mentions the header", () => {
    expect(govern("api", { ".stagefreight.yml": `vars: { a: b }\n${header}` }).replacement).toBeUndefined();
  });
});

describe("a fact in an image tag", () => {
  const on = (branch) =>
    new Facts(volatileFamilies({ ...STAND_INS, branch: () => branch, version: () => "1.2.0-dev+abc" }));

  it.each([
    [expandTag, "try-{branch}", "fix/login", "try-fix-login"],
    [expandTag, "v{version}", "main", "v1.2.0-dev-abc"],
    [expandTag, "{branch}", "ü/x", "_-x"],
    [expandTag, "{branch}", "a".repeat(200), "a".repeat(128)],
    [expandTag, "{base}-{branch}", "a/b", "{base}-a-b"],
    [expandImage, "r.example:5000/{branch}:{branch}-{sha:4}", "a/b", "r.example:5000/a/b:a-b-0000"],
    [expandImage, "r.example:5000/{branch}", "a/b", "r.example:5000/a/b"],
  ])("gives a valid tag: %#", (expand, text, branch, tag) => {
    expect(expand(text, (each) => on(branch).expand(each))).toBe(tag);
  });

  it("is changed nowhere else", () => {
    const config = { publish: { dev: { tags: ["try-{branch}"], name: "{branch}" } }, git: { tags: { a: "{branch}" } } };
    expect(toPlain(expandConfig(parseYaml(stringify(config), {}, "config"), on("fix/login")))).toEqual({
      publish: { dev: { tags: ["try-fix-login"], name: "fix/login" } },
      git: { tags: { a: "fix/login" } },
    });
  });
});
