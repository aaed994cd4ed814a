import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import type { Problem } from "../../core/errors.js";
import { createContext } from "../../operations/context.js";
import { renderLines } from "../../report/text.js";
import { reconcileCommand } from "../commands/fleet.js";
import { describeFailure } from "../failure.js";

function annotate(level: "error" | "warning", { message, hint, file, line }: Problem): void {
  (level === "error" ? core.error : core.warning)([message, hint].filter(Boolean).join(" "), { file, startLine: line });
}

export async function main(): Promise<void> {
  const { env } = process;
  const context = createContext({
    job: {
      provider: "github",
      serverUrl: env.GITHUB_SERVER_URL ?? "https://github.com",
      token: core.getInput("token"),
    },
    warn: (problem) => annotate("warning", problem),
    mask: core.setSecret,
  });
  try {
    const values = {
      path: core.getInput("path") || undefined,
      only: core.getMultilineInput("only"),
      "dry-run": env.GITHUB_EVENT_NAME?.startsWith("pull_request"),
    };
    const view = await reconcileCommand.run([], values, context);
    const report = join(mkdtempSync(join(env.RUNNER_TEMP ?? tmpdir(), "stagefreight-")), "report.json");
    writeFileSync(report, JSON.stringify(view.json, null, 2));
    for (const [name, value] of Object.entries({ report, ...view.outputs })) core.setOutput(name, value);
    for (const problem of view.problems ?? []) annotate("error", problem);
    const text = view.text();
    core.info(typeof text === "string" ? text : renderLines(text, false));
    await core.summary.addRaw(view.markdown?.(1_000_000) ?? "").write();
    process.exitCode = view.needsPerson ? 1 : 0;
  } catch (error) {
    const { problems, exitCode } = describeFailure(error);
    for (const problem of problems) annotate("error", problem);
    process.exitCode = exitCode;
  }
}
