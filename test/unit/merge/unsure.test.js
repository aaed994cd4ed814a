import { describe, expect, it } from "vitest";
import { clean, conflict, markers, merge } from "./merging.js";

const fill = (text, parts) => parts.map((part) => `${text.replaceAll("%", () => part)}\n`);

/** Each row is a name, a file, its text, and what the base, the repo and the template have in place of `%`. */
const conflicts = (rows) =>
  it.each(rows)("%s", async (_, path, text, ...parts) => {
    const [base, repo, template] = fill(text, parts);
    expect((await merge(path, base, repo, template)).kind).toBe("conflict");
    for (const prefer of ["repo", "template"])
      expect((await merge(path, base, repo, template, { prefer })).kind).toBe("clean");
  });

/** The same, with the result last. */
const merges = (rows) =>
  it.each(rows)("%s", async (_, path, text, ...parts) => {
    const [base, repo, template, result] = fill(text, parts);
    expect(await merge(path, base, repo, template)).toEqual(clean(result));
  });

const STEPS = "steps:\n  - run: a\n%";
const PROPERTIES = "<Project>\n<PropertyGroup>\n<A>1</A>\n%</PropertyGroup>\n</Project>";

// biome-ignore format: one case a line
describe("a higher number does not win", () => {
  conflicts([
    ["over the repo's upper bound", "requirements.txt", "a>=1,<%", "2", "2.1", "3"],
    ["in a marker", "requirements.txt", 'a; python_version >= "%"', "3.8", "3.9", "3.10"],
    ["in a condition", "ci.yml", "if: matrix.python-version == '%'", "3.8", "3.9", "3.10"],
    ["among alternatives", "package.json", '{ "peerDependencies": { "a": "^1.0.0 || ^%.0.0" } }', "2", "3", "4"],
    ["in an exclusion", "go.mod", "module a\n\nexclude x.io/b v1.%.0", "0", "1", "2"],
    ["in what a bot ignores", "a.yml", "ignore:\n  - dependency-name: a\n    versions: ['>=%']", "1", "2", "3"],
    ["as a maximum", "a.yml", "max_version: %", "1.1", "1.2", "1.3"],
    ["as a schema's number", "a.yml", "policy:\n  version: %", "1", "2", "3"],
    ["as an API's own version", "openapi.yml", "info:\n  version: %", "1.0.0", "1.1.0", "2.0.0"],
    ["as a plugin's own version", "gradle.properties", "pluginVersion=%", "1.0.0", "1.1.0", "2.0.0"],
    ["as a framework with no dot", "a.props", PROPERTIES.replace("%", "<TargetFramework>net%</TargetFramework>\n"), "45", "48", "472"],
    ["in a branch's name", "a.yml", "a:\n  ref: PROJ-%", "10", "20", "30"],
    ["as a node's address", "a.yml", "a:\n  node: 10.0.0.%", "1", "2", "3"],
    ["as an image's scale", "a.css", "a { background: url(logo@%x.png) }", "1", "2", "3"],
    ["as a quantity among requirements", "a.yml", "requirements:\n  cpu: %", "0.5", "1.5", "2.5"],
    ["as a threshold of a dependency check", "a.toml", "[dependency-check]\nfail_on = %", "5.5", "6.5", "7.5"],
    ["over a shell's quotes", "a.sh", "pip install %", "a==1.0 $X", 'a==1.0 "$X"', "a==2.0 $X"],
    ["over a tab", "Makefile", "a:\n%", "  pip install a==1.0", "\tpip install a==1.0", " pip install a==2.0"],
  ]);
  merges([
    ["unless the repo has the higher bound", "requirements.txt", "a<%", "2", "4", "3", "4"],
    ["unless it is a tool's input", "ci.yml", "- uses: a/b@v1\n  with:\n    version: %", "8", "9", "10", "10"],
  ]);
});

// biome-ignore format: one case a line
describe("space is an edit", () => {
  conflicts([
    ["in JSX", "a.tsx", "x = <p>%</p>", "{a} {b}", "{a}{b}", "{a} {c}"],
    ["after a backslash", "a.sh", "make %\n  all", "a \\ ", "a \\", "b \\ "],
    ["in a here document, however it opens", "a.sh", "cat << EOF2\n%\nEOF2", " a", "   a", " b"],
    ["in a shell's string of several lines", "a.sh", 'python -c "\n%\n"', " a", "   a", " b"],
    ["where a script is no longer folded", "a.yml", "run: %", ">\n  a\n  b", "|\n  a\n  b", ">\n  a\n  b\n  --flag"],
  ]);
});

