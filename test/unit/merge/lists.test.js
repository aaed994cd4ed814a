import { describe, expect, it } from "vitest";
import { markers, merge, merges } from "./merging.js";

describe("lists", () => {
  merges("ci.yml", [
    [
      "adds a step beside one whose version was bumped",
      "- uses: a/b@v1\n",
      "- uses: a/b@v1\n  with: {x: 1}\n- run: make\n",
      "- uses: a/b@v2\n",
      "- uses: a/b@v2\n  with: {x: 1}\n- run: make\n",
    ],
    [
      "follows a step that was renamed",
      "- name: A\n  run: make\n",
      "- name: B\n  run: make\n",
      "- name: A\n  if: x\n  run: make\n",
      "- name: B\n  if: x\n  run: make\n",
    ],
    [
      "follows an item that was moved",
      "- id: a\n- id: b\n",
      "- id: b\n- id: a\n",
      "- id: a\n  x: 1\n- id: b\n",
      "- id: b\n- id: a\n  x: 1\n",
    ],
    [
      "does not give one variable's value to another",
      "- name: A\n  value: 1\n",
      "- name: B\n  value: 1\n",
      "- name: A\n  value: 2\n",
      `- name: B\n  value: 1\n${markers("", "- name: A\n  value: 1\n", "- name: A\n  value: 2\n")}`,
    ],
    [
      "bumps one dependency and adds another",
      "[requests>=2, click]\n",
      "[requests>=2, rich, click]\n",
      "[requests>=3, click]\n",
      "[requests>=3, rich, click]\n",
    ],
    [
      "marks a dependency that both added in different versions",
      "- a\n- b\n",
      "- rich>=1\n- a\n- b\n",
      "- a\n- b\n- rich>=2\n",
      `${markers("- rich>=1\n", "", "- rich>=2\n")}- a\n- b\n`,
    ],
    [
      "marks an item that both replaced",
      "- main\n",
      "- trunk\n",
      "- next\n",
      markers("- trunk\n", "- main\n", "- next\n"),
    ],
    ["merges a tuple place by place", "[1, 2]\n", "[5, 2]\n", "[1, 5]\n", "[5, 5]\n"],
    [
      "merges distant edits to a command line",
      "args: [serve, --port, 80]\n",
      "args: [serve, --port, 90]\n",
      "args: [-v, serve, --port, 80]\n",
      "args: [-v, serve, --port, 90]\n",
    ],
    [
      "merges the values of neighbouring flags",
      "args: [--a=1, --b=1]\n",
      "args: [--a=2, --b=1]\n",
      "args: [--a=1, --b=2]\n",
      "args: [--a=2, --b=2]\n",
    ],
  ]);

  it.each([
    ["both append", "command: [run]", "command: [run, a]", "command: [run, b]"],
    ["one changes a flag and the other its value", "x: [--port, 80]", "x: [--socket, 80]", "x: [--port, 90]"],
    ["both add one flag", "x: [a, b]", "x: [--port, 1, a, b]", "x: [a, b, --port, 2]"],
    ["both give a rule options", "x: [error]", "x: [error, always]", "x: [error, never]"],
    ["both add a step of one name and another kind", "[]", "[{name: A, run: x}]", "[{name: A, uses: y}]"],
    ["both move one item, differently", "[a, b, c, d, e]", "[b, c, a, d, e]", "[b, c, d, e, a]"],
  ])("asks a person when %s", async (_, base, repo, template) => {
    expect((await merge("a.yml", base, repo, template)).kind).toBe("conflict");
  });
});
