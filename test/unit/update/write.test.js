import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { describe, expect, it } from "vitest";
import { withDirectoryLock } from "../../../src/adapters/disk/directory-lock.js";
import { diskTree } from "../../../src/adapters/disk/tree.js";
import { applyWrites, recoverWrites } from "../../../src/adapters/disk/write.js";
import { entryAt, entryOf } from "../../../src/core/tree.js";
import { directoryWith, readFiles, writeFiles } from "../../support/files.js";
import { executable, symlink } from "./project.js";

const writesOf = (files) =>
  new Map(
    Object.entries(files).map(([path, text]) => [path, text === null ? undefined : text.mode ? text : entryOf(text)]),
  );
const everything = (root) => fs.readdirSync(root, { recursive: true }).sort();

const before = {
  kept: "k",
  changed: "old",
  gone: "g",
  "emptied/x": "x",
  swap: "file",
  "dir/inner": "i",
  "shared/a": "a",
};
const writes = {
  changed: "new",
  gone: null,
  "emptied/x": null,
  swap: null,
  "swap/y": "y",
  "dir/inner": null,
  dir: "d",
  "shared/b": "b",
  "fresh/deep/z": "z",
  "fresh/twin": "z",
};
const after = Object.fromEntries(Object.entries({ ...before, ...writes }).filter(([, text]) => text !== null));

const WRITERS = [
  "mkdirSync",
  "writeFileSync",
  "chmodSync",
  "linkSync",
  "renameSync",
  "rmdirSync",
  "unlinkSync",
  "rmdir",
  "unlink",
];

/** Runs `work` on a disk where the calls that `fails` picks by number do nothing. Tells whether any was picked. */
async function withFaults(fails, work) {
  const originals = WRITERS.map((name) => [name, fs[name]]);
  let calls = 0;
  let failed = false;
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      if (!fails(calls++, name)) return original(...args);
      failed = true;
      const error = Object.assign(new Error("no space"), { code: "ENOSPC", syscall: name });
      if (name.endsWith("Sync")) throw error;
      setImmediate(args.at(-1), error);
    };
  }
  syncBuiltinESMExports();
  try {
    return { error: await work().catch((error) => error), failed };
  } finally {
    Object.assign(fs, Object.fromEntries(originals));
    syncBuiltinESMExports();
  }
}

/** Calls `check` on a directory for each point at which the writer can die. A dead process makes no more calls. */
async function afterEachCrash(check, fails = (point) => (call) => call >= point) {
  let point = 0;
  for (; ; point++) {
    const root = directoryWith(before);
    const { failed, error } = await withFaults(fails(point), () => applyWrites(root, writesOf(writes)));
    if (!failed) break;
    await check(root, error);
  }
  expect(point).toBeGreaterThan(20);
}

it("writes, replaces, deletes and swaps, and leaves nothing else behind", async () => {
  const root = directoryWith(before);
  await applyWrites(root, writesOf(writes));
  expect(readFiles(root)).toEqual(after);
  expect(everything(root)).toEqual(everything(directoryWith(after)));
});

it("waits for another turn of this process, and does not take its journal for a dead run's", async () => {
  const root = directoryWith();
  const events = [];
  const turn = () =>
    withDirectoryLock(root, async (_, abandoned) => {
      events.push(["start", ...abandoned]);
      await new Promise(setImmediate);
      events.push(["end"]);
    });
  await Promise.all([turn(), turn()]);
  expect(events.flat()).toEqual(["start", "end", "start", "end"]);
});

it("takes everything back on a disk that has no hard links", async () => {
  const root = directoryWith(before);
  let renames = 0;
  const fails = (_, name) => name === "linkSync" || (name === "renameSync" && ++renames === 7);
  const { error } = await withFaults(fails, () => applyWrites(root, writesOf(writes)));
  expect(error).toMatchObject({ code: "disk" });
  expect(readFiles(root, { state: true })).toEqual(before);
});

it("keeps a file's permissions, and writes executables and links", async () => {
  const root = directoryWith({ private: "1", script: "1" });
  fs.chmodSync(join(root, "private"), 0o600);
  fs.chmodSync(join(root, "script"), 0o660);
  await applyWrites(root, writesOf({ private: "2", script: executable("2"), link: symlink("private") }));
  expect(["private", "script"].map((name) => fs.statSync(join(root, name)).mode & 0o777)).toEqual([0o600, 0o770]);
  expect(fs.readlinkSync(join(root, "link"))).toBe("private");
});

