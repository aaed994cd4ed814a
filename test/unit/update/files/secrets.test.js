import { describe, expect, it } from "vitest";
import { managedChanges } from "../../../../src/core/update/changes.js";
import { Project, symlink } from "../project.js";

const manifest = {
  variables: { token: { secret: true }, url: { computed: true, default: "db://u:{{ token }}@host" } },
};
const template = (text, extra) => ({ "treelay.json": JSON.stringify({ ...manifest, ...extra }), ".env.tmpl": text });
const pem = (body) => `-----BEGIN KEY-----\n${body}\n${body}\n-----END KEY-----`;
const base64 = (text) => Buffer.from(text).toString("base64");

describe.each([
  ["as it is", "TOKEN={{ token }}", "hunter2", "swordfish", (value) => `TOKEN=${value}`],
  ["in quotes", 'TOKEN="{{ token }}" # keep', "two words", "three more words", (value) => `TOKEN="${value}" # keep`],
  ["behind a filter", "TOKEN={{ token | base64_encode }}", "hunter2", "swordfish", (value) => `TOKEN=${base64(value)}`],
  ["in other values", "A={{ url }}\nB={{ token }}", "hunter2", "hunter", (v) => `A=db://u:${v}@host\nB=${v}`],
  ["twice on a line", "A={{ token }} and {{ token }};", "hunter2", "swordfish", (v) => `A=${v} and ${v};`],
  ["of several lines", "{{ token }}", pem("hunter2"), pem("swordfish"), (value) => value],
])("a secret %s", (_, source, first, second, written) => {
  const text = (middle, top = "top", bottom = "bottom") => `${top}\n1\n2\n${middle}\n3\n4\n${bottom}\n`;
  const start = (edits) => Project.from(template(text(source)), edits, { values: { token: first } });

  it("leaves no trace in the state", async () => {
    const [project, other] = [
      await start(),
      await Project.from(template(text(source)), {}, { values: { token: second } }),
    ];
    expect(project.files[".env"]).toBe(text(written(first)));
    expect(project.stateText).toBe(other.stateText);
    expect(managedChanges({ repo: project.tree }, project.state)).toEqual([]);
  });

  it("lets the file merge, and a second run change nothing", async () => {
    const project = await start({ ".env": text(written(first), "repo") });
    expect(managedChanges({ repo: project.tree }, project.state)).toMatchObject([{ kind: "M" }]);
    const next = () => project.update(template(text(source, "top", "template")), { values: { token: first } });
    expect((await next()).changes).toEqual({ ".env": "merged" });
    expect(project.files[".env"]).toBe(text(written(first), "repo", "template"));
    expect((await next()).writes.size).toBe(0);
  });

  it("is replaced by a new value, and edits stay", async () => {
    const project = await start({ ".env": text(written(first), "repo") });
    await project.update(template(text(source)), { values: { token: second } });
    expect(project.files[".env"]).toBe(text(written(second), "repo"));
  });
});

const values = { token: "hunter2" };

it("follows a change to the secret's own line", async () => {
  const project = await Project.from(template("A={{ token }}\n"), {}, { values });
  expect((await project.update(template("export B={{ token }}\n"), { values })).changes).toEqual({ ".env": "updated" });
  expect(project.files[".env"]).toBe("export B=hunter2\n");
});

it.each(["A=hunter2 # mine\nB=1\n", "B=1\n", "# A is in the vault\nB=1\n", "A=hunter2\nmine\nB=1\n"])(
  "keeps the repo's edit %j at the secret's line",
  async (edited) => {
    const project = await Project.from(template("A={{ token }}\nB=1\n"), { ".env": edited }, { values });
    expect((await project.update(template("A={{ token }}\nB=1\n"), { values })).writes.size).toBe(0);
  },
);

