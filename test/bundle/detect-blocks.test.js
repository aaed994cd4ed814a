import { describe, expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { fleetOn } from "../support/fleet.js";
import { git, localForge } from "../support/git.js";
import { followGuide } from "../support/guide.js";
import { cli } from "../support/run.js";

async function succeed(cwd, line) {
  const { code, stdout, stderr } = await cli(line.split(" "), { cwd });
  expect(code, stderr).toBe(0);
  return stdout + stderr;
}

describe("detect", () => {
  it("does what its guide says, and promote keeps the variable", async () => {
    const cwd = await followGuide("detect");
    expect(await succeed(cwd, "validate template")).toBe("Valid.\n");
    writeFiles(cwd, { "api/.nvmrc": "20\n# lts\n", "api/.dockerignore": ".git\ndist\n" });
    await succeed(`${cwd}/api`, "promote . .nvmrc .dockerignore");
    expect(readFiles(`${cwd}/template`)).toMatchObject({
      ".nvmrc.tmpl": "{{ node }}\n# lts\n",
      ".dockerignore": ".git\ndist\n",
    });

    await git(`${cwd}/web`, "init", "-q");
    writeFiles(cwd, { "web/.gitignore": "*.local\n", "web/Dockerfile.local": "" });
    await succeed(cwd, "update web");
    expect(readFiles(cwd)["web/.dockerignore"]).toBeUndefined();
  });

  it("gives a satellite's own run, a preview and a fleet run the same files", async () => {
    const manifest = 'variables: { docker: { detect: "**/Dockerfile" } }\nwhen: { .dockerignore: "{{ docker }}" }\n';
    const files = { "template/treelay.yml": manifest, "template/.dockerignore": ".git\n" };
    const fleet = await (await fleetOn(localForge(), { repos: { api: {}, web: {} }, files })).adopt();
    expect(await succeed(fleet.policy.directory, "validate")).toBe("Valid.\n");
    await fleet.api.push({ "app/Dockerfile": "FROM x\n" });
    await succeed(fleet.api.directory, "update");
    expect(readFiles(fleet.api.directory)[".dockerignore"]).toBe(".git\n");
    await fleet.api.push({});
    expect(await fleet.reconcile()).toEqual({ api: "in-sync", web: "in-sync" });

    writeFiles(fleet.policy.directory, { "template/.dockerignore": "dist\n" });
    const { satellites } = await fleet.report("--dry-run", "--base", "HEAD");
    expect(satellites.filter(({ reach }) => reach?.files).map(({ id }) => id)).toEqual(["api"]);
  });
});

it("does what the guide to blocks says, and shows and promotes only the block", async () => {
  const cwd = await followGuide("blocks");
  const text = `Own words\n${readFiles(cwd)["api/README.md"].replace("![CI]", "![Build]")}`;
  writeFiles(cwd, { "api/README.md": text });
  const { stdout } = await cli(["diff", "api"], { cwd });
  expect(stdout).toContain("+![Build]");
  expect(stdout).not.toContain("Own words");
  await succeed(`${cwd}/api`, "promote . README.md");
  expect(readFiles(`${cwd}/template`)).toEqual({
    "README.md.treelay": "op: block\nid: badges\nat: top\ncontent: |\n  ![Build](https://ci.example.com/badge.svg)\n",
  });
  await succeed(cwd, "update api");
  expect(readFiles(cwd)["api/README.md"]).toBe(text);
  expect(await succeed(cwd, "diff api")).not.toContain("README");
});

it("explains a file while another one is at fault, and shows a sidecar that is off", async () => {
  const cwd = directoryWith({
    "template/a": "a\n",
    "template/a.treelay": "op: delete\nwhen: false\n",
    "template/b": "b\n",
  });
  await succeed(cwd, "compile template out");
  writeFiles(cwd, { "template/b.patch": "@@ -1 +1 @@\n-other\n+c\n" });
  for (const directory of ["template", "out"]) {
    expect(await succeed(cwd, `explain ${directory} a`)).toMatch(/off .* a\.treelay .*sidecar's when[\s\S]*b\.patch/);
    expect((await cli(["explain", directory, "b"], { cwd })).code).toBe(2);
    expect(await succeed(cwd, `explain ${directory}`)).toMatch(/^a$[\s\S]*warning: .*b\.patch/m);
  }
});
