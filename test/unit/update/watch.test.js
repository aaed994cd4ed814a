import { join } from "node:path";
import { expect, it } from "vitest";
import { createContext } from "../../../src/operations/context.js";
import { watch } from "../../../src/operations/directory/watch.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";

it("follows every local layer, keeps edits, and survives broken saves", async () => {
  const cwd = directoryWith({
    "leaf/treelay.json": '{ "parents": ["../base"] }',
    "base/a": "1\n2\n3\n",
    "extra/treelay.json": "{",
  });
  const stop = new AbortController();
  const runs = watch({ source: "leaf", dest: "leaf/build", signal: stop.signal }, createContext({ cwd }));
  const after = async (files) => {
    writeFiles(cwd, files);
    return (await runs.next()).value;
  };
  try {
    expect((await after({})).files).toMatchObject([{ path: "a", change: "added" }]);
    const edits = { "leaf/build/a": "edit\n2\n3\n", "base/a": "1\n2\n4\n" };
    expect((await after(edits)).files).toMatchObject([{ change: "merged" }]);
    expect((await after({ "base/b.tmpl": "{{ oops" })).message).toContain("b.tmpl");
    expect((await after({ "base/b.tmpl": "mended\n" })).files).toMatchObject([{ path: "b" }]);

    const manifest = { "leaf/treelay.json": '{ "parents": ["../base", "../extra"] }' };
    expect((await after(manifest)).message).toContain("extra/treelay.json");
    expect((await after({ "extra/treelay.json": "{}", "extra/c": "" })).files).toMatchObject([{ path: "c" }]);
    expect(readFiles(join(cwd, "leaf/build"))).toEqual({ a: "edit\n2\n4\n", b: "mended\n", c: "" });
  } finally {
    stop.abort();
    expect((await runs.next()).done).toBe(true);
  }
});