describe("words between two secrets", () => {
  const login = (host) => template(`login {{ token }} --host ${host} --password {{ token }}\n`);
  const line = (host) => `login hunter2 --host ${host} --password hunter2\n`;

  it("can be edited by the repo", async () => {
    const project = await Project.from(login("old"), { ".env": line("mine") }, { values });
    expect(managedChanges({ repo: project.tree }, project.state)).toMatchObject([{ kind: "M" }]);
    expect((await project.update(login("old"), { values })).writes.size).toBe(0);
    expect((await project.update(login("new"), { values })).conflicts).toEqual([".env"]);
    expect(project.files[".env"]).toContain(line("mine"));
  });

  it.each(["new", "old --tls"])("can be changed by the template to %j", async (host) => {
    const project = await Project.from(login("old"), {}, { values });
    await project.update(login(host), { values });
    expect(project.files[".env"]).toBe(line(host));
  });
});

it.each([
  ["{{ token }}\n", "", (key) => `${key}\n`],
  ["{{ token }}\n", "\n", (key) => `${key}\n`],
  ['KEY="{{ token }}"\n', "", (key) => `KEY="${key}"\n`],
  ['KEY="{{ token }}"\n', "\n", (key) => `KEY="${key}"\n`],
])("keeps a line that the repo put right below a key in %j, when the key changes", async (source, end, written) => {
  const [first, second] = [pem("hunter2") + end, pem("swordfish") + end];
  const edits = { ".env": `${written(first)}MINE="1"\n` };
  const project = await Project.from(template(source), edits, { values: { token: first } });
  expect(managedChanges({ repo: project.tree }, project.state)).toMatchObject([{ kind: "M" }]);
  await project.update(template(source), { values: { token: second } });
  expect(project.files[".env"]).toBe(`${written(second)}MINE="1"\n`);
});

it("leaves a symlink that the repo put in the file's place", async () => {
  const project = await Project.from(template("A={{ token }}\n"), { ".env": symlink("shared.env") }, { values });
  expect((await project.update(template("A={{ token }}\n"), { values })).writes.size).toBe(0);
});

it("keeps the secret out of a .rej file and out of the report", async () => {
  const project = await Project.from(template("A={{ token }}\nB=1\n"), { ".env": "A=hunter2\nB=2\n" }, { values });
  await project.update(template("A={{ token }}\nB=3\n"), { values, onConflict: "rej" });
  expect(project.files[".env.rej"]).toBe("A=<stagefreight:secret>\nB=3\n");
  const plan = await project.update(template("A={{ token }}\nB=3\n", { enforce: [".env"] }), { values });
  expect(plan.changes).toEqual({ ".env": "updated" });
  expect(JSON.stringify(plan.files)).not.toContain("hunter2");
});

it("keeps the secret out of the .rej file of a file with excluded keys", async () => {
  const version = (port) => ({ ...template(""), "a.yml.tmpl": `token: {{ token }}\nown: 1\nport: ${port}\n` });
  const project = await Project.from(version(1), { "a.yml": "token: hunter2\nown: 2\nport: 2\n" }, { values });
  await project.update(version(3), { values, onConflict: "rej", excludedKeys: () => ["/own"] });
  expect(project.files["a.yml.rej"]).toBe("token: <stagefreight:secret>\nown: 1\nport: 3\n");
});

it("keeps the secret out of the .rej file of a create-once file with a block", async () => {
  const project = new Project({ "a.sh/own": "mine\n" });
  const block = { "a.sh.tmpl": "TOKEN={{ token }}\n", "a.sh.treelay": "op: block\nid: b\ncontent: echo\n" };
  await project.update({ ...template("", { once: ["a.sh"] }), ...block }, { values });
  expect(project.files["a.sh.rej"]).toContain("echo");
  expect(project.files["a.sh.rej"]).not.toContain("hunter2");
});