// biome-ignore format: one case a line
describe("two additions cannot both stay", () => {
  conflicts([
    ["a filter and its opposite", "ci.yml", "push:\n  paths: [a]\n%", "", "  branches: [main]", "  branches-ignore: [x]"],
    ["`only` and `rules`", "ci.yml", "j:\n  script: a\n%", "", "  only: [main]", "  rules:\n    - if: $A"],
    ["a version that is also dynamic", "pyproject.toml", '[project]\nname = "a"\n%', "", 'version = "1"', 'dynamic = ["version"]'],
    ["two spellings of a key", "a.toml", "a = 1\n%", "", "line-length = 1", "line_length = 2"],
    ["two spellings of a setting", "setup.cfg", "[s]\na = 1\n%", "", "line-length = 1", "line_length = 2"],
    ["two spellings of a package", "a.toml", 'dependencies = ["z"%]', "", ', "Foo_Bar==1"', ', "foo-bar==2"'],
    ["two revisions of a requirement", "requirements.txt", "z\n%", "", "git+https://x.io/a@one", "git+https://x.io/a@two"],
    ["two pins under one condition", "tox.ini", "[t]\ndeps =\n  a\n%", "", "  py39: b==1", "  py39: b==2"],
    ["two mounts in one place", "c.yml", "volumes:\n  - x:/x\n%", "", "  - ./a:/data", "  - ./b:/data"],
    ["two labels of a runner", "ci.yml", "runs-on: [own%]", "", ", arm64", ", x64"],
    ["two commands of one name", "ci.yml", STEPS, "", "  - run:\n      name: x\n      command: b", "  - run:\n      name: x\n      command: c"],
    ["one command under two names", "ci.yml", STEPS, "", "  - name: x\n    run: make", "  - name: y\n    run: make"],
    ["one action under two names", "ci.yml", STEPS, "", "  - name: x\n    uses: a/node@v1", "  - name: y\n    uses: a/node@v2"],
    ["two rewordings of a condition", "ci.yml", "inputs:\n  ${{ if % }}:\n    a: 1", "x", "y", "z"],
    ["two new names for one entry", "a.json", '{ "paths": { "%": ["./src/index.ts"] } }', "index", "mine", "theirs"],
    ["one framework and several", "a.props", PROPERTIES, "", "<TargetFramework>a</TargetFramework>\n", "<TargetFrameworks>b</TargetFrameworks>\n"],
    ["two elements that only share a name", "a.xml", "<r>\n<z/>\n%</r>", "", '<rule from="a"/>\n', '<rule to="b"/>\n'],
    ["items that need a comma between them", ".pylintrc", "[m]\ndisable =\n%", "", "  a", "  b"],
    ["a glob that undoes the repo's exception", "ci.yml", "paths: [%]", "src/**, lib/**", "src/**, '!src/a/**', lib/**", "src/**, lib/**, '**/*.js'"],
  ]);
  merges([
    ["unless they are `only` and `except`", "ci.yml", "a: 1%", "", "\nonly: [a]", "\nexcept: [b]", "\nexcept: [b]\nonly: [a]"],
    ["unless a route can go above the catch-all", "a.yml", "routes:\n  - src: /a%", "", "\n  - src: /b", "\n  - src: /(.*)", "\n  - src: /b\n  - src: /(.*)"],
    ["unless they are sections", "tox.ini", "[a]\nx = 1%", "", "\n\n[mine]\nx = 1", "\n\n[new]\nx = 1", "\n\n[mine]\nx = 1\n\n[new]\nx = 1"],
  ]);
});

