import fc from "fast-check";
import { expect, it } from "vitest";
import { attempt, ReconcileError } from "../../../src/core/errors.js";
import { parseGitAddress } from "../../../src/core/git-address.js";
import { parseRef, refKey } from "../../../src/core/pins/ref.js";

it.each([
  ["../base", "../base"],
  ["templates/service", "templates/service"],
  ["templates/node@22", "templates/node@22"],
  ["base", "base"],
  ["/abs/base", "/abs/base"],
  ["C:\\layers\\base", "C:\\layers\\base"],
  ["file:./base", "./base"],
  ["file:///srv/my%20base", "/srv/my base"],
  ["file:///C:/base", "C:/base"],
])("reads %s as a directory", (text, path) => {
  expect(parseRef(text, {})).toEqual({ kind: "local", path });
});

it.each([
  ["github:acme/base#v2", "git+https://github.com/acme/base.git#v2"],
  ["github:acme/base.git", "git+https://github.com/acme/base.git#HEAD"],
  ["git+https://GitHub.com:443/acme/base/#v2", "git+https://github.com/acme/base.git#v2"],
  ["https://host/o/r.git?path=./a//b/#release/1.x", "git+https://host/o/r.git?path=a/b#release/1.x"],
  ["git+http://host:3000/o/r?path=.#semver:>=1 <3", "git+http://host:3000/o/r#semver:>=1 <3"],
  ["git+https://host/r?path=a%2Fb%23c", "git+https://host/r?path=a/b%23c#HEAD"],
  ["git+https://me:p%40ss@host/o/r.git#main", "git+https://host/o/r.git#main"],
  ["git+https://token@host/o/r.git#main", "git+https://host/o/r.git#main"],
  ["git+ssh://git:pass@host:2222/o/r.git#main", "git+ssh://git@host:2222/o/r.git#main"],
  ["git+ssh://git@host:team/tpl", "git+git@host:team/tpl#HEAD"],
  ["git@host:team/tpl?path=x#v1", "git+git@host:team/tpl?path=x#v1"],
  ["git+https://host:3000/o/r#@acme/base@1.0.0", "git+https://host:3000/o/r#@acme/base@1.0.0"],
  ["git+file:///srv/r.git#main", "git+file:///srv/r.git#main"],
  ["@acme/base@^2", "npm:@acme/base@^2"],
  ["@acme/base", "npm:@acme/base@*"],
  ["pkg@1.2.3", "npm:pkg@1.2.3"],
  ["npm:pkg?path=layers/a", "npm:pkg@*?path=layers/a"],
])("gives %s the key %s", (text, key) => {
  expect(refKey(parseRef(text, {}))).toBe(key);
  expect(refKey(parseRef(key, {}))).toBe(key);
});

it.each([
  "",
  "git+--upload-pack=x",
  "git+ext::sh",
  "ext::sh -c x",
  "git+ssh://-oProxyCommand=x/r",
  "git+ssh://-oX@host/r",
  "git@-oX:r",
  "git@host:-r",
  "git+ftp://host/r",
  "git+file:../r",
  "git+https://host/r#--upload-pack=x",
  "git+https://host/r#a:refs/heads/b",
  "git+https://host/r#^1",
  "git+https://host/r\n#main",
  "git+https://host/r#main?path=a",
  "git+https://host/r?path=../x",
  "git+https://host/r?path=.git",
  "git+https://host/r?dir=x",
  "github:acme",
  "npm:../x",
  "@acme/../x",
])("refuses %j with its position", (text) => {
  const error = attempt(() => parseRef(text, { file: "treelay.json", line: 2 }));
  expect(error).toMatchObject({ isBadInput: true, problems: [{ line: 2, hint: expect.any(String) }] });
});

it.each(["--upload-pack=x", "ext::sh", "../repo", "fd::3"])("takes %s for no preset's address", (text) => {
  expect(() => parseGitAddress(text, {})).toThrow(/not a git address/);
});

const pieces = (...list) => fc.array(fc.constantFrom(...list), { maxLength: 7 }).map((each) => each.join(""));

it("keeps a password out of keys and errors, whatever characters it holds", () => {
  const noise = fc.constantFrom("", "/", "#", "?", "@", ":", "%", " ", "1", "1/", "x#", "\\");
  const start = fc.constantFrom("git+https://", "http://", "git+ssh://", "git+htps://");
  const property = fc.property(start, noise, noise, (scheme, before, after) => {
    const result = attempt(() => parseRef(`${scheme}me:${before}SECRET${after}x@host/o/r.git#main`, {}));
    expect(result instanceof ReconcileError ? result.message : refKey(result)).not.toMatch(/secret/i);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

it("gives any text a clear error or a stable key that git cannot take for an option", () => {
  const start = fc.constantFrom(
    "git+",
    "git+https://h/",
    "git+ssh://",
    "git+file:///",
    "git@h:",
    "github:a/",
    "npm:",
    "@a/",
  );
  const rest = pieces("a", "b.git", "-", "/", ":", "@", "#", "?path=", "..", "%", "%20", " ", "semver:", "é");
  const property = fc.property(start, rest, (head, tail) => {
    const ref = attempt(() => parseRef(head + tail, {}));
    if (ref instanceof ReconcileError || ref.kind === "local") return;
    expect(refKey(parseRef(refKey(ref), {}))).toBe(refKey(ref));
    if (ref.kind === "git") expect([ref.url[0], ref.requested[0]]).not.toContain("-");
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});
