import { expect, it } from "vitest";
import { withDashboardPart } from "../../../src/report/dashboard.js";

const LIMIT = 1000;
const write = (present, part, text) => withDashboardPart(present, part, () => `${text}\n`, LIMIT);
const filling = (limit) => "| é |\n".repeat(Math.floor(limit / 7));

it("keeps the other's part, in either order and after a forge has changed the line ends", () => {
  const both = write(write("", "run", "Run 1"), "audit", "Audit 1");
  expect(write(write("", "audit", "Audit 1"), "run", "Run 1")).toBe(both);
  expect(write(both.replaceAll("\n", "\r\n"), "run", "Run 2")).toBe(both.replace("Run 1", "Run 2"));
  expect(write(both, "audit", "Audit 2")).toBe(both.replace("Audit 1", "Audit 2"));
});

it("takes no quoted divider for its own", () => {
  const audit = write("", "audit", "```diff\n+<!-- stagefreight:audit -->\n```");
  expect(write(audit, "run", "Run")).toBe(`Run\n\n${audit}`);
});

it("stays within the limit, and settles, when both parts fill their room", () => {
  const texts = [""];
  for (const part of ["run", "audit", "run", "audit", "run"]) {
    texts.push(withDashboardPart(texts.at(-1), part, filling, LIMIT));
  }
  for (const text of texts) expect(Buffer.byteLength(text)).toBeLessThanOrEqual(LIMIT);
  expect(texts.at(-1)).toBe(texts.at(-3));
  expect(texts[2]).toMatch(/^(\| é \|\n)+\n<!--.*-->\n\n(\| é \|\n)+$/);
});