it.each(["", "changeme"])("does not replace a secret with its default %j in a run that lacks it", async (fallback) => {
  const optional = (last) =>
    template(`A={{ token }}\n1\n2\n${last}\n`, { variables: { token: { secret: true, default: fallback } } });
  const project = await Project.from(optional("old"), {}, { values });
  expect((await project.update(optional("new"))).conflicts).toEqual([]);
  expect(project.files[".env"]).toBe("A=hunter2\n1\n2\nnew\n");
});

it("conflicts, and loses no line, where it cannot tell where a secret of several lines ends", async () => {
  const source = template("KEY={{ token }}\n");
  const project = await Project.from(source, { ".env": "KEY=one\ntwo\nMINE=1\n" }, { values: { token: "one\ntwo" } });
  expect((await project.update(source, { values: { token: "one\ntwo" } })).writes.size).toBe(0);
  expect((await project.update(source, { values: { token: "three\nfour" } })).conflicts).toEqual([".env"]);
  expect(project.files[".env"]).toContain("KEY=one\ntwo\nMINE=1\n");
});

it.each([
  ["A={{ token }}\n", "two words", "A=two words # mine\n", "three more words"],
  ["login {{ token }} and {{ token }}\n", "hunter2", "login hunter2 and hunter2 --mine\n", "swordfish"],
])(
  "conflicts, and loses no text, where it cannot tell where the secret of %j ends",
  async (text, old, edited, token) => {
    const project = await Project.from(template(text), { ".env": edited }, { values: { token: old } });
    expect((await project.update(template(text), { values: { token: old } })).writes.size).toBe(0);
    expect((await project.update(template(text), { values: { token } })).conflicts).toEqual([".env"]);
    expect(project.files[".env"]).toContain(edited);
  },
);

describe.each(["\nB=1\n", "\n\nB=1\n", "\n"])(
  "a secret of several lines before %j, replaced by one of one line",
  (rest) => {
    const rotate = async (line, old) => {
      const source = template(line + rest);
      const project = await Project.from(source, {}, { values: { token: old } });
      const { conflicts } = await project.update(source, { values: { token: "short" } });
      return { conflicts, text: project.files[".env"] };
    };

    it.each([
      ['KEY="{{ token }}"', "one\ntwo"],
      ['KEY="{{ token }}"', "one\n\ntwo"],
      ["KEY={{ token }}", pem("hunter2")],
      ["KEY={{ token }}", pem("")],
    ])("goes whole from %j where %j has one possible end", async (line, old) => {
      expect(await rotate(line, old)).toEqual({ conflicts: [], text: line.replace("{{ token }}", "short") + rest });
    });

    it.each(["one\ntwo", "one\n\ntwo", "one\nTWO=2", `${pem("a")}\n${pem("b")}`])("conflicts for %j", async (old) => {
      expect((await rotate("KEY={{ token }}", old)).conflicts).toEqual([".env"]);
    });
  },
);

describe.each([".env", "run.sh"])("a secret whose line in %s the repo has", (path) => {
  const source = { "treelay.json": JSON.stringify(manifest), [`${path}.tmpl`]: "A={{ token }}\nB=1\nC=2\nD=3\n" };

  it.each([
    ["moved", "B=1\nC=2\nD=3\nA=hunter2\n"],
    ["rewritten", "export A=hunter2\nB=1\nC=2\nD=3\n"],
  ])("%s is not left behind by a new value", async (_, edited) => {
    const project = await Project.from(source, { [path]: edited }, { values });
    expect((await project.update(source, { values })).writes.size).toBe(0);
    expect((await project.update(source, { values: { token: "swordfish" } })).conflicts).toEqual([path]);
    expect(project.files[path]).toContain("A=swordfish");
  });

  it("deleted stays deleted", async () => {
    const project = await Project.from(source, { [path]: "# A is in the vault\nB=1\nC=2\nD=3\n" }, { values });
    expect((await project.update(source, { values: { token: "swordfish" } })).writes.size).toBe(0);
  });
});
