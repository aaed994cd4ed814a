import { writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { makeDirectory } from "../../adapters/disk/make-directory.js";
import { codeQuality, type Finding } from "../../report/findings.js";
import { runTask } from "../ci/run-task.js";
import type { TaskOutput } from "../ci/runner.js";
import { markCheckoutSafe } from "../ci/safe-directories.js";
import { gitlabJob, gitlabTrigger } from "../job/gitlab.js";
import { dotenv } from "./dotenv.js";
import { artifactDirectory, CODE_QUALITY_FILE, DOTENV_FILE, inputVariable } from "./names.js";

/** GitLab's limit on artifacts is far higher, but a person has to be able to open the file. */
const SUMMARY_BYTES = 5_000_000;

const { env } = process;
/** A job starts at the top of its checkout. Under gitlab-ci-local, CI_PROJECT_DIR may name a directory that is not it. */
const workspace = process.cwd();
const node = Number(env.CI_NODE_TOTAL) > 1 ? env.CI_NODE_INDEX : undefined;

function input(name: string): string {
  const overrides = env[inputVariable(name)]?.trim() ?? "";
  return overrides || (name === "shard" && node ? `${node}/${env.CI_NODE_TOTAL}` : "");
}

const log = (text: string) => void process.stdout.write(text);

function writeArtifacts(jobName: string, { report, summary, html, outputs }: TaskOutput, findings: Finding[]): void {
  const directory = artifactDirectory(jobName);
  makeDirectory(join(workspace, directory));
  const write = (name: string, text: string) => {
    writeFileSync(join(workspace, directory, name), text);
    return `${directory}/${name}`;
  };
  // A later job unpacks the artifacts of all parallel jobs into one directory.
  const own = (name: string, extension: string) => `${name}${node ? `-${node}` : ""}.${extension}`;

  write(".gitignore", "*\n");
  write(CODE_QUALITY_FILE, JSON.stringify(codeQuality(findings, posix.join(input("path"), ".stagefreight.yml"))));
  write(own("summary", "md"), summary);
  for (const [name, value] of Object.entries(outputs)) write(own(name, "txt"), value);
  const page = html ? { html: write(own("audit", "html"), html) } : undefined;
  const { text, leftOut } = dotenv({ report: write(own("report", "json"), report), ...page, ...outputs });
  write(DOTENV_FILE, text);
  for (const name of leftOut) log(`A variable cannot hold "${name}". Read ${directory}/${own(name, "txt")}.\n`);
}

export async function main(task: string): Promise<void> {
  const job = gitlabJob(env);
  const token = input("token") || job.token;
  const findings: Finding[] = [];
  markCheckoutSafe(workspace, input("path"));
  process.exitCode = await runTask(task, {
    job: { ...job, token, isBuiltInToken: token === job.token },
    trigger: gitlabTrigger(env),
    workspace,
    summaryBytes: SUMMARY_BYTES,
    input,
    log,
    // A running job cannot add to what GitLab masks. `runTask` redacts everything that it passes on.
    mask() {},
    annotate(finding) {
      findings.push(finding);
      return false;
    },
    finish: async (outcome) => writeArtifacts(input("job-name") || `stagefreight-${task}`, outcome, findings),
  });
}
