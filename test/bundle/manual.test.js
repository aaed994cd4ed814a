import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { localForge } from "../support/git.js";
import { policyConfig, statuses } from "../support/policy.js";
import { cli } from "../support/run.js";

const pages = [".", "docs", "docs/guides", "docs/reference"].flatMap((directory) =>
  readdirSync(directory).flatMap((name) => (name.endsWith(".md") ? join(directory, name) : [])),
);
const prose = (page) => readFileSync(page, "utf8").replace(/^ *```[\s\S]*?^ *```/gm, "");
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

it("has no broken link, and no page that the README does not list", () => {
  const links = pages.flatMap((page) =>
    [
      ...prose(page)
        .replace(/`.*?`/g, "")
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ].map(([, path, anchor]) => ({
      page,
      target: path ? join(dirname(page), path) : page,
      anchor,
    })),
  );
  expect(
    links.filter(({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor))),
  ).toEqual([]);
  const listed = links.filter(({ page }) => page === "README.md").map(({ target }) => target);
  expect(pages.filter((page) => page !== "README.md" && !listed.includes(page))).toEqual([]);
});

it.each([
  ["pull-requests", { canary: "opened", api: "skipped", legacy: "skipped" }],
  ["adopting", { web: "opened", api: "skipped", billing: "skipped" }],
])("runs the catalog of %s.md", async (page, expected) => {
  const [, , example] = /^( *)```yaml\n([\s\S]*?)^\1```/m.exec(readFileSync(`docs/${page}.md`, "utf8"));
  const forge = localForge();
  for (const name of Object.keys(expected)) await forge.createRepo(`acme/${name}`);
  const { directory } = await forge.createRepo("acme/policy", {
    ".stagefreight.yml": stringify({ ...parse(policyConfig(forge, {})), ...parse(example) }),
    "templates/service/Makefile": "all:\n",
    "templates/with-docker/Dockerfile": "FROM scratch\n",
  });
  expect(statuses((await cli(["governance", "reconcile", "--json"], { cwd: directory })).json)).toEqual(expected);
});

it("names only paths that exist in the architecture page", () => {
  const named = [...prose("docs/architecture.md").matchAll(/`([\w./-]+(?:\/|\.[jt]s))`/g)].map(([, path]) => path);
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((path) => !existsSync(path) && !existsSync(join("src", path)))).toEqual([]);
});

it("finds no fault in the example policy", async () => {
  expect(await cli(["validate", "examples/policy"])).toMatchObject({ code: 0, stderr: "" });
});
