import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { mayHoldSecret } from "../../../src/core/looks-secret.js";
import { draft, family } from "./drafting.js";

const NAMES = ["api", "web", "cli", "docs", "auth", "mail"];
const EDITORCONFIG = "root = true\n\n[*]\ncharset = utf-8\n";
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const workflow = ({ node = 22, checkout = "v5", extra = "" } = {}) => `name: CI
on: [push]
jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@${checkout}
      - uses: actions/setup-node@v5
        with:
          node-version: ${node}
      - run: npm test -- \${{ github.sha }}
${extra}`;

describe("names", () => {
  it("become facts where that makes the repos agree, and nowhere else", async () => {
    const repos = family(NAMES, (name) => ({
      Makefile: `IMAGE = acme/${name}\nserve:\n\t./run --mount /api --docs\n`,
    }));
    const { files, outputFor } = draft(repos);
    expect(files["base/Makefile.tmpl"]).toBe("IMAGE = acme/{{ facts.slug }}\nserve:\n\t./run --mount /api --docs\n");
    expect(await outputFor("api")).toEqual(repos.api);
  });

  it("are followed in paths", async () => {
    const repos = family(NAMES, (name, at) => ({
      [`charts/${name}/values.yaml`]: "replicas: 2\n",
      [`${name}.service`]: at < 5 ? `ExecStart=/bin/${name}\n` : undefined,
      "docs/Makefile": "html:\n",
    }));
    const { files, outputFor } = draft(repos);
    expect(Object.keys(files)).toContain("base/{{ facts.slug }}.service.tmpl");
    for (const name of NAMES) expect(await outputFor(name)).toEqual(repos[name]);
  });

  it("are followed without the family's prefix, and in other spellings", async () => {
    const repos = family(["svc-user-db", "svc-mail", "svc-job-queue"], (name) => ({
      "app.env.example": `PACKAGE=@svc/${name.slice(4)}\nMODULE=${name.replaceAll("-", "_")}\nMODE=dev\n`,
    }));
    const { files, stacks, outputFor } = draft(repos);
    expect(files["base/app.env.example.tmpl"]).toBe(
      "PACKAGE=@svc/{{ short_name }}\nMODULE={{ slug_underscored }}\nMODE=dev\n",
    );
    expect(stacks.base.repos["svc-mail"]).toBe("acme/svc-mail");
    for (const name of Object.keys(repos)) expect(await outputFor(name)).toEqual(repos[name]);
  });
});

describe("values", () => {
  it("become one well-named variable each, however many files hold them", async () => {
    const repos = family(NAMES, (_, at) => ({
      ".nvmrc": `${at < 2 ? 20 : 22}\n`,
      ".github/workflows/ci.yml": workflow({ node: at < 2 ? 20 : 22 }),
      Dockerfile: `FROM node:${at < 2 ? 20 : 22}-slim\nCOPY . .\nEXPOSE ${3000 + at}\n`,
      CODEOWNERS: `* @acme/${at % 3 ? "core" : "edge"}\n`,
    }));
    const { stacks, variables, outputFor } = draft(repos);
    expect(variables()).toEqual({
      node_version: { type: "string", default: "22" },
      owners: { type: "string", default: "@acme/core" },
      port: { type: "number" },
    });
    expect(stacks.base.repos.api.values).toEqual({ node_version: "20", owners: "@acme/edge", port: 3000 });
    for (const name of NAMES) expect(await outputFor(name)).toEqual(repos[name]);
  });

  it("take no name that a form of the repo's name has", async () => {
    const repos = family(["svc-ab", "svc-cd", "svc-ef"], (name, at) => ({
      "site.yml": `id: ${name.slice(4)}\nshort_name: ${"XYZ"[at]}\nlang: en\n`,
    }));
    expect(await draft(repos).outputFor("svc-cd")).toEqual(repos["svc-cd"]);
  });

  it("stay as written where a number would not: 3.10", async () => {
    const repos = family(NAMES, (_, at) => ({ ".python-version": at < 2 ? "3.10\n" : "3.12\n" }));
    expect(await draft(repos).outputFor("api")).toEqual(repos.api);
  });

  it("are no variable where a dependency has drifted: the most common version stands", () => {
    const versions = ["v4", "v5", "v5", "v6", "v5", "v4"];
    const { files } = draft(family(NAMES, (_, at) => ({ "ci.yml": workflow({ checkout: versions[at] }) })));
    expect(files["base/ci.yml"]).toBe(workflow());
  });
});

