import { pathToFileURL } from "node:url";
import { expect, it, onTestFinished } from "vitest";
import { LayerClone } from "../../../src/adapters/git/clone.js";
import { runWithLoads } from "../../../src/core/need.js";
import { entryOf, walk } from "../../../src/core/tree.js";
import { directoryWith } from "../../support/files.js";
import { git } from "../../support/git.js";

async function cloned() {
  const origin = directoryWith({ "old name": "1\n" });
  await git(origin, "init", "-q");
  await git(origin, "add", ".");
  await git(origin, "commit", "-qm", "First");
  const head = await git(origin, "rev-parse", "HEAD");
  const remote = { url: pathToFileURL(origin).href };
  const clone = new LayerClone({ remote }, { cwd: origin, env: process.env, cacheDir: directoryWith() });
  onTestFinished(() => clone.close());
  await clone.refresh(head);
  return { clone, head };
}

it("commits files under names that git has to quote", async () => {
  const { clone, head } = await cloned();
  const names = [" a b", '"c"', "d\ne", "f\tg", "é"];
  const writes = new Map([["old name", undefined], ...names.map((name) => [name, entryOf(name)])]);
  const { tree } = await clone.readCommit(await clone.writeCommit(head, writes, "Second\n", new Date(0)));
  expect(await runWithLoads(() => [...walk(tree).keys()])).toEqual(names);
});

it("says what to do when it lacks an object", async () => {
  const { clone } = await cloned();
  await expect(clone.readCommit("1".repeat(40))).rejects.toThrow(`Delete ${clone.directory}`);
});
