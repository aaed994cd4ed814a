import { expect, it } from "vitest";
import { checkoutAt } from "../../../src/adapters/git/checkout.js";
import { gather, runWithLoads } from "../../../src/core/need.js";
import { directoryWith, writeFiles } from "../../support/files.js";
import { git } from "../../support/git.js";

it("finds the commit that removed each of many files, also behind a merge", async () => {
  const directory = directoryWith();
  async function commit(files) {
    await git(writeFiles(directory, files), "add", "-A");
    await git(directory, "commit", "-qm", "Edit");
  }
  await git(directory, "init", "-q", "-b", "main");
  await commit({ a: "a", b: "b", c: "c", d: "d" });
  await commit({ a: null, b: null, "new-a": "a", "new-b": "b" });
  await git(directory, "checkout", "-qb", "side");
  await commit({ c: null, "new-c": "c" });
  await commit({ later: "later" });
  await git(directory, "checkout", "-q", "main");
  await commit({ d: null, "new-d": "d" });
  await git(directory, "merge", "-q", "--no-edit", "side");

  const checkout = checkoutAt(directory, process.env);
  const heirsOf = (path) =>
    ["new-a", "new-b", "new-c", "new-d", "later"].filter((other) => checkout.cameInPlaceOf(path, other));
  expect(await runWithLoads(() => gather(["a", "never", "c", "b", "d"], heirsOf))).toEqual([
    ["new-a", "new-b"],
    [],
    ["new-c"],
    ["new-a", "new-b"],
    ["new-d"],
  ]);
});