describe("the shared part", () => {
  it("of a package manifest is the keys that nearly all have", () => {
    const { files } = draft(
      family(NAMES, (name, at) => ({
        "package.json": json({
          name: `@acme/${name}`,
          version: "1.0.0",
          description: `Does ${"abcdef"[at]} things`,
          scripts: { test: "vitest", [`only-${at}`]: "x", ...(at > 0 && { lint: "eslint" }) },
          dependencies: { [`lib-${"abcdef"[at]}`]: "^1.0.0" },
        }),
      })),
    );
    expect(files["base/package.json.tmpl"]).toBe(
      json({ name: "@acme/{{ facts.slug }}", scripts: { test: "vitest", lint: "eslint" } }),
    );
  });

  it("of a workflow has no repo's own step or job", () => {
    const extra = (at) =>
      `${at < 3 ? `      - run: ./${"uvwxyz"[at]}.sh\n` : ""}  job-${"uvwxyz"[at]}:\n    uses: ./x.yml\n`;
    const { files } = draft(family(NAMES, (_, at) => ({ "ci.yml": workflow({ extra: extra(at) }) })));
    expect(files["base/ci.yml"]).toBe(workflow());
  });

  it("keeps a key that the rest refers to", () => {
    const job = (key) =>
      `matrix:\n  php: [8]\n  ${key}: [a]\nname: test\non: push\nshell: sh\nos: \${{ matrix.${key} }}\n`;
    const { files } = draft(family(NAMES.slice(0, 3), (_, at) => ({ "ci.yml": job("xyz"[at]) })));
    expect(files["base/ci.yml"]).toBe(job("x"));
  });

  it("of an ignore file is the rules that most have", () => {
    const { files } = draft(
      family(NAMES, (_, at) => ({ ".gitignore": `node_modules\n/own-${"abcdef"[at]}\ncoverage\n` })),
    );
    expect(files["base/.gitignore"]).toBe("node_modules\ncoverage\n");
  });

  it("of a text loses a repo's own paragraph, and keeps a line that stands in different places", () => {
    const head = "SHELL = bash\n\nall:\n\tmake build\n";
    const makefile = (at) =>
      at % 2
        ? `include common.mk\n\n${head}\nown-${"abcdef"[at]}:\n\t./${"abcdef"[at]}\n`
        : `${head}\ninclude common.mk\n`;
    const text = draft(family(NAMES, (_, at) => ({ Makefile: makefile(at) }))).files["base/Makefile"];
    expect(text.match(/include common/g)).toHaveLength(1);
    expect(text).not.toContain("own-");
  });

  it("of a text keeps a paragraph that half the repos word in one way and half in another", () => {
    const rules = (mark) =>
      `# Rules\n\nPlease do:\n\n${mark} be kind\n${mark} test\n\nPlease do not shout.\n\nThank you.\n`;
    const { files } = draft(family(NAMES, (_, at) => ({ "CODE_OF_CONDUCT.md": rules(at % 2 ? "-" : "*") })));
    expect([rules("-"), rules("*")]).toContain(files["base/CODE_OF_CONDUCT.md"]);
  });

  it("is the same with CRLF line ends and a byte order mark in some repos", () => {
    const saved = (at) => (at < 2 ? `\ufeff${workflow().replaceAll("\n", "\r\n")}` : workflow());
    const { files, stacks } = draft(family(NAMES, (_, at) => ({ "ci.yml": saved(at) })));
    expect(files["base/ci.yml"]).toBe(workflow());
    expect(stacks.base.repos.api).toBe("acme/api");
  });
});

