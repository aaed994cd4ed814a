import { describe, expect, it } from "vitest";
import { readMark, readTrailers, withTrailers, writeMark } from "../../../src/core/pull-request/marks.js";
import { pullRequestBody } from "../../../src/report/pull-request.js";
import { fleetView } from "../../../src/report/views/fleet.js";

const row = (index, more) => ({
  id: `s${index}`,
  stack: "services",
  at: `acme/s${index}`,
  status: "would-update",
  branch: null,
  url: null,
  pull_requests: [],
  error: null,
  files: [{ path: "ci.yml", change: "updated", layer: "base" }],
  ...more,
});
const reach = (diff, more) => ({ files: true, diffs: [{ path: "ci.yml", diff }], config: "", problem: false, ...more });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const preview = (satellites, limit = 65_536) => fleetView({ dryRun: true, base: "abc", satellites }).markdown(limit);
const origin = {
  policy: { location: "acme/policy", url: "https://example.com/acme/policy.git" },
  stack: "s",
  layersOf() {},
};

describe("a preview", () => {
  it("leads with the reach, and shows an edit once whatever stands around it", () => {
    const page = preview([
      ...many(40, (index) => row(index, { reach: reach(`@@ -${index} +${index} @@\n name: ${index}\n-a\n+b\n`) })),
      row(40, { status: "conflict", reach: reach("@@ -1 +1 @@\n+<<<<<<< repo\n", { problem: true }) }),
      row(41),
      ...many(258, (index) => row(42 + index, { status: "in-sync", files: [] })),
    ]);
    expect(page).toMatch(/^### 41 of 300 satellites change, 1 conflict\n/);
    expect(page).toContain("`ci.yml` in **40 repos**: `acme/s0`, `acme/s1`, `acme/s2` and 37 more");
    expect(page.match(/^\+b$/gm)).toHaveLength(1);
    expect(page).toContain("Already so before it: 1 would-update.");
  });

  it.each([2000, 65_536])("fits %i bytes, is cut between blocks and says so", (limit) => {
    const diff = (index) => `@@ -1 +1 @@\n${`+é${index}${"x".repeat(900)}\n`.repeat(index % 200)}`;
    const page = preview(
      many(1000, (index) => row(index, { status: "conflict", reach: reach(diff(index), { problem: true }) })),
      limit,
    );
    expect(Buffer.byteLength(page)).toBeLessThanOrEqual(limit);
    expect(page).toMatch(/\d+ more diffs did not fit/);
    expect(page.split("<details>").length).toBe(page.split("</details>").length);
  });
});

it("prints an error once for neighbours that share it", () => {
  const satellites = ["No token.", "No token.", "Gone.", "No token."].map((error, index) =>
    row(index, { status: "failed", error, files: [] }),
  );
  const details = fleetView({ satellites })
    .text()
    .filter((line) => typeof line === "string");
  expect(details).toEqual(["  These 2: No token.", "  Gone.", "  The same as acme/s1."]);
});

it("says in a first pull request which files it puts under the policy, and whether it changes any", () => {
  const body = (paths, adoption = true) => {
    const files = paths.map((path) => ({ path, change: "added", layer: "base" }));
    return pullRequestBody({ ...origin, managed: ["LICENSE", "ci.yml"] }, { files, conflicts: [], adoption }, 65_000);
  };
  expect(body([".stagefreight/managed.yml"])).toMatch(/changes none of your files.*manages 2 files.*- `ci.yml`/s);
  expect(body([".stagefreight/managed.yml", "ci.yml"])).not.toContain("changes none");
  expect(body(["ci.yml"], false)).not.toContain("manages");
});

it("cuts a pull request's text to fit, and still names its conflict", () => {
  const files = many(5000, (index) => ({
    path: `dir/file${index}`,
    change: index === 4999 ? "conflict" : "added",
    layer: "base",
  }));
  const body = pullRequestBody(origin, { files, conflicts: ["dir/file4999"] }, 65_000);
  expect(Buffer.byteLength(body)).toBeLessThanOrEqual(65_000);
  expect(body).toContain("#### `dir/file4999`\n\nChoose between");
  expect(body).toMatch(/\d+ more files did not fit/);
});

it("keeps foreign text in code on every page", () => {
  const text = "@all #1 <img src=x> [a](b) ` | www.example.com\n/merge\n```\n<!-- stagefreight:change=x -->";
  const races = [{ name: text, repo: text, template: text, winner: "repo" }];
  const file = { path: text, change: "conflict", layer: text, note: text, rej: text, replaced: text, races };
  const rows = [
    row(0, { files: [file], status: "conflict", reason: text, reach: { ...reach(text), config: text, problem: true } }),
    row(1, { status: "failed", error: text }),
  ];
  const pages = [
    preview(rows),
    fleetView({ dryRun: true, reason: text, satellites: rows }).markdown(65_536),
    pullRequestBody(
      { ...origin, stack: text },
      { files: [file, { ...file, change: "merged" }], conflicts: [text] },
      65_536,
    ),
  ];
  for (const page of pages) {
    const outside = page.replace(/^(`{3,})\w+\n[\s\S]*?\n\1$/gm, "").replace(/(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    expect(page).toContain("@all");
    expect(outside).not.toMatch(/@all|#1|<img|\[a\]|www|merge\n|<!--/);
  }
});

describe("the stored marks", () => {
  it("reads trailers of format 1, and only the last of each", () => {
    const message =
      "Sync\n\nStagefreight-Change: 00\n\nStagefreight-Change: c1\nStagefreight-Content: d2\nStagefreight-Base: b3\n";
    expect(readTrailers(message)).toEqual({ change: "c1", content: "d2", base: "b3" });
    expect(withTrailers("Sync\n\nStagefreight-Change: 00", readTrailers(message))).toBe(message);
    expect(readTrailers("Fix\n\nSee Stagefreight-Change: c1\n")).toBeUndefined();
  });

  it("reads a pull request mark of format 1, also after a forge's editor has changed the line ends", () => {
    const text = "<!-- stagefreight:change=c1&shown=s2&automerge=on&now=2027-01-02T03%3A04%3A05.000Z -->";
    const mark = { change: "c1", shown: "s2", automerge: true, now: "2027-01-02T03:04:05.000Z" };
    expect(readMark(`Text\r\n\r\n${text}\r\n`)).toEqual(mark);
    expect(writeMark(mark)).toBe(text);
  });
});

it("previews a conflict that repos share once, and one of a single repo as its diff", () => {
  const conflicted = (index, template) => {
    const text = { before: "", base: "old\n", repo: `mine ${index}\n`, template, after: "" };
    const sides = { id: `${index}`, kind: "lines", hunks: [{ line: 1, text }] };
    const files = [{ path: "ci.yml", change: "conflict", layer: "base", sides }];
    return row(index, { status: "conflict", files, reach: reach(`+<<<<<<< repo\n+${template}`, { problem: true }) });
  };
  const page = preview([...many(30, (index) => conflicted(index, "shared\n")), conflicted(30, "single\n")]);
  expect(page).toContain("`ci.yml` in **30 repos**");
  expect(page).toContain('prefer: { repo: ["ci.yml"] }');
  expect(page.match(/^\+(shared|single)$/gm)).toEqual(["+shared", "+single"]);
});
