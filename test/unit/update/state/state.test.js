import { describe, expect, it } from "vitest";
import { executable, Project } from "../project.js";

// Format 1, as repos have committed it. Every release must read these very bytes: never regenerate them.
const FORMAT_1 = {
  ".treelay/.gitattributes": "* linguist-generated -text -filter -ident -working-tree-encoding\n",
  ".treelay/.gitignore": "!*\n/journal-*\n",
  ".treelay/answers.json": '{\n  "name": "api"\n}\n',
  ".treelay/baseline.json": `{
  ".env": "dbedd7cfe509305b33594e112f6cd2aae4018f9a",
  "gone": "d00491fd7e5bb6fa28c517a0bb32b8b506539d4d",
  "notes": "3aba5e34433246a74cf447841500d342792d8846",
  "run": "d00491fd7e5bb6fa28c517a0bb32b8b506539d4d",
  "seed": "d00491fd7e5bb6fa28c517a0bb32b8b506539d4d"
}
`,
  ".treelay/baseline/dbedd7cfe509305b33594e112f6cd2aae4018f9a": "TOKEN=<stagefreight:secret>\n",
  ".treelay/baseline/3aba5e34433246a74cf447841500d342792d8846": "api\n1\n2\n",
  ".treelay/baseline/d00491fd7e5bb6fa28c517a0bb32b8b506539d4d": "1\n",
  ".treelay/lock.json": `{
  "version": 1,
  "source": {
    "kind": "local",
    "path": "../template"
  },
  "lineage": [
    "."
  ],
  "output": "35751aa8d2b479cef5e2f7b0fccdfac29d4fe21dd882b567bb31f315661626e1",
  "conflicts": [
    {
      "path": "gone",
      "rej": "gone.rej"
    }
  ]
}
`,
  ".treelay/manifest.json": `{
  ".env": {"layer":".","secret":true},
  "gone": {"layer":".","gone":true},
  "notes": {"layer":".","movedTo":"docs/notes"},
  "run": {"layer":".","mode":"100755"},
  "seed": {"layer":".","once":true}
}
`,
};
const files = { ".env": "TOKEN=x\n", "docs/notes": "edit\n1\n2\n", "gone.rej": "1\n", run: executable("1\n") };
const template = {
  "treelay.json": '{ "once": ["seed"], "variables": { "token": { "secret": true } } }',
  ".env.tmpl": "TOKEN={{ token }}\n",
  "notes.tmpl": "{{ name }}\n1\n2\n",
  gone: "1\n",
  run: executable("1\n"),
  seed: "1\n",
};
const options = { values: { name: "api", token: "x" } };

it("reads format 1, writes it back the same, and updates from it", async () => {
  const project = new Project({ ...FORMAT_1, ...files });
  expect(project.state.answers.get("name").value).toBe("api");
  const plan = await project.update(template, options);
  expect([[...plan.writes.keys()], plan.conflicts]).toEqual([[], ["gone"]]);
  await project.update({ ...template, "notes.tmpl": "{{ name }}\n1\n3\n" }, options);
  expect(project.files["docs/notes"]).toBe("edit\n1\n3\n");
});

it("reads a baseline that is encoded, leaves it so, and drops it with the next change", async () => {
  const id = "3aba5e34433246a74cf447841500d342792d8846";
  const encoded = { [`.treelay/baseline/${id}`]: null, [`.treelay/encoded/${id}`]: "YXBpCjEKMgo=\n" };
  const project = new Project({ ...FORMAT_1, ...files, ...encoded });
  expect((await project.update(template, options)).writes.size).toBe(0);
  await project.update({ ...template, "notes.tmpl": "{{ name }}\n1\n3\n" }, options);
  expect(project.files["docs/notes"]).toBe("edit\n1\n3\n");
  expect(project.stateText).not.toContain(id);
});

it("moves the recorded revision only when the output moves", async () => {
  const at = (revision) => ({ source: { kind: "policy", url: "u", ref: "main", revision, stack: "s", entry: "e" } });
  const project = await Project.from({ a: "1\n" }, {}, at("r1"));
  expect((await project.update({ a: "1\n" }, at("r2"))).writes.size).toBe(0);
  await project.update({ a: "2\n" }, at("r3"));
  expect(project.state.source.revision).toBe("r3");
});

describe("a state that cannot be trusted", () => {
  it.each([
    ["lock.json", '"version": 1', '"version": 3', "Upgrade stagefreight"],
    ["lock.json", '"lineage"', '<<<<<<< HEAD\n"lineage"', /lock\.json:7: .*Restore/],
    ["lock.json", '"gone.rej"', '"README.md"', "is not a .rej file"],
    ["lock.json", '"gone.rej"', '"../x.rej"', "not a plain path"],
    ["lock.json", '"../template"', '"/etc"', "not relative"],
    ["baseline.json", '"run"', '"../run"', "not a plain path"],
    ["baseline.json", '"run"', '".git/config"', "not a plain path"],
    ["baseline.json", '"run"', '".Treelay/lock.json"', "holds the state"],
    ["baseline.json", /"run": "\w+"/, '"run": "../../secret"', "no valid id"],
    ["baseline.json", /.*"run".*\n/, "", "no valid id"],
    ["baseline.json", /[\s\S]*/, "", "not a map"],
    ["manifest.json", '"docs/notes"', '"/etc/passwd"', "not a plain path"],
    ["manifest.json", '"100755"', '"160000"', "no valid row"],
    ["answers.json", /[\s\S]*/, "[]", "not a map"],
  ])("is refused: %s with %s as %j", (name, from, to, message) => {
    const path = `.treelay/${name}`;
    expect(() => new Project({ ...FORMAT_1, [path]: FORMAT_1[path].replace(from, to) }).state).toThrow(message);
  });

  it("is refused when a part is missing", () => {
    expect(() => new Project({ ...FORMAT_1, ".treelay/baseline.json": null }).state).toThrow("is missing");
  });
});
