import { randomUUID } from "node:crypto";
import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as core from "@actions/core";
import { describeProblem } from "../../core/errors.js";
import type { Finding } from "../../report/findings.js";
import { visible } from "../../report/text.js";
import { runTask } from "../ci/run-task.js";
import type { TaskOutput } from "../ci/runner.js";
import { markCheckoutSafe } from "../ci/safe-directories.js";
import { githubJob, githubTrigger } from "../job/github.js";

// GitHub drops a summary over 1 MiB whole, and shows ten annotations of each level for a step.
const SUMMARY_BYTES = 1_000_000;
const ANNOTATIONS_PER_LEVEL = 10;
const ANNOTATION_CHARACTERS = 4096;
/** A job's outputs may total 1 MB, counted as UTF-16. */
const OUTPUT_CHARACTERS = 480_000;

/**
 * The runner executes `::command::` and `##[command]` in any line, so such text is wrapped in `stop-commands`. Other
 * text is not, since the markers show in the log.
 */
function log(text: string): void {
  const resume = randomUUID();
  process.stdout.write(/::|##\[/.test(text) ? `::stop-commands::${resume}\n${text}::${resume}::\n` : text);
}

const annotated = { error: 0, warning: 0 };

function annotate({ level, message, file, line }: Finding): boolean {
  if (++annotated[level] > ANNOTATIONS_PER_LEVEL) return false;
  // The log shows an annotation's text but not its position.
  const text = visible(describeProblem({ file, line, message }));
  (level === "error" ? core.error : core.warning)(text.slice(0, ANNOTATION_CHARACTERS), { file, startLine: line });
  return text.length <= ANNOTATION_CHARACTERS;
}

async function finish({ report, summary, html, outputs }: TaskOutput): Promise<void> {
  const directory = mkdtempSync(join(process.env.RUNNER_TEMP || tmpdir(), "stagefreight-"));
  const write = (name: string, text: string) => {
    writeFileSync(join(directory, name), text);
    return join(directory, name);
  };
  const files = { report: write("report.json", report), ...(html && { html: write("audit.html", html) }) };
  let room = OUTPUT_CHARACTERS;
  for (const [name, value] of Object.entries({ ...files, ...outputs })) {
    if (value.length <= room) {
      room -= value.length;
      core.setOutput(name, value);
    } else core.warning(`The output "${name}" is too large for GitHub. Read the file that "report" names.`);
  }
  // Older Gitea runners have no summary.
  if (process.env.GITHUB_STEP_SUMMARY) await core.summary.addRaw(summary).write();
}

export async function main(task: string): Promise<void> {
  const { env } = process;
  const jobToken = core.getInput("job-token");
  // A secret that is withheld from a fork's run arrives as an empty string.
  const token = core.getInput("token") || jobToken || undefined;
  const job = { ...githubJob(env), token, isBuiltInToken: token === jobToken, ownToken: jobToken || undefined };
  const workspace = env.GITHUB_WORKSPACE || process.cwd();
  markCheckoutSafe(workspace, core.getInput("path"));
  if (job.defaultBranch === undefined && !job.pullRequest?.isFork) {
    const { defaultBranchOf } = await import("../../operations/access/default-branch.js");
    job.defaultBranch = await defaultBranchOf(workspace, env);
  }
  process.exitCode = await runTask(task, {
    job,
    trigger: githubTrigger(env),
    workspace,
    summaryBytes: SUMMARY_BYTES,
    input: core.getInput,
    log,
    mask: core.setSecret,
    annotate,
    finish,
  });
}