// biome-ignore format: one case a line
describe("an edit does not outlive what it was for", () => {
  conflicts([
    ["a shell, once the step uses an action", "ci.yml", "- name: a\n  %", "run: b", "run: b\n  shell: bash", "uses: x/y@v1"],
    ["an input, once the step uses another action", "ci.yml", "- name: a\n  uses: %", "x/y@v1", "x/y@v1\n  with:\n    a: 1", "x/z@v1"],
    ["a timeout, once the job calls a workflow", "ci.yml", "j:\n  %", "steps: [a]", "steps: [a]\n  timeout-minutes: 5", "uses: x/y@v1"],
    ["a tag, once the image is another", "values.yml", "image:\n  repository: %", "a\n  tag: 1.0.0", "mine\n  tag: 1.0.0", "a\n  tag: 2.0.0"],
    ["a revision, once the hooks are another's", "a.yml", "- id: a\n  repo: %", "x/a\n  rev: v1.0", "x/a\n  rev: v9.0", "x/mirror\n  rev: v2.0"],
    ["the next of a series that the repo cut off", "ci.yml", "python: [%]", "'3.7', '3.8'", "'3.7'", "'3.7', '3.8', '3.9'"],
    ["a removal, once the key is respelled", "a.yml", "a: 1\n%", "max-size: 5", "", "max_size: 5"],
    ["a removal, once the property has a condition", "a.props", PROPERTIES, "<B>1</B>\n", "", "<B Condition=\"'$(CI)' == 'true'\">1</B>\n"],
    ["an element, once its neighbours are wrapped", "a.xml", "<r>\n%\n</r>", "<a>1</a>", "<a>1</a>\n<m>2</m>", "<w>\n<a>1</a>\n</w>"],
    ["a comment, once it is a setting", "a.ini", "[s]\n%", "; a = 1", "a = 1", "; a = 2"],
    ["a comment, once it is a variable", ".env", "%", "# A=1", "A=1", "# A=2"],
  ]);
  merges([
    ["unless the project only has a new owner", "a.yml", "- id: a\n  repo: %", "x/a\n  rev: v1.0", "x/a\n  rev: v1.1", "y/a\n  rev: v1.0", "y/a\n  rev: v1.1"],
    ["unless its section is only renamed", "tox.ini", "[env:py%\n", "38]\na = 1\nb = 1\nc = 1\nd = 1\ne = 1", "38]\na = 1\nb = 1\nc = 1\nd = 2\ne = 1", "39]\na = 2\nb = 1\nc = 1\nd = 1\ne = 1", "39]\na = 2\nb = 1\nc = 1\nd = 2\ne = 1"],
    ["unless the repo cut off the other end", "ci.yml", "python: [%]", "'3.7', '3.8'", "'3.8'", "'3.7', '3.8', '3.9'", "'3.8', '3.9'"],
    ["unless it lands in the block that was a comment", "a.props", PROPERTIES, "<!--\n<B>1</B>\n<C>1</C>\n<D>1</D>\n-->\n", "<B>1</B>\n<C>1</C>\n<D>1</D>\n", "<!--\n<B>1</B>\n<C>2</C>\n<D>1</D>\n-->\n", "<B>1</B>\n<C>2</C>\n<D>1</D>\n"],
  ]);
});

describe("a name that one side drops and the other begins to use", () => {
  // biome-ignore format: one case a line
  const CASES = [
    ["a job", "ci.yml", "jobs:\n  NAME:\n    a: 1\n  b:\n    c: 1\n", "  ship:\n    needs: [build]\n"],
    ["a stage", "ci.yml", "stages: [NAME, x]\nb:\n  c: 1\n", "mine:\n  stage: build\n"],
    ["a step", "ci.yml", "steps:\n  - id: NAME\n    run: a\n  - run: b\n", "  - if: steps.build.outputs.a\n"],
    ["a matrix's axis", "ci.yml", "matrix:\n  NAME: [1]\nb: 1\n", "if: matrix.build\n"],
    ["a script", "package.json", '{\n  "NAME": "x",\n  "b": "y",\n', '  "ci": "npm run build",\n', '  "z": "z"\n}\n'],
    ["a variable", "a.sh", "NAME=1\nmake\n", 'echo "$build"\n'],
    ["a target", "Makefile", "NAME:\n\tcc\n\nb:\n\tcc\n", "ship: build\n"],
  ];
  it.each(CASES)("is a conflict, from either side: %s", async (_, path, start, use, end = "") => {
    const text = (name, more = "") => start.replace("NAME", name) + more + end;
    const [base, user, renamer] = [text("build"), text("build", use), text("compile")];
    expect((await merge(path, base, user, renamer)).kind).toBe("conflict");
    expect((await merge(path, base, renamer, user)).kind).toBe("conflict");
    expect(await merge(path, base, user, renamer, { prefer: "repo" })).toEqual(clean(user));
    expect(await merge(path, base, text("build", use.replace("build", "other")), renamer)).toMatchObject({
      kind: "clean",
    });
  });

  it("is marked where it was defined, and the other changes merge", async () => {
    expect(await merge("a.sh", "DIR=a\nb\nc\nd\ne\n", "DIR=a\nb\nc\nd\nls $DIR\n", "b\nC\nd\ne\n")).toEqual(
      conflict(`${markers("DIR=a\n", "DIR=a\n", "")}b\nC\nd\nls $DIR\n`),
    );
  });
});