describe("layers", () => {
  it("has a mixin for what some have, and an exclusion where one lacks what the rest have", async () => {
    const repos = family(NAMES, (_, at) => ({
      ".editorconfig": EDITORCONFIG,
      "ci.yml": workflow(),
      "SECURITY.md": at === 5 ? undefined : "Write to us.\n",
      Dockerfile: at < 3 ? "FROM scratch\n" : undefined,
      ".dockerignore": at < 3 ? ".git\n" : undefined,
    }));
    const { files, stacks, outputFor } = draft(repos);
    expect(Object.keys(files).filter((path) => path.startsWith("with-docker/"))).toHaveLength(3);
    expect(stacks.base).toMatchObject({
      adopt: "keep",
      repos: { api: { mixins: ["templates/with-docker"] }, docs: "acme/docs", mail: { exclude: ["SECURITY.md"] } },
    });
    for (const name of NAMES) expect(await outputFor(name)).toEqual(repos[name]);
  });

  it("has a stack for each family, over a base of what all share", async () => {
    const own = (name, at) =>
      at < 3
        ? { "package.json": json({ name, private: true }), "ci.yml": workflow() }
        : { "go.mod": `module example.com/${name}\n\ngo 1.25\n`, "ci.yml": "script:\n  - go test\n" };
    const repos = {
      ...family(NAMES, (name, at) => ({ ".editorconfig": EDITORCONFIG, ...own(name, at) })),
      odd: { a: "a\n" },
    };
    const { files, stacks, outputFor } = draft(repos);
    expect(Object.keys(stacks)).toEqual(["node", "go", "other"]);
    expect(files["base/.editorconfig"]).toBe(EDITORCONFIG);
    for (const name of NAMES) expect(await outputFor(name)).toEqual(repos[name]);
    expect(await outputFor("odd")).toEqual({});
  });

  it("is empty for repos with nothing in common", () => {
    const { files, stacks } = draft({ a: { "README.md": "Apples grow\n" }, b: { "README.md": "Boats float\n" } });
    expect(Object.keys(files)).toEqual(["base/treelay.yml"]);
    expect(stacks.base.repos).toEqual({ a: "acme/a", b: "acme/b" });
  });

  it("ships a file whose name ends as one of ours does, and keeps git from ignoring a layer's files", async () => {
    const files = {
      "fix.patch": "-a\n+b\n",
      "page.tmpl": "{{ .Name }}\n",
      ".gitignore": ".env*\n",
      ".env.example": "A=b\n",
    };
    const drafted = draft(family(NAMES, () => files));
    expect(Object.keys(drafted.files)).toContain("base/.gitignore.tmpl");
    expect(await drafted.outputFor("api")).toEqual(files);
  });
});

