import { join } from "node:path";
import { expect, it } from "vitest";
import { directoryWith, readFiles, writeFiles } from "../support/files.js";
import { cli } from "../support/run.js";

it("compiles a template, then merges its change into an edited copy", async () => {
  const cwd = directoryWith({ "template/notes.txt.tmpl": "{{ name }}\none\ntwo\nthree\n" });
  expect((await cli(["compile", "template", "app", "--set", "name=R&D"], { cwd })).code).toBe(0);
  writeFiles(cwd, {
    "app/notes.txt": "R&D\nONE\ntwo\nthree\n",
    "template/notes.txt.tmpl": "{{ name }}\none\ntwo\nTHREE\n",
  });
  expect((await cli(["update", "app", "--json"], { cwd })).json.files).toMatchObject([{ change: "merged" }]);
  expect(readFiles(join(cwd, "app"))).toEqual({ "notes.txt": "R&D\nONE\ntwo\nTHREE\n" });
  expect((await cli(["update", "app"], { cwd })).stdout).toBe("Up to date.\n");
});
