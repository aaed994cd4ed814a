import * as fs from "node:fs";
import { rm } from "node:fs/promises";
import { basename } from "node:path";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { applyWrites } from "../../../src/adapters/disk/write.js";
import { entryOf, MODE } from "../../../src/core/tree.js";
import { directoryWith, readFiles } from "../../support/files.js";

vi.mock("node:fs", { spy: true });
vi.mock("node:fs/promises", { spy: true });
const real = await vi.importActual("node:fs");
const { platform } = process;
const setPlatform = (value) => Object.defineProperty(process, "platform", { value });
beforeEach(() => setPlatform("win32"));
afterEach(() => {
  setPlatform(platform);
  vi.resetAllMocks();
});

const failure = (code, syscall) => Object.assign(new Error(code), { code, syscall });

/** Windows refuses a rename over a file that is open: https://github.com/nodejs/node/issues/29481 */
function holdOpen(name, times) {
  let left = times;
  fs.renameSync.mockImplementation((from, to) => {
    if (basename(to) === name && left-- > 0) throw failure("EPERM", "rename");
    real.renameSync(from, to);
  });
}

it("waits for a file that another program holds open for a moment", async () => {
  const root = directoryWith({ a: "old" });
  holdOpen("a", 2);
  await applyWrites(root, new Map([["a", entryOf("new")]]));
  expect(readFiles(root)).toEqual({ a: "new" });
});

it("names the cause, though the clean-up fails too", async () => {
  setPlatform("linux");
  const root = directoryWith({ a: "old" });
  holdOpen("a", Infinity);
  rm.mockRejectedValueOnce(failure("ENOTEMPTY", "rmdir"));
  await expect(applyWrites(root, new Map([["a", entryOf("new")]]))).rejects.toThrow("no other program holds it open");
  expect(readFiles(root).a).toBe("old");
});

// With no type, Node looks for the target beside the staged link: https://nodejs.org/api/fs.html#fssymlinktarget-path-type-callback
it("makes a directory link where the target is, or will be, a directory", async () => {
  const root = directoryWith({ "old/a": "a" });
  const links = ["../old", "../new/", "../old/a", "../none"];
  const writes = links.map((target, index) => [`links/${index}`, entryOf(target, MODE.symlink)]);
  await applyWrites(root, new Map([...writes, ["new/b", entryOf("b")]]));
  expect(fs.symlinkSync.mock.calls.map(([, , type]) => type)).toEqual(["dir", "dir", "file", "file"]);
});
