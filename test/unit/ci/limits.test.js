import fc from "fast-check";
import { expect, it } from "vitest";
import { dotenv } from "../../../src/hosts/gitlab/dotenv.js";
import { summaryOf } from "../../../src/report/summary.js";

it("keeps a dotenv report to single lines and 5 KB, and lets no value name a variable", () => {
  const outputs = {
    config: "é".repeat(2500),
    labels: "a=1\nb=2",
    facts: '{"a":"$CI_JOB_TOKEN"}',
    "pull-requests": "[]",
  };
  expect(dotenv(outputs)).toEqual({
    text: 'STAGEFREIGHT_FACTS={"a":"$$CI_JOB_TOKEN"}\nSTAGEFREIGHT_PULL_REQUESTS=[]\n',
    leftOut: ["config", "labels"],
  });
});

it("fits any text and warnings into a summary's limit", () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom("`", "é", "😀", "a", "\n"), size: "medium" }), {
    size: "medium",
  });
  const property = fc.property(
    fc.array(lines, { minLength: 1, maxLength: 3 }),
    lines,
    fc.nat(5000),
    (texts, messages, extra) => {
      const views = texts.map((text) => ({ text: () => text }));
      const summary = summaryOf(
        views,
        messages.map((message) => ({ message })),
        1000 + extra,
      );
      expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(1000 + extra);
    },
  );
  fc.assert(property, { seed: 1 });
});

it("closes the code block that it cuts, and says where the rest is", () => {
  const summary = summaryOf([{ text: () => "@all ```\n".repeat(1000) }], [], 1000);
  expect(summary).toMatch(/^````text\n(@all ```\n){90,}````\n\nThe rest is in the job's log\.\n$/);
});
