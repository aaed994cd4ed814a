import { inspect } from "node:util";
import { diskError } from "../../adapters/disk/errors.js";
import { ReconcileError } from "../../core/errors.js";
import { type Context, createContext } from "../../operations/context.js";
import { failureView, summaryOf, viewLines } from "../../report/summary.js";
import type { View } from "../../report/view.js";
import { describeFailure, exitCodeOf } from "../exit-code.js";
import { type InputValues, readTaskInputs } from "./inputs.js";
import { JobLog } from "./job-log.js";
import type { Runner } from "./runner.js";
import { runStep, type TaskStep } from "./steps.js";
import { tasks } from "./tasks.js";

interface Result {
  view: View;
  exitCode: number;
  key?: string;
}

function failed(error: unknown, jobLog: JobLog): Result {
  const { problems, exitCode } = describeFailure(error);
  for (const problem of problems) jobLog.report("error", problem);
  // A job is harder to rerun with --verbose than a command, so an internal error logs its stack right away.
  if (!(error instanceof ReconcileError)) jobLog.log(inspect(error).split("\n"));
  return { view: failureView(problems), exitCode };
}

async function perform(step: TaskStep, inputs: InputValues, context: Context, jobLog: JobLog): Promise<Result> {
  try {
    const view = await runStep(step, inputs, context);
    jobLog.log(viewLines(view));
    for (const problem of view.problems ?? []) jobLog.annotate(view.needsPerson ? "error" : "warning", problem);
    return { view, exitCode: exitCodeOf(view) };
  } catch (error) {
    return failed(error, jobLog);
  }
}

/** A failure is posted too, or the comment would go on showing an earlier push. */
async function comment(view: View, { path, shard, only }: InputValues, context: Context, jobLog: JobLog) {
  const { commentOnPullRequest } = await import("../../operations/pull-request/comment.js");
  const body = (limit: number) => jobLog.redact(summaryOf([view], jobLog.warnings, limit));
  // Jobs that preview different parts of a fleet each keep their own comment.
  const subject = JSON.stringify([path, shard, only]);
  await commentOnPullRequest({ path: path?.toString(), subject, body }, context);
}

async function runSteps(name: string, runner: Runner, jobLog: JobLog): Promise<Result[]> {
  const task = tasks[name];
  if (!task) throw new Error(`There is no task "${name}".`);
  const inputs = readTaskInputs(task.inputs, runner.input);
  const { warn, mask, progress } = jobLog;
  const context = createContext({ job: runner.job, warn, mask, progress });
  const results: Result[] = [];
  for (const step of task.steps(inputs, runner)) {
    const result = await perform(step, inputs, context, jobLog);
    results.push({ ...result, key: step.key });
    if (step.isPreview && inputs.comment && runner.job.pullRequest) await comment(result.view, inputs, context, jobLog);
    // Later steps read the same files, and would only repeat the error.
    if (result.exitCode === 2) break;
  }
  return results;
}

function outputsOf(views: readonly View[]): Record<string, string> {
  return Object.assign({}, ...views.map(({ outputs }) => outputs), {
    changed: String(views.some(({ changed }) => changed)),
    "pull-requests": JSON.stringify(views.flatMap(({ pullRequests = [] }) => pullRequests)),
  });
}

/** Runs an action or a component, and returns its exit status. A failed run still writes its report and summary. */
export async function runTask(name: string, runner: Runner): Promise<number> {
  const jobLog = new JobLog(runner);
  if (runner.job.token) jobLog.mask(runner.job.token);
  const results: Result[] = await runSteps(name, runner, jobLog).catch((error: unknown) => [failed(error, jobLog)]);

  const views = results.map(({ view }) => view);
  const report = Object.assign({}, ...results.map(({ key, view }) => (key ? { [key]: view.json } : view.json)));
  const outputs = Object.entries(outputsOf(views)).map(([output, value]) => [output, jobLog.redact(value)]);
  const html = await views.find((view) => view.html)?.html?.();
  await runner
    .finish({
      report: jobLog.redact(`${JSON.stringify(report, null, 2)}\n`),
      summary: jobLog.redact(summaryOf(views, jobLog.warnings, runner.summaryBytes)),
      html: html && jobLog.redact(html),
      outputs: Object.fromEntries(outputs),
    })
    .catch((error: unknown) => results.push(failed(diskError("write to", "the job's reports", error), jobLog)));
  return Math.max(...results.map(({ exitCode }) => exitCode));
}
