import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { expect, it } from "vitest";
import { parse as parseYaml } from "yaml";
import { readSummary } from "../../../src/core/update/state/state.js";
import { isUpToDate } from "../../../src/core/update/up-to-date.js";
import { compositionOf, Project } from "./project.js";

const RUNS = Number(process.env.PROPERTY_RUNS ?? 100);
const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 1, numRuns: RUNS });

const KEYS = ["a", "b", "c", "d"];
const rows = (keys, print) => Object.entries(keys).map(print).join("");
/** With so few keys and values, the two sides often touch the same one. */
const FORMATS = {
  "f.json": { print: (keys) => `${JSON.stringify({ fixed: 0, ...keys }, null, 2)}\n`, parse: JSON.parse },
  "f.yml": { print: (keys) => `fixed: 0\n${rows(keys, ([key, value]) => `${key}: ${value}\n`)}`, parse: parseYaml },
  "f.toml": {
    print: (keys) => `fixed = 0\n${rows(keys, ([key, value]) => `${key} = "${value}"\n`)}`,
    parse: parseToml,
  },
  "f.txt": { print: (keys) => `top\n${rows(keys, ([key, value]) => `${key} ${value}\n`)}` },
  ".gitignore": { print: (keys) => `top\n${rows(keys, ([key, value]) => `${key}-${value}\n`)}` },
};
const KEYED = Object.keys(FORMATS).filter((path) => FORMATS[path].parse);

const value = fc.constantFrom("one", "two", "three");
const keysOf = (each) =>
  fc
    .tuple(...KEYS.map(() => fc.option(each, { nil: undefined, freq: 3 })))
    .map((values) => Object.fromEntries(KEYS.flatMap((key, index) => (values[index] ? [[key, values[index]]] : []))));
const keys = keysOf(value);
const maybe = (each) => fc.option(each, { nil: undefined });
const version = fc.record({ keys: maybe(keys), enforce: fc.constantFrom(undefined, undefined, undefined, "", "#/a") });

function templateOf(path, { keys, enforce }) {
  const isKnown = enforce === "" || (enforce && KEYED.includes(path));
  return {
    other: "1\n",
    ...(keys && { [path]: FORMATS[path].print(keys) }),
    ...(isKnown && { "treelay.json": JSON.stringify({ enforce: [path + enforce] }) }),
  };
}

async function expectSettled(project, template, { conflicts }) {
  expect((await project.update(template)).writes.size).toBe(0);
  const { tree } = project;
  expect(isUpToDate(readSummary(tree), await compositionOf(template), tree)).toBe(conflicts.length === 0);
}

it("a change and its revert leave the repo byte for byte as it was, and a second update changes nothing", () =>
  holds(
    fc.constantFrom(...Object.keys(FORMATS)),
    fc.array(fc.record({ template: version, own: maybe(keys), crlf: fc.boolean() }), { minLength: 1, maxLength: 3 }),
    version,
    fc.constantFrom({}, {}, { adopt: "keep" }, { adopt: "take" }, { onConflict: "rej" }),
    async (path, history, change, options) => {
      const project = new Project();
      let template;
      for (const { own, crlf, ...step } of history) {
        template = templateOf(path, step.template);
        await project.update(template);
        const text = own && FORMATS[path].print(own);
        project.edit({ [path]: crlf ? text?.replaceAll("\n", "\r\n") : text, [`${path}.rej`]: null });
        await project.update(template);
      }
      const before = project.files;
      const changed = templateOf(path, change);
      await expectSettled(project, changed, await project.update(changed, options));
      await expectSettled(project, template, await project.update(template, options));
      expect(project.files).toEqual(before);
    },
  ));

it("changes that are reverted one by one, in any order, leave the repo's values as they were", () =>
  holds(
    fc.constantFrom(...KEYED),
    keys,
    keys,
    keys,
    fc.shuffledSubarray(KEYS, { minLength: KEYS.length }),
    async (path, first, own, changed, order) => {
      const { print, parse } = FORMATS[path];
      const at = (keys, enforced) => ({
        [path]: print(keys),
        "treelay.json": JSON.stringify({ enforce: enforced.map((key) => `${path}#/${key}`) }),
      });
      const project = await Project.from(at(first, []), { [path]: print(own) });
      await project.update(at(changed, KEYS));
      // The repo keeps its keys sorted.
      const sort = () =>
        project.edit({
          [path]: print(
            Object.fromEntries(
              Object.entries(parse(project.files[path]))
                .filter(([key]) => key !== "fixed")
                .sort(),
            ),
          ),
        });
      for (let done = 1; done <= order.length; done++) {
        const pending = order.slice(done);
        const mixed = (reverted) => {
          const pairs = KEYS.map((key) => [key, (pending.includes(key) ? changed : reverted)[key]]);
          return Object.fromEntries(pairs.filter(([, each]) => each));
        };
        expect((await sort().update(at(mixed(first), pending))).conflicts).toEqual([]);
        expect({ ...parse(project.files[path]) }).toEqual({ fixed: 0, ...mixed(own) });
      }
    },
  ));