describe("a crash at any write", () => {
  it("is finished or undone by the next run", async () => {
    const outcomes = new Set();
    await afterEachCrash(async (root) => {
      await recoverWrites(root);
      const files = readFiles(root, { state: true });
      expect([before, after]).toContainEqual(files);
      outcomes.add(files.changed);
    });
    expect(outcomes.size).toBe(2);
  });

  it.each(["changed", "gone", "shared/b", "fresh/deep/z"])("loses no edit to %s made before that run", async (path) => {
    await afterEachCrash(async (root) => {
      writeFiles(root, { [path]: "edit" });
      await recoverWrites(root);
      expect([
        { ...before, [path]: "edit" },
        { ...after, [path]: "edit" },
      ]).toContainEqual(readFiles(root, { state: true }));
    });
  });

  it("is not finished over a file that was restored", async () => {
    await afterEachCrash(async (root) => {
      const isWhole = isDeepStrictEqual(readFiles(root), after);
      writeFiles(root, { changed: "old" });
      await recoverWrites(root);
      if (!isWhole) expect([before, after]).toContainEqual(readFiles(root, { state: true }));
    });
  });

  it("may be followed by crashes of the recovery", async () => {
    await afterEachCrash(async (root) => {
      writeFiles(root, { "shared/b": "edit" });
      for (let point = 1; point < 14; point += 2)
        await withFaults(
          (call) => call >= point,
          () => recoverWrites(root),
        );
      await recoverWrites(root);
      const whole = [before, after].map((files) => ({ ...files, "shared/b": "edit" }));
      expect(whole).toContainEqual(readFiles(root, { state: true }));
    });
  });
});

it("takes everything back at once when one write fails, and names the cause", async () => {
  await afterEachCrash(
    async (root, error) => {
      expect(readFiles(root)).toEqual(error ? before : after);
      if (error) expect(error).toMatchObject({ code: "disk", message: expect.stringContaining("the disk is full") });
    },
    (point) => (call) => call === point,
  );
});

it("finishes a journal as release 1.0.0 wrote it", async () => {
  const root = directoryWith({ changed: "old", gone: "g" });
  const [old, fresh, gone] = ["old", "new", "g"].map((text) => entryOf(text).id);
  const journal = writeFiles(join(root, ".treelay/journal-1-elsewhere-1"), {
    "steps.json": `[["changed","${old}","${fresh}"],["gone","${gone}",null],["a/b",null,"${fresh}"]]`,
    "next/0": "new",
    "old/0": "old",
    "new/a/b": "new",
  });
  fs.utimesSync(journal, 0, 0);
  await recoverWrites(root);
  expect(readFiles(root)).toEqual({ changed: "new", "a/b": "new" });
});

it("leaves no directory behind when a first write fails", async () => {
  const parent = directoryWith();
  await withFaults(
    (_, name) => name === "writeFileSync",
    () => applyWrites(join(parent, "a/b"), writesOf({ x: "x" })),
  );
  expect(everything(parent)).toEqual([]);
});

it("stops if a file has changed since it was read", async () => {
  const root = directoryWith(before);
  const basis = diskTree(root);
  expect(entryAt(basis, "changed").bytes.toString()).toBe("old");
  writeFiles(root, { changed: "edit" });
  await expect(applyWrites(root, writesOf(writes), basis)).rejects.toThrow('"changed" changed while');
  expect(readFiles(root, { state: true })).toEqual({ ...before, changed: "edit" });
});

describe("stays inside its directory", () => {
  const setUp = () => {
    const parent = directoryWith({ "root/a": "a", "outside/x": "x" });
    fs.symlinkSync("../outside", join(parent, "root/link"));
    return [parent, join(parent, "root")];
  };

  it.each(["../outside/y", ".git/config", "link/y"])("and refuses %s", async (path) => {
    const [parent, root] = setUp();
    await expect(applyWrites(root, writesOf({ a: "new", [path]: "y" }))).rejects.toMatchObject({ code: "unsafe" });
    expect(readFiles(join(parent, "outside"))).toEqual({ x: "x" });
    expect(fs.readdirSync(root)).toEqual(["a", "link"]);
  });

  const id = entryOf("x").id;
  it.each([
    ["a step that leads out", { "steps.json": [["../outside/x", id, null]] }],
    ["a deletion through a link", { "steps.json": [["link/x", id, null]] }],
    ["a deletion of no file through a link", { "steps.json": [["link/x", null, null]] }],
    ["a write through a link", { "steps.json": [["link/y", null, id]], "new/link/y": "x" }],
    ["a replacement through a link", { "steps.json": [["link/x", id, id]], "next/0": "x" }],
    ["a file that no step names", { "steps.json": [], "new/sub/.git/config": "x" }],
    [
      "an undo through a link",
      {
        "undo.json": [
          ["link/y", id, null],
          ["link/x", null, id],
        ],
        "old/0": "x",
      },
    ],
  ])("with a journal that holds %s", async (_, files) => {
    const [parent, root] = setUp();
    const journal = join(root, ".treelay/journal-1-elsewhere-1");
    const texts = Object.entries(files).map(([name, value]) => [
      name,
      Array.isArray(value) ? JSON.stringify(value) : value,
    ]);
    writeFiles(journal, Object.fromEntries(texts));
    for (const name of ["next", "new", "old"]) fs.mkdirSync(join(journal, name), { recursive: true });
    fs.utimesSync(journal, 0, 0);
    await recoverWrites(root).catch((error) => expect(error.code).toMatch(/unsafe|state/));
    expect(readFiles(join(parent, "outside"))).toEqual({ x: "x" });
    expect(fs.existsSync(join(root, "sub"))).toBe(false);
  });
});
