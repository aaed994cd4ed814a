import { describe, expect, it } from "vitest";
import { runWithLoads } from "../../../src/core/need.js";
import { failureOf, fill, identity, repoWith } from "../../support/config.js";

describe("project facts", () => {
  const manifests = {
    "go.mod": '// module wrong\r\nmodule "example.com/api/v2" // why\r\n\r\ngo 1.22\r\n',
    "Cargo.toml": '[dependencies]\nname = "1"\n\n[package]\nname = "api-rs"\nlicense = "MIT OR Apache-2.0"\n',
    "package.json": '\ufeff{ "name": "@acme/api" }',
    "pyproject.toml": '[tool.poetry]\nname = "api-py"\n',
  };
  const modules = {
    "go.mod": "example.com/api/v2",
    "Cargo.toml": "api-rs",
    "package.json": "@acme/api",
    "pyproject.toml": "api-py",
  };

  it.each(Object.keys(manifests))("reads the module from %s", async (file) => {
    expect(await fill("{project.module}", {}, { [file]: manifests[file] })).toBe(modules[file]);
  });

  it.each(["map", "list"])("gives each build in a %s its builder's module", async (form) => {
    const list = ["rust", "node", "go", "python", "other"].map((builder) => ({
      id: builder,
      builder,
      args: ["{project.module}"],
    }));
    const builds = form === "list" ? list : Object.fromEntries(list.map((build) => [build.id, build]));
    const { rendered } = await repoWith({ builds, x: "{project.module}" }, manifests);
    const found = Object.values(rendered.builds).map(({ args }) => args[0]);
    expect([...found, rendered.x]).toEqual(["api-rs", "@acme/api", "example.com/api/v2", "api-py", "api-rs", "api-rs"]);
  });

  it("finds a workspace's member by the directory that is built", async () => {
    const files = { "Cargo.toml": "[workspace]\n", "crates/cli/Cargo.toml": '[package]\nname = "cli"\n' };
    expect(
      await fill("{project.module}", { builds: { a: { builder: "rust", from: "./crates/cli/src/" } } }, files),
    ).toBe("cli");
  });

  it.each([
    ["./services/{slug}", "inner"],
    ["{project.module}/cmd/{slug}", "root"],
  ])("finds the module of a build from %s", async (from, module) => {
    const files = { "go.mod": "module root\n", "services/api/go.mod": "module inner\n" };
    expect(await fill("{project.module}", { builds: { a: { builder: "go", from } } }, files)).toBe(module);
  });

  it("never takes another language's module for a builder's", async () => {
    const error = await failureOf(
      fill("{project.module}", { builds: { a: { builder: "go" } } }, { "package.json": '{"name":"x"}' }),
    );
    expect(error.message).toContain("no go.mod that names a module");
  });

  it("reads a package.json with a repeated key, as npm does", async () => {
    const files = { "package.json": '{ "//": "one", "name": "api", "//": "two" }' };
    expect(await fill("{project.module}", {}, files)).toBe("api");
  });

  it.each([
    "Business Source License 1.1\nChange License: Apache License, Version 2.0\n",
    "# Functional Source License, Version 1.1\nIn two years, the MIT license applies.\n",
    '"Commons Clause" License Condition v1.0\nLicense: MIT License\n',
  ])("does not take %j for the open licence that it names", async (text) => {
    expect((await repoWith(identity(), { LICENSE: text })).facts.find("project.license")).toBeUndefined();
  });

  it("reads a manifest only when its fact is asked for", async () => {
    const { facts } = await repoWith(identity(), { "Cargo.toml": "\n[package\n" });
    expect((await failureOf(runWithLoads(() => facts.get("project.module")))).message).toMatch(/^Cargo\.toml:2: /);
  });

  it.each([
    [{ metadata: { license: "0BSD" } }, manifests, "0BSD"],
    [{}, manifests, "MIT OR Apache-2.0"],
    [{}, { "LICENSE.md": "# MIT License\n" }, "MIT"],
    [{}, { COPYING: "  GNU AFFERO GENERAL PUBLIC LICENSE\n     Version 3, 19 November 2007" }, "AGPL-3.0"],
    [
      {},
      {
        COPYING: "GNU GENERAL PUBLIC LICENSE Version 3",
        "COPYING.LESSER": "GNU LESSER GENERAL PUBLIC LICENSE Version 3",
      },
      "LGPL-3.0",
    ],
    [{}, { LICENSE: "SPDX-License-Identifier: EUPL-1.2\n" }, "EUPL-1.2"],
  ])("finds licence %#", async (sections, files, license) => {
    expect(await fill("{project.license}", sections, files)).toBe(license);
  });
});
