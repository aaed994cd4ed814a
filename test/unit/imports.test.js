import { posix } from "node:path";
import { expect, it } from "vitest";
import { readFiles } from "../support/files.js";

const MAY_IMPORT = {
  core: ["core"],
  adapters: ["core", "adapters"],
  report: ["core", "report"],
  operations: ["core", "adapters", "report", "operations"],
  hosts: ["core", "adapters", "report", "operations", "hosts"],
};
const PURE_BUILTINS = ["node:crypto", "node:path", "node:buffer", "node:util", "node:zlib"];

const sources = Object.entries(readFiles("src"));
const imports = sources.flatMap(([file, text]) =>
  [...text.matchAll(/^(?:import|export) (type )?[^;]*?from "([^"]+)";|\bimport\("([^"]+)"\)/gm)].map((match) => ({
    file,
    area: file.split("/")[0],
    typeOnly: Boolean(match[1]),
    target: match[2] ?? match[3],
  })),
);

it("points imports from hosts to operations to core", () => {
  const wrong = imports.filter(({ file, area, typeOnly, target }) => {
    if (!target.startsWith(".") || !MAY_IMPORT[area]) return false;
    const [targetArea] = posix.join(posix.dirname(file), target).split("/");
    // A report names the type of what its operation returns.
    return !MAY_IMPORT[area].includes(targetArea) && !(typeOnly && area === "report" && targetArea === "operations");
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

it("lets no folder import another in a circle, not even for a type", () => {
  const uses = new Map(sources.map(([file]) => [posix.dirname(file), new Set()]));
  for (const { file, target } of imports.filter(({ target }) => target.startsWith("."))) {
    const [from, to] = [posix.dirname(file), posix.dirname(posix.join(posix.dirname(file), target))];
    if (from !== to) uses.get(from).add(to);
  }
  // A map's loop also visits what is added on the way, so this is a search by breadth.
  const circleThrough = (start) => {
    const routes = new Map([...uses.get(start)].map((next) => [next, `${start} > ${next}`]));
    for (const [folder, route] of routes) {
      for (const next of uses.get(folder)) if (!routes.has(next)) routes.set(next, `${route} > ${next}`);
    }
    return routes.get(start) ?? [];
  };
  expect([...uses.keys()].flatMap(circleThrough)).toEqual([]);
});

it("keeps disk, network, environment and clock out of the core and the reports", () => {
  const isPure = (file) => /^(core|report)\//.test(file);
  const builtins = imports.filter(({ file, target }) => isPure(file) && target.startsWith("node:"));
  expect(builtins.filter(({ target }) => !PURE_BUILTINS.includes(target))).toEqual([]);
  const ambient = /\bprocess\.\w|\bconsole\.|\bfetch\(|Date\.now\(|new Date\(\)|Math\.random\(/;
  expect(sources.filter(([file, text]) => isPure(file) && ambient.test(text)).map(([file]) => file)).toEqual([]);
});

it("keeps the Actions toolkit in the GitHub host", () => {
  const users = imports.filter(({ target }) => target.startsWith("@actions/")).map(({ file }) => posix.dirname(file));
  expect([...new Set(users)]).toEqual(["hosts/github"]);
});

it("leaves printing and exiting to the hosts", () => {
  const prints = /\bconsole\.|process\.(stdout|stderr|exit)/;
  const loud = sources.filter(([file, text]) => !file.startsWith("hosts/") && prints.test(text));
  expect(loud.map(([file]) => file)).toEqual([]);
});