describe("what is left out", () => {
  const token = ["ghp", "a1B2".repeat(9)].join("_");

  it("is named, with its reason", () => {
    const reasons = {
      "index.js": "source code",
      "src/data.json": "source code",
      "docs/guide.md": "documentation",
      "CHANGELOG.md": "changelog or version",
      "package-lock.json": "lock file",
      "go.sum": "lock file",
      ".env": "may hold a secret",
      ".copier-answers.yml": "a template tool's own",
      "{{ a }}.txt": "not plain text",
    };
    const same = Object.fromEntries(Object.keys(reasons).map((path) => [path, "same\n"]));
    const more = { "api.yml": "# Code generated by x. DO NOT EDIT.\na: 1\n", ".npmrc": `_authToken=${token}\n` };
    const kept = { "eslint.config.js": "export default [];\n", ".github/workflows/lock.yml": "on: push\n" };
    const { files, leftOut } = draft(family(NAMES, () => ({ ...same, ...more, ...kept })));
    expect(leftOut).toEqual({ ...reasons, "api.yml": "generated", ".npmrc": "may hold a secret" });
    expect(Object.keys(files)).toEqual(["treelay.yml", ...Object.keys(kept)].map((path) => `base/${path}`));
  });

  it("includes one repo's copy that holds a secret, which is no value either", () => {
    const drafted = draft(
      family(NAMES, (_, at) => ({ ".editorconfig": EDITORCONFIG, "app.yml": `a: 1\nkey: ${at ? "none" : token}\n` })),
    );
    expect(drafted.leftOut).toEqual({ "app.yml of acme/api": "may hold a secret" });
    expect(JSON.stringify([drafted.files, drafted.stacks])).not.toContain(token);
  });

  it.each([
    ["DB_PASSWORD=hunter2hunter2", true],
    ['"apiKey": "f3a9c1d2e4b5"', true],
    ["SECRET_KEY_BASE: 9f8e7d6c5b4a3921", true],
    ["url = https://deploy:s3cr3tpass@example.com/x", true],
    ["-----BEGIN OPENSSH PRIVATE KEY-----", true],
    [`token: \${{ secrets.NPM_TOKEN }}`, false],
    [`_authToken=\${NPM_TOKEN}`, false],
    ["id-token: write", false],
    ["secrets: inherit", false],
    ["POSTGRES_PASSWORD: postgres", false],
    ['"jsonwebtoken": "^9.0.2"', false],
  ])("%s may hold a secret: %s", (text, expected) => {
    expect(mayHoldSecret(text)).toBe(expected);
  });
});

it("never reads a repo's own text as Liquid", async () => {
  const pieces = [
    "{{",
    "}}",
    "{%",
    "%}",
    "${{",
    "$",
    "{",
    "'",
    '"',
    " ",
    "\n",
    "raw",
    "endraw",
    "x",
    "-",
    " NAME ",
    "/NAME/",
    "$NAME;",
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((parts) => `id NAME\n${parts.join("")}.\n`);
  const check = async (text) => {
    const repos = family(["ab", "cd", "ef"], (name) => ({ "run.conf": text.replaceAll("NAME", name) }));
    expect(await draft(repos).outputFor("cd")).toEqual(repos.cd);
  };
  await check("id NAME\n{% raw %}{{ a }}{% endraw %} ${{ 'NAME' }} ${NAME} {NAME}\n");
  await fc.assert(fc.asyncProperty(texts, check), { seed: 1, numRuns: 300 });
});

it("gives back files that are named like our suffixes, whether or not they hold the repo's name", async () => {
  const repos = family(NAMES, (name) => ({
    "a.append": `for ${name}\n`,
    "b.conf.tmpl": `${name} {{ .Port }}\n`,
    "c.patch": "same\n",
    [`${name}.patch`]: "one\n",
    [`${name}.conf.tmpl`]: "{{ .Port }}\n",
    [`${name}.treelay`]: `of ${name}\n`,
  }));
  expect(await draft(repos).outputFor("web")).toEqual(repos.web);
});

it("gives no line that one repo alone has, where the file can do without", () => {
  const own = ["red", "green", "blue", "pink", "grey"];
  const repos = family(NAMES, (_, at) => ({
    "run.sh": `set -e\ncd app\n${own[at] ? `${own[at]}\n` : ""}make\nmake test\n`,
    "unit.xml": `<a>\n  <b>\n    <${own[at] ?? "tan"}/>\n  </b>\n  <c/>\n</a>\n`,
  }));
  expect(draft(repos).files).toMatchObject({
    "base/run.sh": "set -e\ncd app\nmake\nmake test\n",
    "base/unit.xml": "<a>\n  <b>\n  </b>\n  <c/>\n</a>\n",
  });
});