describe("a package that the sides list in different sections", () => {
  const json = (value) => `${JSON.stringify({ name: "app", ...value }, null, 2)}\n`;
  const [runtime, dev] = [{ dependencies: { a: "^1.0.0" } }, { devDependencies: { a: "^2.0.0" } }];
  const others = { dependencies: { b: "1" }, devDependencies: { c: "1" } };
  const withOthers = (added) =>
    Object.fromEntries(Object.entries(others).map(([key, value]) => [key, { ...added[key], ...value }]));

  it.each([
    ["in sections that exist", others, withOthers(runtime), withOthers(dev)],
    ["in new sections", {}, runtime, dev],
    ["the other way round", {}, dev, runtime],
    ["with one version", {}, runtime, { devDependencies: runtime.dependencies }],
    ["after both moved it", { optionalDependencies: { a: "^0.1.0" } }, runtime, dev],
    ["for Composer", {}, { require: { "x/a": "^1" } }, { "require-dev": { "x/a": "^1" } }],
    ["in an adoption, where the higher version does not decide", undefined, runtime, dev],
  ])("is a conflict, and a preference lists it once: %s", async (_, old, ours, theirs) => {
    const texts = [old && json(old), json(ours), json(theirs)];
    const run = (prefer) => merge("package.json", ...texts, { adoption: !old, prefer });
    expect((await run()).kind).toBe("conflict");
    expect(await run("repo")).toEqual(clean(json(ours)));
    expect(await run("template")).toEqual(clean(json(theirs)));
  });

  it("is settled by a rule for the template's key, and other changes merge", async () => {
    const prefer = ({ pointer }) => (pointer === "/devDependencies/a" ? "repo" : undefined);
    const template = json({ type: "module", ...withOthers(dev) });
    expect(await merge("package.json", json(others), json(withOthers(runtime)), template, { prefer })).toEqual(
      clean(json({ type: "module", ...withOthers(runtime) })),
    );
  });

  it.each([
    ["it is a peer", { peerDependencies: { a: "*" } }],
    ["one side has it in both", { ...runtime, ...dev }],
  ])("is no conflict if %s", async (_, ours) => {
    const { kind, text } = await merge("package.json", json({}), json(ours), json(dev));
    expect([kind, JSON.parse(text)]).toEqual(["clean", { name: "app", ...ours, ...dev }]);
  });
});

it("lets a preference settle a move, and keeps the edits around it", async () => {
  const json = (x, y) => `${JSON.stringify({ x, y }, null, 2)}\n`;
  const base = json({ moved: "yes", kept: "old", gone: "yes" }, { other: "1" });
  const repo = json({ kept: "old" }, { other: "1" });
  const template = json({ kept: "new", gone: "yes" }, { other: "1", moved: "yes" });
  expect((await merge("a.json", base, repo, template)).kind).toBe("conflict");
  expect(await merge("a.json", base, repo, template, { prefer: "repo" })).toEqual(
    clean(json({ kept: "new" }, { other: "1" })),
  );
  expect(await merge("a.json", base, repo, template, { prefer: "template" })).toEqual(
    clean(json({ kept: "new" }, { other: "1", moved: "yes" })),
  );
});

/** Each row is a name, a file, then the base, the repo, the template, and the results for each preferred side. */
const prefers = (rows) =>
  it.each(rows)("%s", async (_, path, ...texts) => {
    const [base, repo, template, forRepo, forTemplate] = texts.map((text) => `${text}\n`);
    expect((await merge(path, base, repo, template)).kind).toBe("conflict");
    expect(await merge(path, base, repo, template, { prefer: "repo" })).toEqual(clean(forRepo));
    expect(await merge(path, base, repo, template, { prefer: "template" })).toEqual(clean(forTemplate));
    expect(await merge(path, base, template, repo, { prefer: "template" })).toEqual(clean(forRepo));
    expect(await merge(path, base, template, repo, { prefer: "repo" })).toEqual(clean(forTemplate));
  });

// biome-ignore format: one version a column
describe("a preference settles an uncommented block, and keeps", () => {
  const xml = (a, b, c) => `<r>\n<a>${a}</a>\n${b}\n<c>${c}</c>\n</r>`;
  prefers([
    ["the edits that touch it", "a.yml",
      "a: 1\n# b: 1\nc: 1", "a: 2\nb: 1\nc: 1", "a: 1\n# b: 2\nc: 2", "a: 2\nb: 1\nc: 2", "a: 2\n# b: 2\nc: 2"],
    ["edits to one line elsewhere", "a.yml",
      "# b: 1\nm: 1\nl: [k]", "b: 1\nm: 1\nl: [k, r]", "# b: 2\nm: 1\nl: [j, k]", "b: 1\nm: 1\nl: [j, k, r]", "# b: 2\nm: 1\nl: [j, k, r]"],
    ["a new key after it, but none inside it", "a.yml",
      "a: 1\n# b:\n#   x: 1\nc: 1", "a: 1\nb:\n  x: 5\n  y: 1\nc: 1\nown: 1", "a: 2\n# b:\n#   x: 2\nc: 1", "a: 2\nb:\n  x: 5\n  y: 1\nc: 1\nown: 1", "a: 2\n# b:\n#   x: 2\nc: 1\nown: 1"],
    ["the setting that the loser had switched off for it", "a.yml",
      "a: 1\n# port: 80\nport: 8080", "a: 2\nport: 80", "a: 1\n# port: 81\nport: 8080", "a: 2\nport: 80", "a: 2\n# port: 81\nport: 8080"],
    ["a table's keys out of the table above", "a.toml",
      "[a]\nx = 1\n# [b]\n# y = 1", "[a]\nx = 1\n[b]\ny = 1\nz = 1", "[a]\nx = 2\n# [b]\n# y = 2", "[a]\nx = 2\n[b]\ny = 1\nz = 1", "[a]\nx = 2\n# [b]\n# y = 2"],
    ["JSON's commas right", "a.jsonc",
      '{\n  "a": 1\n  // "b": 1\n}', '{\n  "a": 1,\n  "b": 1\n}', '{\n  "a": 2\n  // "b": 2\n}', '{\n  "a": 2,\n  "b": 1\n}', '{\n  "a": 2\n  // "b": 2\n}'],
    ["the edits in an INI file", "a.ini",
      "[s]\na = 1\n; b = 1\nc = 1", "[s]\na = 2\nb = 1\nc = 1", "[s]\na = 1\n; b = 2\nc = 2", "[s]\na = 2\nb = 1\nc = 2", "[s]\na = 2\n; b = 2\nc = 2"],
    ["the edits around an XML comment", "a.xml",
      xml(1, "<!--\n<b>1</b>\n-->", 1), xml(2, "<b>1</b>", 1), xml(1, "<!--\n<b>2</b>\n-->", 2), xml(2, "<b>1</b>", 2), xml(2, "<!--\n<b>2</b>\n-->", 2)],
    ["a file that has nothing else", "a.yml", "# b: 1", "b: 1", "# b: 2", "b: 1", "# b: 2"],
  ]);
});

it.each([
  ["a.yml", ": "],
  ["a.toml", " = "],
  [".env", "="],
])("keeps every mix of edits around an uncommented block in %s", async (path, sign) => {
  // Each of the four keys is left alone, or edited by the repo, or by the template.
  for (let mix = 0; mix < 3 ** 4; mix++) {
    const editors = [...mix.toString(3).padStart(4, "0")].map((digit) => ["nobody", "repo", "template"][digit]);
    const text = (block, ...sides) => {
      const lines = editors.map((editor, index) => `key${index}${sign}${sides.includes(editor) ? 2 : 1}\n`);
      return lines.toSpliced(2, 0, `${block}\n`).join("");
    };
    const blocks = { repo: `b${sign}1`, template: `# b${sign}2` };
    const texts = [text(`# b${sign}1`), text(blocks.repo, "repo"), text(blocks.template, "template")];
    for (const prefer of ["repo", "template"])
      expect(await merge(path, ...texts, { prefer })).toEqual(clean(text(blocks[prefer], "repo", "template")));
  }
});

describe("a preference settles a moved INI key, and keeps the edits around it", () => {
  const ini = (a, b = "") => `[a]\n${a}\n[b]\nother = 1\n${b}`;
  it.each([
    ["a value of one line", "moved = yes\n"],
    ["a value of several", "commands =\n  make all\n  ./x\n"],
  ])("%s", async (_, moved) => {
    const base = ini(`${moved}kept = old\ngone = yes\n`);
    const [repo, template] = [ini("kept = old\n"), ini("kept = new\ngone = yes\n", moved)];
    const run = (prefer) => merge("tox.ini", base, repo, template, { prefer });
    expect((await run()).kind).toBe("conflict");
    expect(await run("repo")).toEqual(clean(ini("kept = new\n")));
    expect(await run("template")).toEqual(clean(ini("kept = new\n", moved)));
  });
});

it("keeps a comment that only got a comma after it", async () => {
  const base = '{\n  "a": 1,\n  "z": 1 /* why */\n}\n';
  const repo = '{\n  "b": 1,\n  "a": 1,\n  "z": 1 /* why */\n}\n';
  expect(await merge("a.json", base, repo, '{\n  "a": 1,\n  "z": 1 /* why */,\n  "b": 1\n}\n')).toEqual(clean(repo));
});
